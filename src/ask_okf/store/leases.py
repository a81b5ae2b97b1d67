"""Keep builds, which rely on stored files staying, apart from sweeps, which delete the files that nothing needs.

Each side announces itself and then looks for the other, so at least one of two that start together sees its rival.
A lease is renewed while its holder lives, so one that was killed blocks nothing for long.
"""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from ..errors import StoreError
from .backend import Backend

_RENEW_SECONDS = 10
_LAPSE_SECONDS = 120
_POLL_SECONDS = 0.1

Role = Literal["build", "sweep"]


@contextmanager
def building(backend: Backend) -> Iterator[None]:
    """Waits for any sweep to end."""
    with _lease(backend, "build"):
        while _others(backend, "sweep"):
            time.sleep(_POLL_SECONDS)
        yield


@contextmanager
def sweeping(backend: Backend) -> Iterator[None]:
    """Raises StoreError if a build or another sweep is running."""
    with _lease(backend, "sweep") as key:
        if _others(backend, "build") or _others(backend, "sweep") != [key]:
            raise StoreError(
                "A build or a prune is using this store, so nothing was deleted. Try again when it ends, "
                f"or {_LAPSE_SECONDS // 60} minutes after one that was killed."
            )
        yield


def _others(backend: Backend, role: Role) -> list[str]:
    live = []
    for key in filter(lambda key: key.endswith(".lease"), backend.sizes(f"leases/{role}")):
        with suppress(ValueError):
            if time.time() - float(backend.read(key) or 0) < _LAPSE_SECONDS:
                live.append(key)
                continue
        backend.delete(key)
    return live


@contextmanager
def _lease(backend: Backend, role: Role) -> Iterator[str]:
    key, ended = f"leases/{role}/{uuid.uuid4().hex}.lease", threading.Event()

    def renew() -> None:
        while not ended.wait(_RENEW_SECONDS):
            with suppress(StoreError):
                backend.write(key, str(time.time()).encode())

    backend.write(key, str(time.time()).encode())
    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield key
    finally:
        ended.set()
        renewer.join()
        backend.delete(key)
