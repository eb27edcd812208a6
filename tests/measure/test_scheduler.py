import contextlib
import itertools

from hypothesis import given
from hypothesis import strategies as st

from simulated import simulated_run
from specmonkey.measure.scheduler import Block
from specmonkey.records import Failure, Measurement, Sample
from specmonkey.runners.protocol import Stop, WorkloadFailure

JOB = simulated_run(rounds=1).manifest.jobs[0]
JOB.workload.unofficial.append("It is a suite, so nothing is run besides its turns.")
ARMS = JOB.plan.blocks[0]


class ScriptedRunner:
    """Each arm needs `slices(arm)` slices for each of three steps; `fails` is (arm, test)."""

    def __init__(self, slices=lambda arm: 1, fails=None):
        self.slices, self.fails = slices, fails
        self.turns, self.seeds, self.alive, self.most_alive = [], [], 0, 0

    @contextlib.contextmanager
    def launch(self, arm, placement_seed):
        self.seeds.append(placement_seed)
        self.alive += 1
        self.most_alive = max(self.most_alive, self.alive)
        try:
            yield ScriptedWorker(self, arm.name)
        finally:
            self.alive -= 1


class ScriptedWorker:
    def __init__(self, runner, arm):
        self.runner, self.arm, self.state = runner, arm, {}

    def begin(self, tests):
        self.samples = {}
        self.stops = self.work(tests)

    def advance(self, slice_seconds, limit_seconds):
        return next(self.stops, Stop.FINISHED)

    def work(self, tests):
        """Like Speedometer, it reports only at the end."""
        for test in tests:
            for step in range(3):
                for left in reversed(range(self.runner.slices(self.arm))):
                    self.runner.turns.append((test, step, self.arm))
                    yield Stop.SLICE_ENDED if left else Stop.CHECKPOINT
            if self.runner.fails == (self.arm, test):
                raise WorkloadFailure("threw")
        self.samples = dict.fromkeys(tests, Sample(time=1 + ARMS.index(self.arm)))


def run_block(runner, schedule, tests=("a", "b", "c"), round=0):
    job = JOB.model_copy(update={"schedule": schedule})
    return list(Block(job, runner, round, 0, 60, on_state=lambda arm, state: None).run(tests))


@given(st.fixed_dictionaries({arm: st.integers(1, 4) for arm in ARMS}))
def test_no_arm_starts_a_step_before_all_have_finished_the_last(slices):
    runner = ScriptedRunner(slices.get)
    run_block(runner, "interleaved")
    steps = [turn[:2] for turn in runner.turns]
    assert steps == sorted(steps)
    for _, turns in itertools.groupby(runner.turns, key=lambda turn: turn[:2]):
        assert {turn[2] for turn in list(turns)[: len(ARMS)]} == set(ARMS)


@given(
    st.sampled_from(["interleaved", "sequential", "official"]),
    st.sampled_from(ARMS),
    st.sampled_from("abc"),
)
def test_a_test_that_fails_in_one_arm_is_measured_in_none(schedule, arm, test):
    runner = ScriptedRunner(fails=(arm, test))
    lines = run_block(runner, schedule)
    assert [(f.arm, f.test) for f in lines if isinstance(f, Failure)] == [(arm, test)]
    measured = [line for line in lines if isinstance(line, Measurement)]
    assert [line.test for line in measured] == [other for other in "abc" if other != test]
    for line in measured:
        assert {a: s.time for a, s in line.samples.items()} == {a: 1 + ARMS.index(a) for a in ARMS}
    assert runner.alive == 0
    assert runner.most_alive == (len(ARMS) if schedule == "interleaved" else 1)


def test_placement_and_order_change_between_rounds_and_repeat_with_the_seed():
    first, again, second = ScriptedRunner(), ScriptedRunner(), ScriptedRunner()
    for runner, round in ((first, 0), (again, 0), (second, 1)):
        run_block(runner, "interleaved", round=round)
    assert (first.turns, first.seeds) == (again.turns, again.seeds)
    assert first.turns != second.turns
    assert not set(first.seeds) & set(second.seeds)
