"""Made-up manifests and estimates, so that each test can state the case that it draws."""

from datetime import UTC, datetime

from specmonkey.analysis.estimates import (
    BesideUpstream,
    Estimates,
    JobEstimates,
    JudgedInterval,
    ScoreLost,
    Spread,
)
from specmonkey.host import Host
from specmonkey.plan.model import Arm, Plan
from specmonkey.records import EngineIdentity, Interval, Job, Manifest, WorkloadIdentity
from specmonkey.records.store import SAMPLES, write_manifest

SHARES = {
    "index_masking": 3.1,
    "object_mitigations": 4.2,
    "string_mitigations": 0.2,
    "value_masking": -0.3,
    "jit_to_cxx_calls": 1.5,
    "ssbd": 21.0,
}
ARMS = {"upstream": 8.0, "hardened": 6.0}
TESTS = ["richards", "deltablue", "crypto", "navier-stokes"]
HOSTILE = (
    "=1+1 <img src=x onerror=\"document.title='ran'\"></text></svg><script>document.title='ran'"
    "</script> [bold red]x[/] [/oops] :smile: | *a* [b](c) {{ 7*7 }} \x1b[31m\n# z"
)

HOST = Host(
    cpu="Example 9000 64-Core Processor",
    cpu_id="Example 25 1 1",
    architecture="x86_64",
    microcode="0x1",
    cores=2,
    memory_gib=7.8,
    system="Debian GNU/Linux 12",
    kernel="6.1.0",
    virtual_machine=True,
    smt=True,
    governor=None,
    vulnerabilities={"meltdown": "Not affected", "spectre_v2": "Mitigation: Retpolines"},
    always_restricted=[],
)


def around(value, half_width=0.5):
    return Interval(value=value, low=value - half_width, high=value + half_width)


def changed(model, **fields):
    assert set(fields) <= set(type(model).model_fields)
    return model.model_copy(update=fields)


def job(
    name="octane",
    *,
    design="factorial",
    shares=SHARES,
    arms=ARMS,
    tests=TESTS,
    venue="shell",
    patched=True,
    workload=None,
    estimates=None,
    **fields,
):
    """A job and its estimates. `workload`, `estimates` and `fields` replace their defaults."""
    plan = Plan(
        design=design,
        seed=1,
        codegen="hardened" if patched else "upstream",
        factors=list(shares),
        arms=[Arm(name=arm, prefs={"spectre.ssbd": True}) for arm in ("off", "control", *arms)],
        featured=list(arms),
        blocks=[],
    )
    title = "Octane 2" if name == "octane" else name
    identity = WorkloadIdentity(name=name, title=title, digest="a" * 64, tests=tests)
    engine = "Firefox 153.9.0" if venue == "firefox" else "SpiderMonkey 153.9.0"
    described = Job(
        name=name,
        venue=venue,
        workload=changed(identity, **workload or {}),
        engine=EngineIdentity(title=engine, digest="b" * 64, patched=patched),
        schedule="interleaved",
        plan=plan,
        states={arm.name: {} for arm in plan.arms},
    )
    costs = {**shares, **arms}
    estimated = JobEstimates(
        job=name,
        rounds=6,
        tests=tests,
        failed={},
        total=around(sum(shares.values()), 1.2) if shares else None,
        shares={factor: around(share) for factor, share in shares.items()},
        interaction=around(4.0, 1.5) if len(shares) > 1 else None,
        control=around(0.1),
        arms={arm: around(cost) for arm, cost in arms.items()},
        comparison=BesideUpstream(difference=around(-2.0), ratio=around(0.75, 0.06))
        if arms == ARMS
        else None,
        by_test={
            test: {
                column: _finding(cost * (index % 5 - 0.5) / 1.5) for column, cost in costs.items()
            }
            for index, test in enumerate(tests)
        },
        spread={column: _spread(cost) for column, cost in costs.items()},
        scores={"off": 30000.0, **dict.fromkeys(arms, 28000.0)},
        baseline_time=12.5,
        widest_half_width=1.2,
    )
    return changed(described, **fields), changed(estimated, **estimates or {})


def _finding(value):
    return JudgedInterval(**around(value, 1.0).model_dump(), significant=abs(value) > 2)


def _spread(cost):
    figures = (cost - 2, cost - 1, cost, cost + 1, cost + 2, cost + 0.25)
    return Spread(**dict(zip(Spread.model_fields, figures, strict=True)))


def inconclusive(name="slow.js"):
    reason = "only 1 round is complete"
    empty = JobEstimates(job=name, rounds=1, tests=[name], failed={}, inconclusive=reason)
    return job(name)[0], empty


def ladder(name="octane", **options):
    steps = {"index_masking": around(2.4), "object_mitigations": around(3.3)}
    lost = ScoreLost(steps={**steps, "other_js": around(1.1)}, total=around(6.8))
    return job(name, design="ladder", estimates={"score_lost": lost}, **options)


def hostile():
    return job(
        HOSTILE,
        arms={HOSTILE: 5.0},
        tests=[HOSTILE, "x" * 300],
        unmeasurable={"indirect_branch": HOSTILE},
        workload={"skipped": {f"@{HOSTILE}": HOSTILE}, "unofficial": [HOSTILE]},
        engine=EngineIdentity(title=HOSTILE, digest=HOSTILE, patched=True),
        estimates={"failed": {f" -{HOSTILE}": HOSTILE}},
    )


def run(*jobs, **fields):
    """A manifest and its estimates."""
    manifest = Manifest(
        specmonkey_version="0.1.0",
        started=datetime(2026, 1, 2, tzinfo=UTC),
        host=HOST,
        jobs=[described for described, _ in jobs],
        finished=True,
    )
    return changed(manifest, **fields), Estimates(jobs=[estimated for _, estimated in jobs])


def save(folder, run):
    """Writes a run folder, as `measure` leaves it."""
    folder.mkdir(exist_ok=True)
    write_manifest(folder, run.manifest)
    lines = (*run.measurements, *run.failures)
    (folder / SAMPLES).write_text("".join(f"{line.model_dump_json()}\n" for line in lines))
    return folder
