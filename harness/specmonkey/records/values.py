"""The values that several stored formats share."""

from typing import Annotated

from pydantic import BaseModel, Field

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NotNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]
# The instruction of a poison that is a fence.
FENCE = "lfence"


class EngineIdentity(BaseModel, frozen=True):
    # Such as "SpiderMonkey 153.9.0", "Firefox 153.9.0" or a command's program.
    title: str
    # SHA-256 of the binary that holds the JIT, or of the command's program.
    digest: str
    # False for a stock engine, which has upstream's five switches and sequences alone.
    patched: bool


class Interval(BaseModel, frozen=True):
    """An estimate with its 95% confidence interval."""

    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0
