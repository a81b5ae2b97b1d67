import os
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from support import write

from ask_okf import Store
from ask_okf.cli import main
from ask_okf.demo import MANUAL

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Every build in the tests is dated 25 December 2026.
os.environ["SOURCE_DATE_EPOCH"] = "1798156800"


@pytest.fixture(autouse=True)
def _never_the_users_store(tmp_path, monkeypatch):
    monkeypatch.setenv("ASK_OKF_STORE", str(tmp_path / "store"))
    monkeypatch.delenv("ASK_OKF_TOKEN", raising=False)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.fixture
def build(tmp_path, store):
    """Write {name: content} into this test's source folder, and build the folder."""
    return lambda files, bundle="test", **options: store.build(
        [write(tmp_path / "sources", files)], bundle=bundle, **options
    )


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("demo")).build([MANUAL], bundle="demo")


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a command in this process, on this test's store."""

    def run(*arguments):
        status = main(list(map(str, arguments)))
        return Ran(status, *capsys.readouterr())

    return run
