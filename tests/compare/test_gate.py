"""`--fail-above` passes what is shown to be within the limit, and nothing else."""

import pytest

from compare.hosts import booted, costing, host, make, os_suite, save
from simulated import joined
from specmonkey.compare import compare_runs
from specmonkey.compare.gate import judge, parse_limit
from specmonkey.errors import UserError
from specmonkey.host.facts import EMULATOR

NO_SSBD = {"ssbd": "the kernel has no such control"}


def verdicts(folder, limit, *only):
    gate = judge(compare_runs([folder]), limit, only)
    found = {check.verdict for check in gate.checks}
    assert gate.passed == (found == {"within"})
    return found


def test_the_whole_interval_decides(tmp_path):
    save(tmp_path / "a", costing(10))
    total = compare_runs([tmp_path]).workloads[0].outcomes[0].headline.extra_time
    assert verdicts(tmp_path, 11) == {"within"}
    assert verdicts(tmp_path, 9) == {"above"}
    assert verdicts(tmp_path, total.value + 1e-6, "total") == {"undecided"}
    assert verdicts(tmp_path, 6, "Index-Masking") == {"within"}


@pytest.mark.parametrize("only", [(), ("total",)])
@pytest.mark.parametrize(
    ("run", "changes"),
    [
        (costing(1, rounds=0), {}),
        (costing(1, failing=["b"]), {}),
        (costing(1, unmeasurable=NO_SSBD), {}),
        (costing(1, mitigations=()), {}),
        (costing(1), {"finished": False}),
        (costing(1), {"on": host(hypervisor=EMULATOR)}),
        (make(), {}),
    ],
)
def test_one_run_with_a_gap_fails_any_limit(tmp_path, run, changes, only):
    save(tmp_path / "sound", costing(1, 1))
    assert verdicts(tmp_path, 1000, *only) == {"within"}
    save(tmp_path / "flawed", run, **changes)
    assert "missing" in verdicts(tmp_path, 1000, *only)


def test_a_host_that_left_no_run_fails(tmp_path):
    save(tmp_path / "sound", costing(1))
    (tmp_path / "lost").mkdir()
    assert "missing" in verdicts(tmp_path, 1000)


def test_naming_costs_leaves_the_others_out(tmp_path):
    save(tmp_path / "a", joined(costing(1, unmeasurable=NO_SSBD), os_suite()))
    assert verdicts(tmp_path, 2, "hardened") == {"within"}
    assert "missing" in verdicts(tmp_path, 1000, "ssbd")
    assert "missing" in verdicts(tmp_path, 1000, "hardened", "boot")
    with pytest.raises(UserError, match="Did you mean 'hardened'"):
        verdicts(tmp_path, 2, "hardend")


@pytest.mark.parametrize("only", [(), ("boot",)])
def test_boots_are_gated_too(tmp_path, only):
    save(tmp_path / "off", make(1), booted("mitigations=off"))
    assert verdicts(tmp_path, 1000, *only) == {"missing"}
    save(tmp_path / "on", make(2), booted(""), slower=1.1)
    assert verdicts(tmp_path, 15, *only) == {"within"}
    assert verdicts(tmp_path, 5, *only) == {"above"}


@pytest.mark.parametrize("text", ["2.5", " 2.5% ", "+2.50"])
def test_a_limit_is_read_as_typed(text):
    assert parse_limit(text) == 2.5


@pytest.mark.parametrize("text", ["", "nan", "inf", "-1", "2,5", "1e999", "9" * 400])
def test_what_is_no_limit_is_refused(text):
    with pytest.raises(UserError):
        parse_limit(text)
