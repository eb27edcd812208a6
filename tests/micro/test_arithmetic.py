"""Costs, agreement and explanation, on runs whose truth is known."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from micro.examples import BASE_CYCLES, HOST, exactly, made_up_run
from specmonkey.errors import UserError
from specmonkey.micro.costs import estimate
from specmonkey.micro.explanation import explain
from specmonkey.micro.findings import agreement_of, conclude, verdict_on
from specmonkey.records.micro import MULTIPLY, CountedJob, Executed, StepTime, Work

COSTS = st.floats(0, 500)
INTERVALS = st.builds(exactly, st.floats(-10, 100), st.floats(0, 5))


@settings(max_examples=30)
@given(COSTS, COSTS, st.lists(st.floats(0.5, 6), min_size=3, max_size=8), st.booleans())
def test_cycles_are_found_whatever_the_frequency_does(latency, throughput, gigahertz, counter):
    costs = estimate(
        made_up_run({"a": (latency, throughput)}, gigahertz=gigahertz, counter=counter)
    )
    prices = costs.uses["a"].prices
    for mode, truth in (("latency", latency), ("throughput", throughput)):
        assert list(dict(prices[mode].cycles).values()) == pytest.approx([truth] * 3, abs=1e-9)
        assert prices[mode].base_cycles.value == pytest.approx(BASE_CYCLES)
    assert costs.cycles_from == ("counter" if counter else "calibrated clock")
    assert costs.gigahertz.value == pytest.approx(sum(gigahertz) / len(gigahertz))


def test_intervals_cover_the_truth_nineteen_times_in_twenty():
    runs = (made_up_run({"a": (2, 1)}, gigahertz=[2] * 6, noise=0.03, seed=n) for n in range(1000))
    intervals = [estimate(run).uses["a"].prices["latency"].cycles for run in runs]
    assert 930 <= sum(each.low <= 2 <= each.high for each in intervals) <= 970


def test_a_failed_control_and_a_broken_clock_are_warned_of():
    sound = made_up_run({"control": (0, 0)})
    assert conclude(sound, None, None).warnings == []
    (warning,) = conclude(made_up_run({"control": (0, 0.5)}), None, None).warnings
    assert "control's throughput" in warning
    rounds = [{**each, MULTIPLY: StepTime(nanoseconds=1.25)} for each in sound.rounds]
    (warning,) = conclude(sound.model_copy(update={"rounds": rounds}), None, None).warnings
    assert "2.50 cycles" in warning


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        (exactly(12, 1.5), "intervals overlap"),
        (exactly(10.9, 0.1), "within 10%"),
        (exactly(11.05, 0.1), "differ"),
        (exactly(-10, 0.1), "differ"),
    ],
)
def test_figures_agree_by_their_intervals_or_within_a_tenth(other, verdict):
    assert verdict_on(exactly(10, 0.6), other) == verdict


@given(INTERVALS, INTERVALS)
def test_the_order_of_two_runs_does_not_matter(one, other):
    assert verdict_on(one, other) == verdict_on(other, one)


def test_unlike_runs_are_named_and_a_run_is_no_check_on_itself():
    one = made_up_run({"a": (2, 1), "b": (1, 1)})
    other = made_up_run({"a": (2.1, 1.05)}, counter=True)
    other = other.model_copy(update={"host": HOST.model_copy(update={"cpu_id": "other"})})
    checked = agreement_of(one, other)
    assert checked.agree
    assert [warning.split()[-1] for warning in checked.warnings] == ["CPU.", "cycles.", "b."]
    with pytest.raises(UserError, match="itself"):
        agreement_of(one, one.model_copy())


def explained(run, **tests):
    """Each test took a microsecond, and is given as its poisons and its measured cost."""
    work = {
        name: Work(nanoseconds=1000, poisons={"hardened": poisons}, measured={"hardened": measured})
        for name, (poisons, measured) in tests.items()
    }
    job = CountedJob(title="Suite", tests=work, measured={"hardened": exactly(0)})
    (explanation,) = explain(run, Executed(started=run.started, warnings=[], jobs=[job]))
    return explanation


def predicted(account):
    return [account.predicted[mode].value for mode in ("latency", "throughput")]


def test_each_poison_is_priced_by_its_kind():
    # At 2 GHz and two poisons a step, a poison's nanoseconds are a quarter of a step's cycles.
    run = made_up_run({"Mask": (8, 2), "Guard": (16, 6), "lfence": (40, 20)}, per_step=2)
    explanation = explained(
        run,
        masks=({"Mask": 100}, exactly(10, 1)),
        fences=({"lfence": 10}, exactly(30, 1)),
        others=({"Unseen": 60, "Unheard": 40}, exactly(1, 1)),
    )
    tests = explanation.tests
    assert predicted(tests["masks"]) == pytest.approx([20, 5])
    assert predicted(tests["fences"]) == pytest.approx([20, 10])
    assert predicted(tests["others"]) == pytest.approx([30, 10])
    assert [account.verdict for account in tests.values()] == ["within", "above", "below"]
    assert predicted(explanation.whole)[0] == pytest.approx(100 * (1.872 ** (1 / 3) - 1))
    kinds = {kind.op: kind.poisons for kind in explanation.kinds}
    assert kinds == {"Mask": 100, "lfence": 10, None: 100}
