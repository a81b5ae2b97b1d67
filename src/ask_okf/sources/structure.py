"""The steps that every reader of laid-out text ends with, once it has the whole document."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from .contents import mark_contents
from .document import Block, Paragraph, Table
from .headings import Candidate, level_headings
from .numbering import caption_number
from .outline import number_paragraphs

_MAX_CAPTION = 300
_MADE_UP = re.compile(
    r"^Microsoft \w+ - |^\W*(?:untitled|anonymous|(?:word )?document|title)\W*\d*$|\.[a-z]{3,4}$|_", re.I
)


def settle(blocks: Sequence[Block | Candidate]) -> tuple[Block, ...]:
    """Mark contents lists, give headings their levels and tables their captions, and number the paragraphs."""
    return number_paragraphs(level_headings(mark_contents(list(_with_captions(blocks)))))


def _with_captions(blocks: Iterable[Block | Candidate]) -> Iterator[Block | Candidate]:
    held: Block | Candidate | None = None
    for block in blocks:
        if isinstance(block, Table) and not block.caption and isinstance(held, Paragraph) and _is_caption(held):
            block = replace(block, caption=held.text, first=held.first, notes=held.notes + block.notes)
        elif held:
            yield held
        held = block
    if held:
        yield held


def _is_caption(paragraph: Paragraph) -> bool:
    return len(paragraph.text) <= _MAX_CAPTION and bool(caption_number(paragraph.text))


def stated_title(title: str) -> str:
    """The title in a file's properties, unless a program made it up."""
    title = " ".join(title.split())
    return "" if _MADE_UP.search(title) else title
