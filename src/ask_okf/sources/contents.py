"""Find contents lists and indexes, which repeat a rule's words without stating it."""

import re
from collections.abc import Iterator, Sequence

from .document import Block, Heading, Item, Navigation, Paragraph, Table
from .headings import MAX_HEADING, Candidate

LEADER = re.compile(r"(?:[.·…_] ?){4}\s*(?:\d{1,5}|[ivxlc]{1,7}|[A-Z]-\d{1,3})(?: ?[-–] ?\d{1,5})?$")
"""A row of dots that leads to a page or paragraph number."""

_ENTRY = re.compile(r"(?:(?:chapter|part|section|schedule|annex|appendix) \w{1,5}\b|[a-z]?[\d.]+[a-z]?\s)?(.*)", re.S)
_DOTS = re.compile(r" ?\.{4,} ?")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_INDEX_ENTRY = re.compile(r"[,\s](?:[A-Z]?\d[\d.–-]*[a-z]?)(?:\([\w.]+\))?(?<!\.)$|\b[Ss]ee\b[^.]*$")
_TITLES = ("contents", "table of contents", "index", "subject index")
_LEAST_ENTRIES = 4
_MOST_STRAYS = 3


def mark_contents(blocks: Sequence[Block | Candidate]) -> list[Block | Candidate]:
    """The same blocks, with Navigation in place of each entry of a contents list or an index."""
    marked = {position for run in (*_contents(blocks), *_indexes(blocks)) for position in run}
    return [
        Navigation("\n".join(_lines(block)), first=block.first, last=block.last) if position in marked else block
        for position, block in enumerate(blocks)
    ]


def _lines(block: Block | Candidate) -> list[str]:
    if isinstance(block, Table):
        rows = (block.columns, *block.rows)
        return [line for row in rows if (line := " ".join(filter(None, dict.fromkeys(row))))]
    return [_DOTS.sub(" … ", block.text) if "...." in block.text else block.text]


def _key(text: str) -> str:
    """A heading's letters, without its own number or a page's."""
    return _NOT_LETTERS.sub("", _ENTRY.sub(r"\1", text.lower(), 1)) or text.lower()


def _contents(blocks: Sequence[Block | Candidate]) -> Iterator[range]:
    """Runs of lines that have leaders, or that come again later as headings."""
    headings = {_key(block.text): n for n, block in enumerate(blocks) if isinstance(block, Heading | Candidate)}
    start = end = entries = 0
    for position, block in enumerate(blocks):
        lines = _lines(block) if isinstance(block, Paragraph | Item | Table | Candidate) else []
        hits = sum(
            (" … " in line[-16:] and line[-1].isalnum())
            or bool(LEADER.search(line, max(len(line) - 30, 0)))
            or (len(line) <= MAX_HEADING and headings.get(_key(line), 0) > position)
            for line in lines
        )
        is_prose = not hits and len(lines) == 1 and lines[0].endswith((".", ":", ";"))
        if is_prose or not lines or position - end >= _MOST_STRAYS:
            if entries >= _LEAST_ENTRIES:
                yield from _unless_headings(blocks, range(start, end))
            entries = 0
        if hits * 2 >= len(lines) > 0:
            start = start if entries else position
            end, entries = position + 1, entries + hits
    if entries >= _LEAST_ENTRIES:
        yield from _unless_headings(blocks, range(start, end))


def _unless_headings(blocks: Sequence[Block | Candidate], run: range) -> Iterator[range]:
    """Real headings repeat too, as in a form or a run of rate tables. They have other things between them."""
    headings = sum(isinstance(blocks[n], Candidate) for n in run)
    if not 0.4 <= headings / len(run) <= 0.8:
        yield run


def _indexes(blocks: Sequence[Block | Candidate]) -> Iterator[range]:
    """What follows a heading such as `Index`, for as long as it is mostly terms and numbers."""
    for start, heading in enumerate(blocks):
        if not isinstance(heading, Heading | Candidate) or heading.text.lower() not in _TITLES:
            continue
        end, entries = start + 1, 0
        for position in range(start + 1, len(blocks)):
            block, lines = blocks[position], _lines(blocks[position])
            if not isinstance(block, Candidate) and any(_INDEX_ENTRY.search(line[-40:]) for line in lines):
                end, entries = position + 1, entries + len(lines)
                continue
            is_prose = any(line.endswith((".", ":")) for line in lines) and (entries or position > start + 2)
            if is_prose or position - end > 2 * _MOST_STRAYS or (isinstance(block, Candidate) and block.stated):
                break
        if entries > 1:
            yield range(start + 1, end)
