"""What each design runs: combinations of factors, or for `versus` pairs of arms."""

from collections.abc import Sequence

from specmonkey.catalogue import (
    MITIGATIONS,
    PRESETS,
    SSBD,
    UPSTREAM_CODEGEN,
    Mitigation,
    Prefs,
    switched_on,
)
from specmonkey.plan.model import PRESETS_PAIR, SSBD_PAIR, Arm, Design, Pair

Combination = tuple[str, ...]

VERSUS_MITIGATIONS = ("index_masking", "object_mitigations", "ssbd")
_MOST_FACTORS_RUN_IN_FULL = 4


def mitigation_of(factor: str) -> Mitigation:
    return MITIGATIONS[factor.rpartition(".")[2]]


def combinations(design: Design, factors: Sequence[str]) -> list[Combination]:
    """The factors that are on in each arm. All off and all on are always among them."""
    between: list[Combination]
    match design:
        case "factorial":
            between = _factorial(factors)
        case "ladder":
            between = [tuple(factors[:rung]) for rung in range(len(factors))]
        case "solo":
            between = [(factor,) for factor in factors]
        case "leave-one-out":
            between = [tuple(f for f in factors if f != left_out) for left_out in factors]
        case "versus":
            between = []
    return list(dict.fromkeys([(), tuple(factors), *between]))


def _factorial(factors: Sequence[str]) -> list[Combination]:
    """Columns of a Hadamard matrix, each row followed by its opposite.

    Two factors' interaction is the same in a row and in its opposite, so it cannot pass for any
    factor's own effect: the design has resolution IV.
    """
    if len(factors) <= _MOST_FACTORS_RUN_IN_FULL:
        rows = 2 ** len(factors)
        column = {factor: 2**place for place, factor in enumerate(factors)}
    else:
        rows = 2 ** (len(factors) - 1).bit_length()
        # Row 1 switches on the odd columns. The shipped mitigations get those, so that a preset
        # is one of the design's arms. With column 0 last, the three costliest (index masking,
        # object guards, SSBD) have an interaction that no one factor's effect is mixed up with.
        free = [*range(1, rows, 2), *range(2, rows, 2), 0]
        column = {
            factor: free.pop(0 if mitigation_of(factor).pref in PRESETS["hardened"] else -1)
            for factor in factors
        }
    return [
        tuple(factor for factor in factors if (row & column[factor]).bit_count() % 2 == side)
        for row in range(rows)
        for side in (1, 0)
    ]


def versus_pairs(mitigations: Sequence[str]) -> tuple[dict[str, Pair], list[list[Arm]]]:
    """The rows, each of which sets our sequences against upstream's with all else equal.

    With them come the arms that each row adds, after that of the presets.
    """
    pairs = {PRESETS_PAIR: Pair()}
    groups = []
    for name in mitigations:
        prefs: dict[str, Prefs]
        if MITIGATIONS[name].pref == SSBD:
            pair = pairs[SSBD_PAIR] = Pair(
                upstream="upstream+ssbd", hardened="hardened+ssbd", base=name
            )
            prefs = {
                pair.base: {SSBD: True},
                pair.upstream: {**PRESETS["upstream"], SSBD: True},
                pair.hardened: {**PRESETS["hardened"], SSBD: True},
            }
        else:
            pair = pairs[name] = Pair(upstream=f"upstream:{name}", hardened=f"hardened:{name}")
            prefs = {
                pair.upstream: {**switched_on([name]), UPSTREAM_CODEGEN: True},
                pair.hardened: switched_on([name]),
            }
        groups.append([Arm(name=arm, prefs=its_prefs) for arm, its_prefs in prefs.items()])
    return pairs, groups
