import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shell():
    if "SPECMONKEY_TEST_SHELL" in os.environ:
        return Path(os.environ["SPECMONKEY_TEST_SHELL"])
    from specmonkey import build

    return build.ensure_shell().path


@pytest.fixture(scope="session")
def source_tree():
    if "SPECMONKEY_TEST_SOURCE" in os.environ:
        return Path(os.environ["SPECMONKEY_TEST_SOURCE"])
    from specmonkey import build

    return build.ensure_source().path


@pytest.fixture(scope="session")
def firefox():
    from specmonkey import build

    return build.ensure_stock_firefox()


@pytest.fixture(scope="session")
def npm_project(tmp_path_factory):
    from libraries import project

    return project.install(tmp_path_factory.mktemp("libraries") / "mon projet à moi")
