"""What analysis gives to reports, and what `--json` prints.

A cost is extra time over the `off` arm, in percent, unless its comment says otherwise.
"""

from pydantic import BaseModel

from specmonkey.records import Interval

# By how many percent a test may be slower under `hardened` than under `upstream`.
TOLERATED_SLOWDOWN = 2


class JudgedInterval(Interval, frozen=True):
    # Whether it stands after allowing for all the comparisons in its table.
    significant: bool


class Spread(BaseModel, frozen=True):
    """How one cost is spread over a suite's tests."""

    minimum: float
    lower_quartile: float
    median: float
    upper_quartile: float
    maximum: float
    geometric_mean: float


class BesideUpstream(BaseModel, frozen=True):
    """`hardened` beside `upstream`."""

    # Hardened's cost minus upstream's, in points.
    difference: Interval
    # Hardened's cost over upstream's; None while upstream's is not clearly above zero.
    ratio: Interval | None


class Versus(BesideUpstream, frozen=True):
    """A row of the versus design. On top of SSBD, its costs are extra time over SSBD alone."""

    upstream: Interval
    hardened: Interval


class ScoreLost(BaseModel, frozen=True):
    """A ladder in the published study's unit, `1 - t_off / t_on` in percent."""

    # Keyed by the study's columns: index_masking, object_mitigations, other_js, ssbd.
    steps: dict[str, Interval]
    total: Interval


class Outlier(BaseModel, frozen=True):
    """A sample far from the others of its arm. It counts like any other."""

    test: str
    arm: str
    # From 0, as in the log.
    round: int
    # In milliseconds, beside what its arm and its block would suggest.
    time: float
    expected: float


class Need(BaseModel, frozen=True):
    """What a job that has too few samples needs."""

    # In all.
    rounds: int
    # Further wall time, at its pace so far. None if it has not begun.
    seconds: float | None


class Narrowing(Need, frozen=True):
    """What it takes to bring the main intervals within ± `half_width` points."""

    half_width: float


class JitTime(BaseModel, frozen=True):
    """From profiles: extra time in JIT code, in percent of all the main thread's work."""

    # Why there is none. All else is then empty.
    missing: str | None = None
    # As in a job.
    total: Interval | None = None
    shares: dict[str, Interval] = {}
    arms: dict[str, Interval] = {}
    control: Interval | None = None
    comparison: BesideUpstream | None = None
    # By test, then by factor or featured arm.
    by_test: dict[str, dict[str, JudgedInterval]] = {}
    # By tier or by one of the hottest functions, then by featured arm.
    by_tier: dict[str, dict[str, JudgedInterval]] = {}
    by_function: dict[str, dict[str, JudgedInterval]] = {}
    # The baseline's time in each of those functions, and in all tiers, in percent of the whole.
    function_times: dict[str, float] = {}
    jit_share: float | None = None
    # In a suite: the baseline's extra time under the profiler, and how much more an arm's is.
    profiler_slowdown: float | None = None
    profiler_effect: dict[str, Interval] = {}


class JobEstimates(BaseModel, frozen=True):
    job: str
    rounds: int
    # The tests that count, and those that failed, with the reason.
    tests: list[str]
    failed: dict[str, str]
    # Tests that ran and do not count, each with why it can show no cost.
    doubtful: dict[str, str] = {}
    # Why there are no estimates, such as too few rounds. All that follows `need` is then empty.
    inconclusive: str | None = None
    need: Need | None = None
    # All of the plan's factors on.
    total: Interval | None = None
    # By factor. In a factorial or a ladder they add up to the total.
    shares: dict[str, Interval] = {}
    # Where the factors are tiers: by mitigation, the sum of its tiers' shares.
    tier_sums: dict[str, Interval] = {}
    # The total minus the sum of what each factor costs alone, where the design can tell.
    interaction: Interval | None = None
    control: Interval | None = None
    # By featured arm.
    arms: dict[str, Interval] = {}
    comparison: BesideUpstream | None = None
    # By mitigation that was measured on top of `hardened`: the points that it adds to that.
    over_hardened: dict[str, Interval] = {}
    # The randpoline's cost over the retpoline's, where both ran and the latter is above zero.
    randpoline_over_retpoline: Interval | None = None
    # By arm: the points that it saves over an arm that differs in lacking direct branches alone.
    direct_branch_gains: dict[str, Interval] = {}
    # By row of the versus design: `presets`, a mitigation, or `presets_on_ssbd`.
    versus: dict[str, Versus] = {}
    # In that design, by test: the hardened preset's extra time over the upstream preset. All the
    # intervals hold at once, and one is significant if it lies above TOLERATED_SLOWDOWN.
    versus_by_test: dict[str, JudgedInterval] = {}
    # The largest half-width among the intervals that `--precision` covers: in points, or in the
    # versus design that of a ratio. None while a row has no ratio.
    widest_half_width: float | None = None
    # By test, then by factor or featured arm.
    by_test: dict[str, dict[str, JudgedInterval]] = {}
    # By factor or featured arm.
    spread: dict[str, Spread] = {}
    # The suite's score, for the baseline and each featured arm.
    scores: dict[str, float] = {}
    # The geometric mean of the baseline's times, in milliseconds.
    baseline_time: float | None = None
    score_lost: ScoreLost | None = None
    # The farthest first.
    outliers: list[Outlier] = []
    # How many times as long as a timed run the slowest warm-up took.
    first_run_slowdown: float | None = None
    # In Firefox, if no cost can be told from zero.
    narrowing: Narrowing | None = None
    # For a job that was profiled.
    jit_time: JitTime | None = None


class EngineDifference(BaseModel, frozen=True):
    """One job's engine beside that of the first job of its group."""

    job: str
    reference: str
    # Why there are no estimates.
    inconclusive: str | None = None
    # Its cost minus the reference's, in points, each cost being over its own engine's `off`:
    # by featured arm, by factor, and for all factors together.
    arms: dict[str, Interval] = {}
    shares: dict[str, Interval] = {}
    total: Interval | None = None
    # For `off` and each featured arm: its extra time over the same arm of the reference.
    times: dict[str, Interval] = {}
    # By test, as `arms`.
    by_test: dict[str, dict[str, JudgedInterval]] = {}


class Estimates(BaseModel, frozen=True):
    jobs: list[JobEstimates]
    engines: list[EngineDifference] = []
