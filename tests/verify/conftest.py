import pytest

from measuring import specmonkey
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
