"""Records and results as the checker might give them, and as the real one does."""

from specmonkey.instruments.log import Site
from specmonkey.instruments.verify.checker_log import Branches, Finding, Summary
from specmonkey.instruments.verify.results import CheckedRun, Verification
from specmonkey.records import EngineIdentity
from specmonkey.records.matrix import Bounds

ENGINE = EngineIdentity(title="SpiderMonkey 153", digest="f" * 64, patched=True)
HARDENED = ["hardened"]

# A script that has findings under `off`.
HOT = """function pick(objects, i) { return objects[i].x; }
var objects = [{x: 1}, {x: 2}, {x: 3}];
for (var i = 0; i < 200; i++) pick(objects, i % 3);
"""


def verified(verify, *arguments):
    done = verify("--json", *arguments)
    assert done.stdout, done.stderr
    verification = Verification.model_validate_json(done.stdout)
    assert done.returncode == verification.exit_status
    return verification


def site(tier="ion", function="access", op="BoundsCheck"):
    return Site(tier=tier, code="Ion", op=op, function=function, file="x.js", line=3)


def finding(*where, **named):
    return Finding(
        effect="address",
        variation="an index out of range",
        mispredictions=1,
        branch=site(*where, **named),
        access=site(*where, **named),
        listing=["jnb 0x10  ; mispredicted", "mov rax, [rbx+rcx*8]  ; forbidden"],
    )


def summary(*tiers, missed=0):
    branches = Branches(emitted=9, executed=5 + missed, checked=5, varied=2)
    return Summary(
        branches=dict.fromkeys(tiers, branches),
        script_branches=5 * len(tiers),
        ops=[],
        places=[],
        instructions=100,
        repeatable=True,
    )


def verification(*results, **more):
    usual = {"engine": ENGINE, "bounds": Bounds(), "presets": HARDENED, "judged": HARDENED}
    return Verification(**{**usual, **more}, results=results)


def result(**fields):
    usual = {"script": "x", "preset": "hardened", "summary": summary("baseline", "ion")}
    return CheckedRun(**{**usual, **fields})
