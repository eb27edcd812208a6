"""Records and results as the checker might give them."""

from specmonkey.records import EngineIdentity
from specmonkey.verify.log import Branches, Finding, Site, Summary
from specmonkey.verify.results import Result

ENGINE = EngineIdentity(title="SpiderMonkey 153", digest="f" * 64, patched=True)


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
    )


def result(**fields):
    usual = {"script": "x", "preset": "hardened", "summary": summary("baseline", "ion")}
    return Result(**{**usual, **fields})
