import pytest

from simulated import simulated_browser_run, simulated_run
from specmonkey.measure import pacing
from specmonkey.measure.request import Limits
from specmonkey.records import Failure, Run


def run_of(rounds, round_seconds=100.0, cut=0, design="factorial"):
    run = simulated_run(design, rounds=rounds)
    seconds = round_seconds * rounds / len(run.measurements)
    lines = [line.model_copy(update={"seconds": seconds}) for line in run.measurements]
    return Run(run.manifest, lines[: len(lines) - cut], [])


@pytest.mark.parametrize(
    ("run", "limits", "goes_on"),
    [
        (run_of(2), Limits(rounds=3), True),
        (run_of(3), Limits(rounds=3), False),
        (run_of(3, cut=1), Limits(rounds=3), True),
        (run_of(3), Limits(budget=401), True),
        (run_of(3), Limits(budget=399), False),
        (run_of(1, round_seconds=0.49 * pacing.DEFAULT_SECONDS), Limits(), True),
        (run_of(1, round_seconds=0.51 * pacing.DEFAULT_SECONDS), Limits(), False),
        (run_of(pacing.DEFAULT_ROUNDS, round_seconds=1), Limits(), False),
        (run_of(1), Limits(fewest_rounds=True), False),
        (run_of(1, design="ladder"), Limits(fewest_rounds=True), True),
        (run_of(1, design="ladder", round_seconds=1e6), Limits(), True),
        (run_of(6), Limits(precision=0.01), True),
        (run_of(6), Limits(precision=20), False),
    ],
)
def test_when_a_run_goes_on(run, limits, goes_on):
    assert bool(pacing.next_round(run, limits)) == goes_on


def test_a_line_lost_from_an_earlier_round_is_measured_again():
    run = run_of(3)
    lost = run.measurements.pop(1)
    standing = pacing.next_round(run, Limits(rounds=3))
    assert standing.first_gap() == (0, 0, [lost.test])


def test_time_left():
    assert pacing.seconds_left(run_of(2), Limits(rounds=5)) == pytest.approx(300)
    assert pacing.seconds_left(run_of(2), Limits(budget=1000)) == pytest.approx(800)
    assert pacing.seconds_left(run_of(2), Limits(precision=1)) is None


def test_the_start_up_of_a_block_is_not_expected_of_each_test():
    whole = simulated_browser_run(rounds=1, tests=list("abcdefghij"), mitigations=[])
    first, *later = (line.model_copy(update={"seconds": 2}) for line in whole.measurements)
    first = first.model_copy(update={"seconds": 32})
    limits = Limits(rounds=5)
    assert pacing.seconds_left(Run(whole.manifest, [first], []), limits) is None
    left = pacing.seconds_left(Run(whole.manifest, [first, later[0]], []), limits)
    assert left == pytest.approx(5 * 50 - 34, rel=0.15)


def test_a_round_begun_beyond_the_limit_is_all_that_is_left():
    run = run_of(3, cut=1)
    left = pacing.seconds_left(run, Limits(rounds=1))
    assert left == pytest.approx(run.measurements[0].seconds)


@pytest.mark.parametrize(("round_seconds", "rounds"), [(1, 20), (30, 3), (500, 2)])
def test_a_quick_page_gets_the_rounds_that_fit_and_an_estimate_from_the_start(
    round_seconds, rounds
):
    limits = Limits(fewest_rounds=True)
    whole = simulated_browser_run(rounds=25, tests=["a.html"], mitigations=[])
    run = Run(whole.manifest, [], [])
    assert pacing.seconds_left(run, limits) == pacing.QUICK_PAGE_SECONDS
    while pacing.next_round(run, limits):
        line = whole.measurements[len(run.measurements)]
        run.measurements.append(line.model_copy(update={"seconds": round_seconds}))
    assert len(run.measurements) == rounds


def test_a_failed_test_is_not_waited_for():
    run = run_of(1, cut=1)
    job = run.manifest.jobs[0]
    run.failures.append(
        Failure(job=job.name, round=0, test=job.workload.tests[-1], arm="off", reason="", seconds=0)
    )
    assert pacing.next_round(run, Limits(rounds=1)) is None
