"""Files named by their digest: each is stored once, shared between versions, and verified whenever it is read."""

import mmap
import os
import zlib
from contextlib import suppress

from ..canonical import Pin, check_pin, pin_of
from ..errors import IntegrityError
from .backend import Backend

_REMEDY = "Restore the store from a backup, or build the same sources again."


def object_key(digest: str) -> str:
    return f"objects/{digest[:2]}/{digest}"


class StoredObjects:
    """A stored file that is shorter than its pin is compressed with zlib. Pins always describe the plain bytes."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._mapped: dict[str, tuple[int, ...]] = {}

    def put(self, data: bytes, *, compress: bool = False) -> Pin:
        pin = pin_of(data)
        self._backend.write(object_key(pin.sha256), min(data, zlib.compress(data), key=len) if compress else data)
        return pin

    def read(self, pin: Pin) -> bytes:
        """Raises IntegrityError."""
        data = self._backend.read(object_key(pin.sha256))
        if data is None:
            raise IntegrityError(f"The stored file {object_key(pin.sha256)} is missing. {_REMEDY}")
        if len(data) < pin.bytes:
            with suppress(zlib.error):
                data = zlib.decompressobj().decompress(data, pin.bytes + 1)
        self._check(pin, data)
        return data

    def map(self, pin: Pin) -> bytes | mmap.mmap:
        """As `read`, but shared between processes where the file allows it."""
        path = self._backend.local_path(object_key(pin.sha256))
        with suppress(OSError):
            if path and 0 < path.stat().st_size == pin.bytes > mmap.PAGESIZE:
                stamp = _stamp(str(path))
                with path.open("rb") as file:
                    data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                self._check(pin, data)
                self._mapped[str(path)] = stamp
                return data
        return self.read(pin)

    def maps_are_current(self) -> bool:
        """A mapped file that is edited changes under its reader, so it has to be verified again."""
        try:
            return all(_stamp(path) == stamp for path, stamp in self._mapped.items())
        except OSError:
            return False

    def _check(self, pin: Pin, data: bytes | mmap.mmap) -> None:
        check_pin(pin, data, f"The stored file {object_key(pin.sha256)}", _REMEDY)


def _stamp(path: str) -> tuple[int, ...]:
    status = os.stat(path)  # noqa: PTH116 (on the path of every query)
    return status.st_ino, status.st_size, status.st_ctime_ns


class StoredCache:
    """Results that a build can make again. One that is damaged is simply made again."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def get(self, source: str, key: str) -> bytes | None:
        try:
            return zlib.decompress(self._backend.read(f"cache/{source[:2]}/{source}.{key}") or b"")
        except zlib.error:
            return None

    def put(self, source: str, key: str, data: bytes) -> None:
        self._backend.write(f"cache/{source[:2]}/{source}.{key}", zlib.compress(data, 1))


def cached_source(key: str) -> str:
    """The digest of the source that a cache key came from."""
    return key.rpartition("/")[2].partition(".")[0]
