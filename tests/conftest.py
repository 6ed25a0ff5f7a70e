import shutil
from pathlib import Path

import pytest
from programs import extend_path

SHARED = Path(__file__).parents[2] / "shared"


def pytest_configure():
    extend_path()


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """The tests leave the user's cache of reference runs alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WTD_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs ../shared/{name}, which is not part of the project")
    return SHARED / name


@pytest.fixture(scope="session")
def note():
    """The author's published note."""
    return shared("notes/what-the-dark-tells.txt")


@pytest.fixture(scope="session")
def count_tokens(tmp_path_factory):
    import tiktoken

    cache = shutil.copytree(shared("tiktoken"), tmp_path_factory.mktemp("vocabulary") / "cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIKTOKEN_CACHE_DIR", str(cache))
        encoding = tiktoken.get_encoding("o200k_base")
    return lambda text: len(encoding.encode(text))
