"""Finds, with the shell's counter, which poisons a step of each kernel really executes."""

import secrets
from collections import defaultdict
from collections.abc import Sequence

from specmonkey.errors import UserError
from specmonkey.instruments.count.counter_log import COUNTER, read_counts
from specmonkey.instruments.launcher import LoggedRun
from specmonkey.micro.bench import Benches
from specmonkey.records.micro import MODES, Poison, Use, split_case
from specmonkey.runners.shell.script import Script

# So many that what runs once for each call rounds to nothing.
_TURNS = 10_000


def count_poisons(benches: Benches, uses: Sequence[Use]) -> dict[str, list[Poison]]:
    found = {}
    for use in uses:
        for case in (use.cases(mode)[0] for mode in MODES if use.codegen):
            found[case] = _per_step(benches, case)
            # Upstream leaves no poison out, so one that is missing went with its step.
            if use.codegen == "upstream" and sum(each.per_step for each in found[case]) < 1:
                raise UserError(
                    f"This shell's compiler removes steps of {case}, so a step cannot be priced.",
                    "Use the shell that `specmonkey build shell` makes.",
                )
    return found


def _per_step(benches: Benches, case: str) -> list[Poison]:
    # The difference is free of the warm-up.
    busy, idle = (_count(benches, case, turns) for turns in (_TURNS, 0))
    return [
        Poison(op=op, instruction=instruction, per_step=per_step)
        for (op, instruction), count in sorted(busy.items())
        if (per_step := round((count - idle[op, instruction]) / _TURNS, 2)) > 0
    ]


def _count(benches: Benches, case: str, turns: int) -> dict[tuple[str, str], float]:
    """By op and instruction, for one of the steps in a turn."""
    arm, kernel = split_case(case)
    scratch = benches.workspace.scratch
    file = scratch / f"{secrets.token_hex(8)}.jsonl"
    with benches.start(arm, [kernel], 0, f"{COUNTER.flag}={file}") as bench:
        bench.run(kernel, turns)
        bench.finish()
    run = LoggedRun(Script(kernel, scratch), arm, None, "ended", file.read_bytes())
    counts: dict[tuple[str, str], float] = defaultdict(float)
    for poison in read_counts(run).poisons:
        counts[poison.site.op, poison.instruction] += poison.count / bench.steps[kernel]
    return counts
