import pytest

from measuring import specmonkey
from specmonkey.verify.results import Verification


@pytest.fixture(scope="session")
def verify(shell):
    def run(*arguments, **options):
        return specmonkey("verify", "--engine", shell.absolute(), *arguments, **options)

    return run


@pytest.fixture(scope="session")
def corpus_run(verify):
    """The whole corpus under off, upstream and hardened."""
    done = verify("--json")
    assert done.stdout, done.stderr
    verification = Verification.model_validate_json(done.stdout)
    assert done.returncode == verification.exit_status
    return verification
