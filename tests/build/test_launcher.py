"""The launcher, with a stand-in for Python that installs nothing."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

PYTHON = """\
#!/bin/sh
case "$1 $2" in
"-m venv") mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
"-m pip")
    echo installing
    [ -z "$PIP_FAILS" ] || exit 1
    printf '#!/bin/sh\\nprintf "%%s|" "$PWD" "$@"\\n' > "${0%/*}/specmonkey"
    chmod +x "${0%/*}/specmonkey" ;;
esac
"""


@pytest.fixture
def launch(checkout, tmp_path):
    for name in ("a checkout", "another"):
        shutil.copytree(checkout / "tools", tmp_path / name / "tools")
        (tmp_path / name / "pyproject.toml").write_text("one")
    (tmp_path / "link").symlink_to("a checkout/tools/specmonkey")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").write_text(PYTHON)
    (tmp_path / "bin/python3").chmod(0o755)

    def run(*arguments, program="link", **variables):
        path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
        env = {"PATH": path, "SPECMONKEY_CACHE": "my cache", **variables}
        command = [tmp_path / program, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def test_it_installs_once_and_again_when_the_dependencies_change(launch, tmp_path):
    first, second = launch("js", "a b", ""), launch("js", "a b", "")
    assert first.stdout == second.stdout == f"{tmp_path}|js|a b||"
    assert ("installing" in first.stderr, second.stderr) == (True, "")
    (tmp_path / "a checkout/pyproject.toml").write_text("two")
    assert "installing" in launch().stderr


def test_a_failed_install_is_tried_again(launch):
    failed = launch(PIP_FAILS="1")
    assert (failed.returncode, "run the command again" in failed.stderr) == (2, True)
    assert launch().returncode == 0


def test_each_checkout_has_an_environment_until_it_is_deleted(launch, tmp_path):
    launch()
    shutil.copytree(tmp_path / "another", tmp_path / "third")
    launch(program="another/tools/specmonkey")
    shutil.rmtree(tmp_path / "another")
    launch(program="third/tools/specmonkey")
    records = tmp_path.glob("my cache/python/*/checkout")
    assert {Path(record.read_text()).name for record in records} == {"a checkout", "third"}
