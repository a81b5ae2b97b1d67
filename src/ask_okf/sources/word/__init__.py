"""Word documents (DOCX), as Word displays them. Headers, footers and comments are left out."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from lxml.etree import _Element as Element
from msgspec.structs import replace

from ..document import About, Block, Document, Footnote, Item, Navigation, Paragraph, Table
from ..grids import Cell, table_of
from ..headings import MAX_HEADING, Candidate, Look, ends_sentence, reads_as_heading
from ..numbering import Nesting, paragraph_number
from ..structure import settle, stated_title
from .archive import Archive, W, value, whole
from .paragraphs import Displayed, Paragraphs, text_boxes

_HEADING_STYLE = re.compile(r"heading ([1-9])")
_HEADING_NAME = re.compile(r"head(?!er)|title")
_CONTENTS_STYLE = re.compile(r"(?:toc|index) \d|table of figures")
_WRAPPERS = frozenset(W + name for name in ("sdt", "sdtContent", "customXml", "ins", "moveTo"))


def read(data: bytes) -> Document:
    archive = Archive(data)
    paragraphs = Paragraphs(archive)
    content = list(_content(archive.body, paragraphs))
    looks: Counter[Look] = Counter()
    for each in content:
        if isinstance(each, Displayed):
            looks[each.look] += len(each.text)
    usual, nesting = max(looks, key=looks.__getitem__, default=Look()), Nesting()
    blocks = [_block(each, usual, nesting) if isinstance(each, Displayed) else each for each in content]
    notes = [Footnote(f"[{mark}] {_cell(note, paragraphs)[0]}", mark) for mark, note in list(paragraphs.called.items())]
    styled = (each.text for each in content[:20] if isinstance(each, Displayed) and each.format.get("name") == "title")
    title = next(styled, "") or stated_title(archive.part("core-properties").findtext("{*}title") or "")
    return Document(about=About(title=title or _opening_title(blocks)), blocks=(*settle(blocks), *notes))


def _opening_title(blocks: list[Block | Candidate]) -> str:
    """The headings that open a document, if no later one looks like them."""
    opening = list(takewhile(lambda block: isinstance(block, Candidate) and not block.stated, blocks[:3]))
    later = {block.look for block in blocks[len(opening) :] if isinstance(block, Candidate)}
    lines = [block for block in opening if isinstance(block, Candidate) and block.look not in later]
    return " ".join(line.text for line in lines if line.look.size == lines[0].look.size) if later else ""


def _children(element: Element, *names: str) -> Iterator[Element]:
    for child in element:
        if child.tag in _WRAPPERS:
            yield from _children(child, *names)
        elif child.tag.removeprefix(W) in names:
            yield child


def _content(element: Element, paragraphs: Paragraphs) -> Iterator[Displayed | Table]:
    for child in _children(element, "p", "tbl"):
        if child.tag == W + "tbl":
            yield from _table(child, paragraphs)
            continue
        if displayed := paragraphs.read(child):
            yield displayed
        for box in text_boxes(child):
            yield from _content(box, paragraphs)


def _block(paragraph: Displayed, usual: Look, nesting: Nesting) -> Block | Candidate:
    text, look, notes, style = paragraph.text, paragraph.look, paragraph.notes, paragraph.format.get("name", "")
    if _CONTENTS_STYLE.fullmatch(style):
        return Navigation(text)
    named = _HEADING_STYLE.fullmatch(style)
    level = (int(named[1]) if named else whole(paragraph.format.get("outlineLvl"), 9) + 1) % 10
    stands_out = look.size > usual.size + 0.5 or any(
        getattr(look, name) > getattr(usual, name) for name in ("bold", "underlined", "capitals")
    )
    # Heading styles are often used for numbered paragraphs, for the sake of their numbering.
    if level and len(text) <= 2 * MAX_HEADING and (not ends_sentence(text) or (stands_out and len(text) < 80)):
        nesting.depth("")
        return Candidate(text, look, level, notes=notes)
    is_italic = look.italic > usual.italic and len(text) < MAX_HEADING / 2
    if (stands_out or is_italic or _HEADING_NAME.search(style)) and reads_as_heading(text):
        nesting.depth("")
        return Candidate(text, look, notes=notes)
    if (depth := nesting.depth(text, paragraph.indent / 20)) is not None:
        return Item(text, depth, notes=notes)
    return Paragraph(text, paragraph_number(text), notes=notes)


def _table(table: Element, paragraphs: Paragraphs) -> Iterator[Displayed | Table]:
    rows = [row for row in _children(table, "tr") if row.find(f"{W}trPr/{W}del") is None]
    cells = [list(_children(row, "tc")) for row in rows]
    if all(len(row) < 2 for row in cells):
        # One column is a box round ordinary text.
        yield from (each for row in cells for cell in row for each in _content(cell, paragraphs))
        return
    grid: list[list[Cell]] = []
    notes: tuple[str, ...] = ()
    above: dict[int, str] = {}
    for row, its_cells in zip(rows, cells, strict=True):
        column = whole(value(row.find(W + "trPr"), "gridBefore"))
        grid.append([Cell("", column)] if column else [])
        for cell in its_cells:
            text, called = _cell(cell, paragraphs)
            merge = cell.find(f"{W}tcPr/{W}vMerge")
            if merge is None or merge.get(W + "val") == "restart":
                above[column] = text
            grid[-1].append(Cell(above.get(column, text), whole(value(cell.find(W + "tcPr"), "gridSpan"), 1)))
            column, notes = column + grid[-1][-1].across, notes + called
    repeated = next((n for n, row in enumerate(rows) if row.find(f"{W}trPr/{W}tblHeader") is None), 1)
    # A name that spans several columns has their own names below it.
    grouped = len(grid) > 2 and len(grid[0]) > 1 and (len(grid[1]) > len(grid[0]) or grid[0][:1] == grid[1][:1])
    if (found := table_of(grid, max(repeated, 1 + grouped))).rows or found.columns:
        yield replace(found, notes=notes)


def _cell(element: Element, paragraphs: Paragraphs) -> tuple[str, tuple[str, ...]]:
    """The text of a cell or a note, on one line, and the notes that it calls."""
    content = list(_content(element, paragraphs))
    texts = (
        each.text if isinstance(each, Displayed) else "; ".join(map(" ".join, (each.columns, *each.rows)))
        for each in content
    )
    return " ".join(texts), tuple(note for each in content for note in each.notes)
