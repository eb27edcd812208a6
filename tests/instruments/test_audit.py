"""The audit of emitted code, and the checker under the heavy options."""

from pathlib import Path

import pytest

from instruments.examples import verified
from specmonkey.instruments.verify.results import CLEAN, FINDINGS, NOT_CHECKED

TIERS = {"baseline", "ion", "regexp", "shared", "wasm-baseline", "wasm-ion"}
SOME_KINDS = "--kinds=dense-load,guard-any-function,generator-resume"


def found(verification):
    return {(each.what, each.site.tier) for run in verification.audits for each in run.findings}


def test_the_corpus_has_no_unfenced_access_and_no_bare_indirect_branch(verify):
    verification = verified(verify, "--audit")
    assert found(verification) == set()
    assert verification.exit_status == CLEAN
    assert {tier for run in verification.audits for tier in run.tiers} == TIERS
    assert not any(run.exempt for run in verification.audits)


def test_with_fences_alone_the_checker_is_clean(verify):
    verification = verified(verify, "--preset=off+fences")
    assert verification.exit_status == CLEAN
    assert all(run.branches_checked() for run in verification.results)
    assert verification.audits


@pytest.fixture
def every_tier(tmp_path):
    script = tmp_path / "tiers.js"
    source = Path(__file__).parents[1].joinpath("engine/heavy.js").read_text()
    script.write_text(source.partition("// The profiler")[0])
    return script


def test_with_the_prefs_off_it_finds_each_kind_in_each_tier(verify, every_tier):
    verification = verified(verify, every_tier, "--audit", "--preset=off")
    kinds = ("access", "branch", "indirect")
    assert found(verification) == {(what, tier) for what in kinds for tier in TIERS}
    assert verification.exit_status == FINDINGS


def test_only_the_pad_is_exempt_and_its_reason_is_given(verify, every_tier):
    done = verify(every_tier, "--audit", "--preset=hardened+fences+randpoline")
    assert done.returncode == CLEAN, done.stdout
    (exempt,) = (line for line in done.stdout.splitlines() if line.startswith("Exempt"))
    assert "`jmp r11`" in exempt
    assert "secret address" in exempt


@pytest.mark.parametrize("relaxation", ["loadless_blocks", "single_load_blocks", "data_invariant"])
def test_no_relaxation_passes(verify, every_tier, relaxation):
    done = verify(every_tier, "--audit", f"--preset=off+fences_skip_{relaxation}")
    assert done.returncode == FINDINGS
    assert "unfenced accesses of" in done.stdout


@pytest.mark.parametrize("poline", ["retpoline", "randpoline"])
def test_the_checker_follows_paths_through_a_poline(verify, poline):
    def status(base):
        return verified(verify, SOME_KINDS, f"--preset={base}+{poline}").exit_status

    assert (status("off"), status("hardened")) == (FINDINGS, CLEAN)


def test_a_script_that_fails_is_not_audited(verify, tmp_path):
    script = tmp_path / "throws.js"
    script.write_text("throw 1")
    assert verify(script, "--audit").returncode == NOT_CHECKED
