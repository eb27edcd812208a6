import pytest

from measuring import specmonkey


@pytest.fixture
def js(shell, tmp_path):
    def run(*arguments, **options):
        return specmonkey("js", "--engine", shell.absolute(), *arguments, cwd=tmp_path, **options)

    return run
