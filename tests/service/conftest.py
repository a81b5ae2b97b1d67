import pytest
from serving import serving

from ask_okf import Store
from ask_okf.demo import MANUAL


@pytest.fixture(scope="session")
def demo_store(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("served"))
    store.build([MANUAL], bundle="demo")
    return store


@pytest.fixture(scope="session")
def service(demo_store):
    with serving(demo_store.address, "--allow-origin", "https://intranet.example") as running:
        yield running
