"""Picks the samples of a job that are safe to average, and lays them out as arrays."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from specmonkey.analysis.doubts import doubt_about
from specmonkey.analysis.fit import TooFewSamples
from specmonkey.analysis.regression import Array
from specmonkey.records import Job, Measurement, Run, Sample


@dataclass(frozen=True)
class SampleTable:
    """Whole blocks alone: a mean over some of the tests is not the suite's."""

    tests: list[str]
    failed: dict[str, str]
    # Tests that ran, each with why it can show no cost.
    doubtful: dict[str, str]
    # Tests of the workload that have neither run nor failed.
    pending: list[str]
    # Rounds in which every block is whole.
    rounds: int
    # Each block that ran, as its index in the plan.
    blocks: list[int]
    # A row for each arm of each of those blocks, in the plan's order; a column for each test.
    samples: list[list[Sample]]
    arm_of_row: NDArray[np.str_]
    round_of_row: NDArray[np.int64]
    # The wall time of each line of those tests, in a whole block or not.
    seconds: list[float]

    @property
    def has_no_test(self) -> bool:
        """No further round would give it one."""
        return not (self.tests or self.pending)

    def log_times(self) -> Array:
        if self.pending:
            raise TooFewSamples(f"the run ended before it reached {self.pending[0]}")
        if not self.tests:
            raise TooFewSamples(self._why_no_test())
        if not self.blocks:
            raise TooFewSamples("the run ended before any arm had finished every test")
        return np.asarray(np.log([[sample.time for sample in row] for row in self.samples]))

    def log_scores(self) -> Array:
        """A column for each test that has a score, which may be none."""
        scores = np.array([[sample.score or np.nan for sample in row] for row in self.samples])
        return np.asarray(np.log(scores[:, ~np.isnan(scores).any(axis=0)]))

    def _why_no_test(self) -> str:
        if not self.doubtful:
            return "every test failed"
        test, doubt = next(iter(self.doubtful.items()))
        several = len(self.doubtful) + len(self.failed) > 1
        return f"no test can show a cost; {test} {doubt}" if several else f"it {doubt}"


def tabulate(run: Run, job: Job) -> SampleTable:
    failed: dict[str, str] = {}
    for failure in run.failures:
        if failure.job == job.name:
            failed.setdefault(failure.test, f"{failure.reason} (in arm {failure.arm})")
    # A resumed run may repeat a test of its last block; the later line stands.
    by_test: dict[str, dict[tuple[int, int], Measurement]] = defaultdict(dict)
    for line in run.measurements:
        if line.job == job.name and not _falls_with(line.test, failed):
            by_test[line.test][line.round, line.block] = line
    doubtful = {
        test: doubt
        for test, lines in by_test.items()
        if (doubt := doubt_about(job, list(lines.values())))
    }
    tests = [test for test in by_test if not _falls_with(test, doubtful)]
    # Rounds were run even if no test of them counts.
    ran = tests or list(by_test)
    tests_in = Counter(
        key
        for test in ran
        for key, line in by_test[test].items()
        if line.samples.keys() >= set(job.plan.blocks[line.block])
    )
    whole = sorted(key for key, count in tests_in.items() if count == len(ran))
    rows = [(round, block, arm) for round, block in whole for arm in job.plan.blocks[block]]
    blocks_in = Counter(round for round, _ in whole)
    accounted = {*by_test, *failed, *job.workload.skipped}
    return SampleTable(
        tests=tests,
        failed=failed,
        doubtful=doubtful,
        pending=[test for test in job.workload.tests if test not in accounted],
        rounds=sum(count == len(job.plan.blocks) for count in blocks_in.values()),
        blocks=[block for _, block in whole],
        samples=[
            [by_test[t][round, block].samples[arm] for t in tests] for round, block, arm in rows
        ],
        arm_of_row=np.array([arm for _, _, arm in rows]),
        round_of_row=np.array([round for round, _, _ in rows]),
        seconds=[line.seconds for test in tests for line in by_test[test].values()],
    )


def _falls_with(test: str, left_out: dict[str, str]) -> bool:
    """A further result of a test is named `<test>/<result>`, and falls with it."""
    return test in left_out or test.rpartition("/")[0] in left_out
