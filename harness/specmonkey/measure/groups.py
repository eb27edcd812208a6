"""Runs one block of a group of jobs as one, so that their engines' arms take turns."""

import contextlib
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

from specmonkey.catalogue import Prefs
from specmonkey.measure.jobs import ReadyJob
from specmonkey.measure.scheduler import Block
from specmonkey.plan.joint import joint_plan, split_name
from specmonkey.plan.model import BASELINE, Arm
from specmonkey.records import Failure, Job, Measurement, Sample
from specmonkey.runners.protocol import Worker


class Group:
    """To the scheduler it is one job, and that job's runner. Most jobs are alone in theirs."""

    def __init__(self, members: Sequence[ReadyJob]) -> None:
        self._jobs = [each.job for each in members]
        self._runners = [each.runner for each in members]
        self.engine = members[0].runner.engine
        self.max_live_arms = members[0].runner.max_live_arms

    def launch(self, arm: Arm, placement_seed: int) -> contextlib.AbstractContextManager[Worker]:
        name, engine = split_name(arm.name)
        return self._runners[engine].launch(self._jobs[engine].plan.arm(name), placement_seed)

    def run_block(
        self,
        step: tuple[int, int, list[str]],
        timeout: float,
        on_state: Callable[[str, str, Prefs], None],
        on_turn: Callable[[], None],
    ) -> Generator[Sequence[Measurement | Failure], None, None]:
        """`step` is a round, a block and tests. For each test it gives every job's line."""

        def note_state(joint: str, state: Prefs) -> None:
            arm, engine = split_name(joint)
            on_state(self._jobs[engine].name, arm, state)

        number, index, tests = step
        plan = joint_plan([job.plan for job in self._jobs])
        as_one = self._jobs[0].model_copy(update={"plan": plan})
        block = Block(as_one, self, number, index, timeout, note_state, on_turn)
        with contextlib.closing(block.run(tests)) as lines:
            for line in lines:
                yield self._failures(line) if isinstance(line, Failure) else self._shares(line)

    def _shares(self, line: Measurement) -> list[Measurement]:
        samples: dict[int, dict[str, Sample]] = {}
        for joint, sample in line.samples.items():
            arm, engine = split_name(joint)
            samples.setdefault(engine, {})[arm] = sample
        # Whether a test runs for a set time is tried on the first engine alone.
        if doubt := BASELINE in line.samples and line.samples[BASELINE].doubt:
            for own in samples.values():
                own[BASELINE] = replace(own[BASELINE], doubt=doubt)
        seconds = line.seconds / len(samples)
        return [
            line.model_copy(update={"job": job.name, "samples": samples[n], "seconds": seconds})
            for n, job in enumerate(self._jobs)
            if n in samples
        ]

    def _failures(self, line: Failure) -> list[Failure]:
        """The test counts on no engine, so that all have the same tests."""
        arm, engine = split_name(line.arm)
        culprit = self._jobs[engine]

        def as_seen_by(job: Job) -> Failure:
            where = arm if job is culprit else f"{arm} on {culprit.engine_name}"
            seconds = line.seconds / len(self._jobs)
            return line.model_copy(update={"job": job.name, "arm": where, "seconds": seconds})

        return [as_seen_by(job) for job in self._jobs]
