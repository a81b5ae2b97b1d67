"""JSON files, which say what they are in their `schema`."""

from ..canonical import decode
from ..model import Graph
from ..text import to_text
from . import NotGuidanceError, context_index
from .document import Document
from .limits import MAX_MARKUP_BYTES, check_size

_READERS = {context_index.SCHEMA: context_index.read}


def read(data: bytes) -> Document | Graph:
    check_size(len(data), MAX_MARKUP_BYTES)
    text = to_text(data)
    content = decode(text, object, "Its JSON")
    schema = str(content.get("schema")) if isinstance(content, dict) else ""
    if schema not in _READERS:
        raise NotGuidanceError(
            f"Its schema is not one that is read ({', '.join(_READERS)}). Save rows of passages as JSON Lines (.jsonl)."
        )
    return _READERS[schema](text)
