"""Plain text, typed or extracted: form feeds are pages, and lines may be hard-wrapped."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from ..text import to_text
from .contents import LEADER
from .document import About, Block, Document, Footnote, Heading, Item, Paragraph
from .grids import Cell, table_of
from .headings import MAX_HEADING, Candidate, Look, ends_sentence, reads_as_heading
from .limits import MAX_MARKUP_BYTES, check_lines, check_size
from .numbering import Nesting, list_marker, paragraph_number
from .structure import settle

_UNDERLINE = re.compile(r"([-=~_*])\1{2,}")
_CELLS = re.compile(r"\t+| {3,}| *\| *")
_PAGE_NUMBER = re.compile(r"(?:page |- ?)?(\d{1,4}|[ivx]{1,5})(?: of \d+| ?-)?", re.I)
_NOTE = re.compile(r"\d{1,2} \w")
_LONGEST_BARE_HEADING = 90
_WIDEST_WRAP = 160


@dataclass(slots=True)
class _Line:
    text: str
    place: int
    indent: int
    blanks: int
    """Empty lines above it."""
    underline: str = ""


def read(data: bytes) -> Document:
    check_size(len(data), MAX_MARKUP_BYTES)
    pages = [page.split("\n") for page in to_text(data).rstrip().split("\f")]
    for page in pages:
        check_lines(page)
    paged = len(pages) > 1
    printed = _remove_furniture(pages) if paged else ()
    blocks = settle(list(_blocks(list(_lines(pages)))))
    outermost = [block for block in blocks if isinstance(block, Heading) and block.level == 1]
    title = outermost[0].text if len(outermost) == 1 and outermost[0] is blocks[0] else ""
    return Document(about=About(title=title), blocks=blocks, unit="page" if paged else "line", printed_pages=printed)


def _remove_furniture(pages: list[list[str]]) -> tuple[str, ...]:
    """Drop the lines that open or close most pages, and give each page's printed number."""

    def edges(page: list[str]) -> list[tuple[int, str]]:
        filled = [n for n, line in enumerate(page) if line.strip()]
        outer = dict.fromkeys(filled[:2] + filled[-2:])
        return [(n, re.sub(r"^\d+ | \d+$", "", " ".join(page[n].split()))) for n in outer]

    counts = Counter(text for page in pages for text in {text for _, text in edges(page)})
    printed = []
    for page in pages:
        printed.append("")
        for position, text in edges(page):
            number = _PAGE_NUMBER.fullmatch(page[position].strip())
            if number or (counts[text] > max(len(pages) / 2, 1) and not ends_sentence(text)):
                printed[-1] = number[1] if number else printed[-1]
                page[position] = ""
    return tuple(printed)


def _lines(pages: list[list[str]]) -> Iterator[_Line]:
    last, blanks = None, 1
    for page, lines in enumerate(pages, 1):
        for number, raw in enumerate(lines, 1):
            text = raw.strip()
            if not text:
                blanks += 1
            elif not _UNDERLINE.fullmatch(text.replace(" ", "").replace("|", "").replace("+", "")):
                last = _Line(text, page if len(pages) > 1 else number, len(raw) - len(raw.lstrip()), blanks)
                yield last
                blanks = 0
            elif last and not blanks:
                last.underline = text[0]


def _blocks(lines: list[_Line]) -> Iterator[Block | Candidate]:
    lengths = sorted(line.indent + len(line.text) for line in lines)
    width = lengths[len(lengths) * 9 // 10] if lines else 0
    # Where each paragraph is one line, no line is ever full.
    width = max(width, 50) if width <= _WIDEST_WRAP else lengths[-1] * 2
    groups: list[list[_Line]] = []
    for line in lines:
        if groups and _continues(groups[-1], line, width):
            groups[-1].append(line)
        else:
            groups.append([line])
    nesting = Nesting()
    underlined = [line.underline for line in lines if line.underline and not ends_sentence(line.text)]
    levels = {character: level for level, character in enumerate(dict.fromkeys(underlined), 1)}
    for (before, group), (_, following) in pairwise(pairwise([[], *groups, []])):
        line, first, last = group[0], group[0].place, group[-1].place
        text = " ".join(" ".join(each.text for each in group).split())
        if len(group) > 1 and all(map(_is_row, group)):
            rows = [[Cell(cell) for cell in _CELLS.split(each.text.strip("| "))] for each in group]
            yield replace(table_of(rows, 1), first=first, last=last)
        elif line.underline and len(text) <= MAX_HEADING and not ends_sentence(text):
            yield Candidate(text, Look(3, other=line.underline), levels[line.underline], first, last)
        elif len(group) == 1 and following and _is_heading(line, following[0]) and not _ends_list(before, line):
            # There is no type to show a level, but capitals do, and so does the space below.
            look = Look(1 + text.isupper(), bold=bool(following[0].blanks))
            yield Candidate(text, look, first=first, last=last)
        elif line.indent > width / 4 and _NOTE.match(text):
            yield Footnote(text, first=first, last=last)
        elif (depth := nesting.depth(text)) is not None:
            yield Item(text, depth, first=first, last=last)
        else:
            yield Paragraph(text, paragraph_number(text), first=first, last=last)


def _is_row(line: _Line) -> bool:
    cells = _CELLS.split(line.text.strip("| "))
    return len(cells) > 1 and not (len(cells) == 2 and (list_marker(line.text) or paragraph_number(line.text)))


def _continues(group: list[_Line], line: _Line, width: int) -> bool:
    above = group[-1]
    if _is_row(group[0]) and _is_row(line):
        return not line.blanks
    if above.underline or line.underline or LEADER.search(above.text[-30:]):
        return False
    is_full = above.indent + len(above.text) + len(line.text.split()[0]) >= width * 0.85
    if list_marker(line.text) or paragraph_number(line.text):
        # A reference such as `paragraph 2.14` can be broken just before its number.
        return is_full and not line.blanks and above.text[-1].isalpha() and not above.text.endswith((" and", " or"))
    if line.text[0].islower() and not above.text.endswith((".", ":", ";")):
        return is_full or not line.blanks
    return is_full and not line.blanks


def _ends_list(before: list[_Line], line: _Line) -> bool:
    """Whether a line is the next item after a short one, and so no heading."""
    one, two = list_marker(before[0].text) if len(before) == 1 else None, list_marker(line.text)
    if not (one and two and one.shape == two.shape and one.label.isdecimal() and two.label.isdecimal()):
        return False
    return int(two.label) == int(one.label) + 1 and not ends_sentence(before[0].text)


def _is_heading(line: _Line, below: _Line) -> bool:
    if len(line.text) > _LONGEST_BARE_HEADING or not line.blanks or not reads_as_heading(line.text):
        return False
    marker, next_marker = list_marker(line.text), list_marker(below.text)
    if marker and (marker.kind in ("letter", "roman") or (next_marker and next_marker.shape == marker.shape)):
        return False
    if next_marker and below.text[next_marker.end :].lstrip()[:1].islower() and len(line.text.split()) > 4:
        return False
    # A short line just above another is one of a list, such as an address.
    is_listed = not below.blanks and len(below.text) < 40 and not ends_sentence(below.text)
    return not is_listed and not below.text[0].islower() and (line.indent < 8 or not _NOTE.match(line.text))
