import subprocess

import pytest

from specmonkey.projects import supplied


@pytest.fixture(scope="session")
def run_program(shell):
    """In the bare shell, since starting the harness would take longer than the test."""

    def run(program):
        assert not program.failure
        load = ["-m" if program.is_module else "-f", program.path]
        return subprocess.run(
            [shell, "-e", supplied.GLOBALS, *load],
            cwd=program.file.parent,
            capture_output=True,
            text=True,
            timeout=60,
        )

    return run
