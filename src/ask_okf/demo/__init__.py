"""A small, fictional benefits manual, for trying the product before building anything."""

import atexit
import shutil
import tempfile
from pathlib import Path

from ..store.store import Store

MANUAL = Path(__file__).parent / "manual"


def demo_store() -> Store:
    """A store that lasts as long as this process, holding the bundle `demo`. Its version is the same every day."""
    folder = tempfile.mkdtemp(prefix="ask-okf-demo-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    store = Store(folder)
    store.build([MANUAL], bundle="demo", workers=1)
    return store
