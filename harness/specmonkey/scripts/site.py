"""Where an instruction of JIT code came from, as the shell's logs give it."""

from pydantic import BaseModel


class Site(BaseModel, frozen=True):
    # An inline cache has the tier that it serves. Trampolines and stubs are "shared".
    tier: str
    code: str
    op: str
    # Of the nearest script on the stack. In wasm, `line` is the bytecode offset.
    function: str
    file: str
    line: int
    # From 1, or 0 where it is not known.
    column: int = 0

    @property
    def subject(self) -> str:
        """Its op, or for code that has none the name of the code."""
        return self.op or self.code
