import pytest

from engine import js_shell
from measuring import specmonkey
from specmonkey.catalogue import PRESETS, shell_flags
from specmonkey.verify.checker import WARM_UP_FLAGS
from specmonkey.verify.corpus import load_corpus
from specmonkey.verify.log import read_log
from specmonkey.verify.results import Verification


@pytest.fixture(scope="session")
def verify(shell):
    def run(*arguments, **options):
        return specmonkey("verify", "--engine", shell.absolute(), *arguments, **options)

    return run


@pytest.fixture
def check(verify, tmp_path):
    """Verifies a script, given as text."""

    def run(source, *arguments, name="app.js", **options):
        (tmp_path / name).write_text(source, newline="")
        return verify(f"./{name}", *arguments, cwd=tmp_path, **options)

    return run


@pytest.fixture(scope="session")
def corpus_run(verify):
    """The whole corpus under off, upstream and hardened, and the ops' scripts under hardened."""
    done = verify("--json", "--no-noncanonical-loads")
    assert done.stdout, done.stderr
    verification = Verification.model_validate_json(done.stdout)
    assert done.returncode == verification.exit_status
    return verification


@pytest.fixture
def check_case(shell, tmp_path_factory):
    """Runs a case of the corpus in the shell itself, under hardened, and reads the log."""

    def run(kind, *flags):
        log = tmp_path_factory.mktemp("check") / "log"
        (case,) = [case for case in load_corpus() if case.kind == kind]
        done = js_shell.run(
            shell,
            *shell_flags(PRESETS["hardened"]),
            *WARM_UP_FLAGS,
            *("--no-threads", "--write-protect-code=off", f"--spectre-check={log}"),
            *flags,
            case.path,
        )
        assert done.returncode == 0, done.stderr
        return read_log(log.read_bytes())

    return run
