"""The store that a server reads."""

from dataclasses import dataclass

from ..store.store import Store


@dataclass(frozen=True, slots=True)
class Addresses:
    """Enough for any worker process to open the same store."""

    store: str
    demo: str | None = None
    """The demonstration bundle's, if the store was empty at the start."""


class ServedStore:
    """The demonstration bundle stands in only until something is built, so that connecting first is no trap."""

    def __init__(self, addresses: Addresses) -> None:
        self._store, self._demo = Store(addresses.store), Store(addresses.demo) if addresses.demo else None

    def current(self) -> Store:
        if self._demo and not self._store.is_empty():
            self._demo = None
        return self._demo or self._store
