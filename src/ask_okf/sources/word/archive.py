"""The XML parts of a DOCX file."""

import io
import posixpath
import zipfile
import zlib

from lxml import etree
from lxml.etree import _Element as Element

from ...errors import SourceError
from ..limits import MAX_UNPACKED_BYTES, check_tags

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_DAMAGED = "It is damaged, or is not a Word document. Open it in Word and save it as DOCX."


class Archive:
    def __init__(self, data: bytes) -> None:
        if data.startswith(_COMPOUND_FILE):
            if "EncryptedPackage".encode("utf-16-le") in data:
                raise SourceError("It is protected by a password. Save a copy without one.")
            raise SourceError("It is an old .doc file under another name. Open it in Word and save it as DOCX.")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise SourceError(_DAMAGED) from None
        self._room = MAX_UNPACKED_BYTES
        self._paths = self._related("")
        self._paths |= self._related(self._paths.get("officeDocument", ""))
        body = self.part("officeDocument").find(W + "body")
        if body is None:
            raise SourceError(_DAMAGED)
        self.body = body

    def part(self, relationship: str) -> Element:
        """The part that has this relationship to the package or its main document; empty if there is none."""
        return self._parse(self._paths.get(relationship, ""))

    def _related(self, path: str) -> dict[str, str]:
        folder, name = posixpath.split(path)
        return {
            each.get("Type", "").rpartition("/")[2]: posixpath.normpath(
                posixpath.join(folder, each.get("Target", ""))
            ).lstrip("/")
            for each in self._parse(posixpath.join(folder, "_rels", name + ".rels"))
        }

    def _parse(self, path: str) -> Element:
        try:
            with self._zip.open(path) as part:
                # The size that an archive states may be false, so the reading itself is bounded.
                data = part.read(self._room + 1) if self._zip.getinfo(path).file_size <= self._room else None
            if data is None or len(data) > self._room:
                raise SourceError(f"Its text unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20} MiB. Split it.")
            check_tags(data)
            self._room -= len(data)
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            return etree.fromstring(data.replace(_STRICT, W[1:-1].encode()), parser)
        except KeyError:
            return etree.Element("missing")
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, etree.XMLSyntaxError):
            raise SourceError(_DAMAGED) from None


def value(element: Element | None, child: str, default: str = "") -> str:
    """The `val` of a child element."""
    found = None if element is None else element.find(W + child)
    return default if found is None else found.get(W + "val", default)


def whole(text: str | None, default: int = 0) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default
