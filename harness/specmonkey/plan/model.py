"""A plan: the arms of one job, and which of them run side by side."""

from typing import Literal

from pydantic import BaseModel

from specmonkey.catalogue import KERNEL_MITIGATIONS, Prefs

Design = Literal["factorial", "ladder", "solo", "leave-one-out", "versus"]
Codegen = Literal["hardened", "upstream"]

BASELINE = "off"
# A second copy of the baseline: whatever it seems to cost is a false finding.
CONTROL = "control"
# The pairs of the versus design that are not named after a mitigation.
PRESETS_PAIR = "presets"
SSBD_PAIR = "presets_on_ssbd"


class Arm(BaseModel, frozen=True):
    name: str
    # Differences from the `off` preset.
    prefs: Prefs
    # The plan's factors that are on here; None for an arm outside the design.
    factors: list[str] | None = None

    @property
    def under_kernel_control(self) -> bool:
        return any(self.prefs.get(mitigation.pref) for mitigation in KERNEL_MITIGATIONS.values())


class Pair(BaseModel, frozen=True):
    """The names of two arms that differ in their sequences alone, and of the arm beneath both."""

    upstream: str = "upstream"
    hardened: str = "hardened"
    base: str = BASELINE


class Plan(BaseModel, frozen=True):
    design: Design
    seed: int
    # Whose instruction sequences the factors switch on.
    codegen: Codegen
    # Each is a mitigation's name, or `<tier>.<mitigation>`.
    factors: list[str]
    arms: list[Arm]
    # The arms that the report shows by name: presets and the user's own.
    featured: list[str]
    # Each block names arms that are alive together. A round runs every block once.
    blocks: list[list[str]]
    # The rows of the versus design, which has no factors.
    pairs: dict[str, Pair] = {}

    @property
    def compares(self) -> bool:
        """False if it has only the baseline and its control, and so measures a time alone."""
        return bool(self.factors or self.featured)

    @property
    def has_kernel_control(self) -> bool:
        return any(arm.under_kernel_control for arm in self.arms)

    def is_coherent(self) -> bool:
        """One that is read from a run folder may not be."""
        running = {name for block in self.blocks for name in block}
        paired = {name for pair in self.pairs.values() for name in pair.model_dump().values()}
        switched = {factor for arm in self.arms for factor in arm.factors or ()}
        return (
            running == {arm.name for arm in self.arms}
            and {BASELINE, *self.featured, *paired} <= running
            and switched == set(self.factors)
        )

    def arm(self, name: str) -> Arm:
        return next(arm for arm in self.arms if arm.name == name)
