"""Which tests are quick, and what a test is kept from doing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = """
import pytest
from specmonkey import build
from specmonkey.errors import UserError

@pytest.fixture
def shell(): ...
@pytest.fixture
def indirect(shell): ...

def test_plain(): ...
def test_with_a_build(indirect): ...
@pytest.mark.slow
def test_slow(): ...
def test_reaching():
    with pytest.raises(UserError):
        build.ensure_source()
@pytest.mark.parametrize("_", range(2))
def test_skipping(_):
    pytest.skip("no moon: wait for night")
"""


def test_a_quick_run_holds_its_tests_to_it_and_tells_what_it_skipped(tmp_path):
    (tmp_path / "test_trial.py").write_text(TESTS)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "selection", "-m", "quick", "--skipped-to=told"],
        cwd=tmp_path,
        env=os.environ | {"PYTEST_ADDOPTS": f"-o pythonpath='{Path(__file__).parent}'"},
        capture_output=True,
        text=True,
    )
    assert "2 passed, 2 skipped, 2 deselected" in done.stdout
    assert "ERROR test_trial.py::test_reaching" in done.stdout
    assert "reached for a build" in done.stdout
    told = "    2 skipped: no moon: wait for night\n      in test_trial.py\n"
    assert (tmp_path / "told").read_text() == told


@pytest.mark.skipif(not shutil.which("apt-get"), reason="there is no apt: use Debian or Ubuntu")
def test_no_test_can_install_a_package():
    done = subprocess.run(["apt-get", "install", "--simulate"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (100, "Tests install nothing.\n")
