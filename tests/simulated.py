"""Runs drawn from a known model of costs and noise, for testing analysis and reports."""

import functools
import itertools
import math
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from specmonkey import catalogue
from specmonkey.host import Host
from specmonkey.plan.arms import make_plan
from specmonkey.plan.blocks import turn_order
from specmonkey.records import (
    EngineIdentity,
    Failure,
    Job,
    Manifest,
    Measurement,
    Run,
    Sample,
    WorkloadIdentity,
)

# Each test, with how hard mitigations hit it and how noisy it is; both average about 1.
OCTANE = {
    "Richards": (2.2, 0.7),
    "DeltaBlue": (1.9, 0.7),
    "Crypto": (1.3, 0.6),
    "RayTrace": (1.2, 0.7),
    "EarleyBoyer": (1.1, 0.8),
    "RegExp": (0.3, 0.6),
    "Splay": (0.5, 1.6),
    "NavierStokes": (0.8, 0.6),
    "PdfJS": (0.7, 1.2),
    "Mandreel": (1.4, 1.1),
    "Gameboy": (1.3, 0.8),
    "CodeLoad": (0.0, 0.7),
    "Box2D": (1.0, 0.8),
    "zlib": (0.5, 2.4),
    "Typescript": (0.8, 1.3),
}
# What each mitigation adds to log time: alone, and further when SSBD is on too.
LOG_COSTS = {
    "index_masking": (0.026, 0.020),
    "object_mitigations": (0.028, 0.030),
    "string_mitigations": (0.004, 0.003),
    "value_masking": (0.0, 0.0),
    "jit_to_cxx_calls": (0.005, 0.0),
    "ssbd": (0.173, 0.0),
    "indirect_branch": (0.03, 0.0),
}
TIER_PARTS = {"baseline": 1, "ion": 4, "wasm": 0.5}
HARDENED_OVER_UPSTREAM = 0.8
SIX = tuple(mitigation.name for mitigation in catalogue.ENGINE_MITIGATIONS)

HOST = Host(
    cpu="Simulated CPU",
    cpu_id="Simulated 1 1 0",
    architecture="x86_64",
    microcode=None,
    cores=2,
    memory_gib=8.0,
    system="Simulated Linux",
    kernel="6.1.0",
    virtual_machine=True,
    smt=False,
    governor=None,
    vulnerabilities={"spec_store_bypass": "Mitigation: disabled via prctl"},
    always_restricted=[],
)


@dataclass(frozen=True)
class Noise:
    """Standard deviations of logs. The defaults leave about 1% on a process's geometric mean."""

    # Shared by a block, and wandering from one block to the next.
    drift: float = 0.15
    # From a block's first turn to its last.
    drift_within_block: float = 0.005
    # Shared by all tests of a process.
    placement: float = 0.004
    # One test in one process, with heavy tails.
    test: float = 0.026
    # How often a test is hit by something that slows it by about 15%.
    outlier_rate: float = 0.01
    # How many times noisier a test is under SSBD.
    under_ssbd: float = 1.5
    # Shared by a block's SSBD arms, in one test.
    ssbd_shift: float = 0


SHELL = Noise()
BROWSER = Noise(drift_within_block=0.01, placement=0.015, test=0.065)
SILENT = Noise(drift_within_block=0, placement=0, test=0, outlier_rate=0)


def true_log_cost(prefs):
    """The log of an arm's time over the baseline's, on a test of average sensitivity."""
    state = catalogue.in_force(prefs)
    sequences = 1 if state[catalogue.UPSTREAM_CODEGEN] else HARDENED_OVER_UPSTREAM
    on = {}
    for name, mitigation in catalogue.MITIGATIONS.items():
        on[name] = float(state.get(mitigation.pref, False))
        if mitigation.tiers:
            tiers = [state[mitigation.tier_pref(tier)] for tier in mitigation.tiers]
            on[name] = sequences * np.average(
                tiers, weights=[*map(TIER_PARTS.get, mitigation.tiers)]
            )
    cost = sum(on[name] * (alone + more * on["ssbd"]) for name, (alone, more) in LOG_COSTS.items())
    # Small interactions that a single round's model has no term for, one of them three-way.
    both = on["index_masking"] * on["object_mitigations"]
    return cost + both * (0.002 + 0.003 * on["ssbd"])


def simulated_plan(design="factorial", **changes):
    defaults = {
        "mitigations": SIX,
        "by_tier": False,
        "codegen": "hardened",
        "presets": ("upstream", "hardened"),
        "custom": {},
        "max_live_arms": 12,
        "seed": 0,
    }
    return make_plan(design=design, **(defaults | changes))


def simulated_logs(plan, blocks, rng, *, runs=1, noise=SHELL, tests=OCTANE, cost=true_log_cost):
    """Log times: processes (the arms of `blocks`, in the plan's order) by runs by tests."""
    sensitivity, unrest = np.array(list(tests.values())).T
    effect = {arm.name: cost(arm.prefs) for arm in plan.arms}
    level, parts = np.zeros((runs, 1)), []
    for block in blocks:
        names = plan.blocks[block]
        shape = (len(names), runs, len(tests))
        level = 0.7 * level + rng.normal(0, 0.7 * noise.drift, shape[1:])
        turn = rng.random((len(names), runs, 1)).argsort(axis=0) / len(names)
        scale = [noise.under_ssbd if plan.arm(n).prefs.get(catalogue.SSBD) else 1 for n in names]
        # Laplace's distribution has a variance of 2.
        jitter = rng.laplace(0, noise.test / math.sqrt(2), shape) * unrest
        struck = rng.random(shape) < noise.outlier_rate
        logs = level + jitter * np.array(scale)[:, None, None]
        logs[struck] += rng.exponential(0.15, struck.sum())
        logs += noise.drift_within_block * turn + rng.normal(0, noise.placement, turn.shape)
        if noise.ssbd_shift:
            shifted = [plan.arm(name).under_kernel_control for name in names]
            logs[shifted] += rng.normal(0, noise.ssbd_shift, shape[1:])
        parts.append(logs + np.array([effect[n] for n in names])[:, None, None] * sensitivity)
    return np.concatenate(parts) + math.log(100)


def simulated_run(
    design="factorial",
    *,
    rounds=4,
    seed=0,
    name="octane",
    title="Octane 2",
    venue="shell",
    patched=True,
    tests=OCTANE,
    noise=SHELL,
    cost=true_log_cost,
    scored=True,
    failing=(),
    unmeasurable=None,
    **plan_changes,
):
    """A run of one job. `tests` may be plain names; those in `failing` fail in the last round.

    Other keywords go to `make_plan`, such as `mitigations`, `presets`, `custom` or `by_tier`.
    """
    if not isinstance(tests, dict):
        tests = dict.fromkeys(tests, (1.0, 1.0))
    plan = simulated_plan(design, seed=seed, **plan_changes)
    job = Job(
        name=f"{name}-{venue}",
        venue=venue,
        workload=WorkloadIdentity(name=name, title=title, digest="0" * 64, tests=list(tests)),
        engine=EngineIdentity(
            title={"shell": "SpiderMonkey 153.0", "firefox": "Firefox 153.0"}.get(venue, name),
            digest="1" * 64,
            patched=patched,
        ),
        schedule="interleaved",
        plan=plan,
        unmeasurable=unmeasurable or {},
        states={arm.name: catalogue.in_force(arm.prefs) for arm in plan.arms},
    )
    manifest = Manifest(
        specmonkey_version="0.1.0",
        started=datetime(2026, 1, 1, tzinfo=UTC),
        host=HOST,
        jobs=[job],
        finished=True,
    )
    run = Run(manifest, [], [])
    steps = [(round, block) for round in range(rounds) for block in range(len(plan.blocks))]
    if not steps:
        return run
    rng = np.random.default_rng(seed)
    blocks = [block for _, block in steps]
    rows = iter(np.exp(simulated_logs(plan, blocks, rng, noise=noise, tests=tests, cost=cost)))
    for round, block in steps:
        times = {arm: next(rows)[0] for arm in plan.blocks[block]}
        order = turn_order(plan, round, block)
        for place, test in enumerate(tests):
            where = {"job": job.name, "round": round, "test": test, "seconds": 5.0}
            if test not in failing or round < rounds - 1:
                samples = {arm: _sample(times[arm][place], scored) for arm in order}
                run.measurements.append(Measurement(**where, block=block, samples=samples))
            elif block == 0:
                run.failures.append(Failure(**where, arm=order[0], reason="threw TypeError"))
    return run


def simulated_browser_run(design="factorial", **changes):
    """One round in a stock Firefox."""
    defaults = {
        "rounds": 1,
        "name": "speedometer3",
        "title": "Speedometer 3.1",
        "venue": "firefox",
        "patched": False,
        "noise": BROWSER,
        "codegen": "upstream",
        "presets": ("upstream",),
        "max_live_arms": 7,
    }
    return simulated_run(design, **(defaults | changes))


def joined(*runs):
    """One run with the jobs of all."""
    jobs = [job for run in runs for job in run.manifest.jobs]
    return Run(
        runs[0].manifest.model_copy(update={"jobs": jobs}),
        [line for run in runs for line in run.measurements],
        [line for run in runs for line in run.failures],
    )


def _sample(time, scored):
    return Sample(time=time, score=2e6 / time if scored else None)


def true_costs(plan, cost=true_log_cost):
    """The total, control, featured arms and shares in points, straight from their definitions."""

    @functools.cache
    def points(on):
        prefs = {catalogue.UPSTREAM_CODEGEN: plan.codegen == "upstream"}
        for factor in plan.factors:
            tier, _, name = factor.rpartition(".")
            mitigation = catalogue.MITIGATIONS[name]
            prefs[mitigation.pref] = prefs.get(mitigation.pref, False) or factor in on
            if tier:
                prefs[mitigation.tier_pref(tier)] = factor in on
        return 100 * math.expm1(cost(prefs))

    def step(factor, before):
        return points(frozenset(before) | {factor}) - points(frozenset(before))

    truth = {name: 100 * math.expm1(cost(plan.arm(name).prefs)) for name in plan.featured}
    truth["control"] = 0
    for place, factor in enumerate(plan.factors):
        others = [other for other in plan.factors if other != factor]
        sizes = range(len(plan.factors))
        befores = {
            "ladder": [[others[:place]]],
            "solo": [[()]],
            "leave-one-out": [[others]],
            "factorial": [itertools.combinations(others, size) for size in sizes],
        }[plan.design]
        truth[factor] = np.mean([np.mean([step(factor, on) for on in ons]) for ons in befores])
        truth["total"] = points(frozenset(plan.factors))
    return truth
