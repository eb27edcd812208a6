"""Each pref changes the code of its own tier and of no other."""

import itertools

import pytest

from engine import js_shell, machine_code
from engine.machine_code import COMPILERS, LOG_ASSEMBLER, PINNED
from specmonkey.catalogue import UPSTREAM_FIVE, shell_flags

ALL_ON = {m.pref: True for m in UPSTREAM_FIVE}
PAIRS = [(m, tier) for m in UPSTREAM_FIVE for tier in m.tiers]
FENCE = "jit_to_cxx_calls"


def corpus(shell, compiler, prefs):
    return machine_code.functions(shell, compiler, *shell_flags(ALL_ON | prefs))


def changed_compilers(shell, prefs):
    return {c for c in COMPILERS if corpus(shell, c, prefs) != corpus(shell, c, {})}


def compilers_with(mitigation, tiers):
    # Baseline's fences are all in shared code.
    tiers = set(tiers) - {"baseline"} if mitigation.name == FENCE else tiers
    return {compiler for compiler, (tier, _) in COMPILERS.items() if tier in tiers}


def logged(shell, prefs, script, *flags):
    """The instructions emitted, cut at each call of mark()."""
    script = "const mark = () => printErr('<mark>');" + script
    result = js_shell.run(
        shell, *PINNED, *flags, "-e", script, prefs=ALL_ON | prefs, env=LOG_ASSEMBLER
    )
    assert result.returncode == 0, result.stderr[-2000:]
    return [machine_code.logged_instructions(part) for part in result.stderr.split("<mark>")]


def count(prefix, instructions):
    return sum(line.startswith(prefix) for line in instructions)


def exempt(name, *tiers):
    return {f"spectre.{tier}.{name}": False for tier in tiers}


@pytest.mark.parametrize("mitigation", UPSTREAM_FIVE, ids=lambda m: m.name)
def test_a_global_pref_changes_exactly_the_tiers_that_have_a_pref(shell, mitigation):
    changed = changed_compilers(shell, {mitigation.pref: False})
    assert changed == compilers_with(mitigation, mitigation.tiers)


@pytest.mark.parametrize(("mitigation", "tier"), PAIRS, ids=lambda x: getattr(x, "name", x))
def test_an_exemption_turns_one_mitigation_off_in_one_tier(shell, mitigation, tier):
    exemption = exempt(mitigation.name, tier)
    changed = changed_compilers(shell, exemption)
    assert changed == compilers_with(mitigation, [tier])
    for compiler in changed:
        off = corpus(shell, compiler, {mitigation.pref: False})
        assert corpus(shell, compiler, exemption) == off


def test_shared_wrappers_keep_their_fence_unless_both_tiers_are_exempt(shell):
    def fences(*tiers):
        # The other mitigations have fences of their own.
        others = {m.pref: False for m, _ in PAIRS if m.name != FENCE}
        (start_up,) = logged(shell, {**others, **exempt(FENCE, *tiers)}, "")
        return count("lfence", start_up)

    assert fences() == fences("baseline") == fences("ion") > 0
    assert fences("baseline", "ion") == 0


def test_the_interpreter_belongs_to_baseline(shell):
    def poisons(*tiers):
        start_up, *_ = logged(shell, exempt("object_mitigations", *tiers), "")
        return count("cmov", start_up)

    assert poisons("baseline") < poisons() == poisons("ion")


def test_ions_inline_caches_belong_to_ion(shell):
    script = """
    setJitCompilerOption("ion.forceinlineCaches", 1);
    const load = o => o.x;
    const [known, stranger] = [{ x: 1 }, { y: 1, x: 1 }];
    with ({}) for (let i = 0; i < 200; i++) load(known);
    assertEq(disnative(load).startsWith("; backend=ion"), true);
    mark(); load(stranger); mark();
    """

    def poisons(*tiers):
        _, stub, _ = logged(shell, exempt("object_mitigations", *tiers), script)
        assert stub
        return count("cmov", stub)

    assert (poisons(), poisons("baseline"), poisons("ion")) == (1, 1, 0)


@pytest.mark.parametrize("other", ["index_masking", "object_mitigations"])
def test_either_mitigation_poisons_the_stack_of_a_wrong_resumption(shell, other):
    script = "mark(); function* g() { for (;;) yield; } for (let n = 200, i = g(); n--; ) i.next()"
    _, resumption = logged(shell, {f"spectre.{other}": False}, script, "--no-ion")
    targets = [line.rpartition(" ")[2] for line in resumption if line.startswith("cmov")]
    assert ("rbp", "rsp") in itertools.pairwise(target.lstrip("%") for target in targets)
