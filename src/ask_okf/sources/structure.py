"""The steps that every reader of laid-out text ends with, once it has the whole document."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from msgspec.structs import replace

from .contents import mark_contents
from .document import Block, Item, Paragraph, Table
from .headings import Candidate, level_headings
from .numbering import caption_number
from .outline import number_paragraphs

_MAX_CAPTION = 300
_LONGEST_QUOTATION = 80
"""In blocks."""
_MADE_UP = re.compile(
    r"^Microsoft \w+ - |^\W*(?:untitled|anonymous|(?:word )?document|title)\W*\d*$|\.[a-z]{3,4}$|_|^\w+:\S", re.I
)


def settle(blocks: Sequence[Block | Candidate]) -> tuple[Block, ...]:
    """Mark contents lists, give headings their levels and tables their captions, and number the paragraphs."""
    return number_paragraphs(level_headings(mark_contents(_with_quotations(list(_with_captions(blocks))))))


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


def _with_quotations(blocks: list[Block | Candidate]) -> list[Block | Candidate]:
    """The headings and numbers of quoted provisions are another text's, so they become items of what quotes them."""
    texts = [block.text if isinstance(block, Paragraph | Item | Candidate) else "" for block in blocks]
    end = 0
    for start in range(1, len(blocks)):
        if start < end or not texts[start].startswith("“") or not texts[start - 1].endswith(("—", "–", ":")):
            continue
        depths = accumulate(text.count("“") - text.count("”") for text in texts[start : start + _LONGEST_QUOTATION])
        end = start + next((length for length, depth in enumerate(depths, 1) if depth <= 0), 0)
        if any(isinstance(block, Candidate) and block.stated for block in blocks[start:end]):
            continue
        stem = blocks[start - 1]
        outer = stem.depth + 1 if isinstance(stem, Item) else 1
        for position, block in enumerate(blocks[start:end], start):
            if texts[position]:
                depth = outer + (block.depth if isinstance(block, Item) else 0)
                blocks[position] = Item(texts[position], depth, first=block.first, last=block.last, notes=block.notes)
    return blocks


def _is_caption(paragraph: Paragraph) -> bool:
    return len(paragraph.text) <= _MAX_CAPTION and bool(caption_number(paragraph.text))


def stated_title(title: str) -> str:
    """The title in a file's properties, unless a program made it up."""
    title = " ".join(title.split())
    return "" if _MADE_UP.search(title) else title
