"""Runs of `micro` whose true costs are known."""

import random
from datetime import UTC, datetime

from specmonkey.host import describe_host
from specmonkey.records import EngineIdentity, Interval
from specmonkey.records.micro import (
    MODES,
    MULTIPLY,
    ONE_CYCLE,
    MicroRun,
    PoisonPerStep,
    StepTime,
    Use,
)

HOST = describe_host().model_copy(update={"always_restricted": [], "hypervisor": None})
BASE_CYCLES = 5


def exactly(value, margin=0):
    return Interval(value=value, low=value - margin, high=value + margin)


def made_up_run(costs, *, gigahertz=(2, 2, 2), noise=0, seed=0, counter=False, per_step=1):
    """`costs` has the cycles of latency and throughput by op, and `gigahertz` each round's."""
    chance = random.Random(seed)
    uses, poisons, cycles = [], {}, {ONE_CYCLE: 1, MULTIPLY: 3}
    for op, extras in costs.items():
        codegen = None if op in ("lfence", "control") else "hardened"
        use = Use(
            name=op, title=op, codegen=codegen, description="", subject=f"on/{op}", base=f"off/{op}"
        )
        uses.append(use)
        for mode, extra in zip(MODES, extras, strict=True):
            subject, base = use.cases(mode)
            cycles |= {subject: BASE_CYCLES + extra, base: BASE_CYCLES}
            if codegen:
                poisons[subject] = [PoisonPerStep(op=op, instruction="cmovb", per_step=per_step)]

    def sample(true_cycles, frequency):
        found = true_cycles * chance.lognormvariate(0, noise)
        return StepTime(nanoseconds=found / frequency, cycles=found if counter else None)

    return MicroRun(
        specmonkey_version="0",
        started=datetime(2026, 1, 1, tzinfo=UTC),
        seconds=1,
        seed=seed,
        host=HOST,
        engine=EngineIdentity(title="SpiderMonkey", digest="0", patched=True),
        no_counter=None if counter else "the kernel offers none",
        uses=uses,
        states={},
        poisons=poisons,
        rounds=[{case: sample(n, each) for case, n in cycles.items()} for each in gigahertz],
    )
