"""Read the lines of a table into rows and columns."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise

from msgspec.structs import replace

from ..document import Table
from ..grids import Cell, table_of
from .page import Box, Line, joined

FIGURE = re.compile(r"[£$€<>]? ?\d\S{0,10}$")

_LONGEST_REPEATED = 80
_LONGEST_NAME = 45


def read_cells(lines: Sequence[Line], across: list[Box], down: list[Box]) -> Table | None:
    """None unless the text falls into two columns or more. `across` and `down` are the rules inside the table."""
    walls = sorted({round(rule.left) for rule in down})
    edges = [x for before, x in pairwise([-9, *walls]) if x - before > 6] or _gaps(lines)
    if not edges or not lines:
        return None
    heights = sorted({rule.top for rule in across})
    bands: defaultdict[int, list[Line]] = defaultdict(list)
    for line in lines:
        bands[bisect(heights, line.baseline - 1)].append(line)
    # With a rule under the column names alone, the rows have to be told apart by their text.
    is_fully_ruled = len(bands) > 3 or (len(bands) > 2 - bool(down) and len(lines) < 8 * len(bands))
    rows: list[list[str]] = []
    open_above: list[list[int]] = []
    for number, band in bands.items():
        found = list(_rows(band, edges, is_whole=is_fully_ruled or (not rows and len(bands) > 1)))
        rules = [rule for rule in across if number and rule.top == heights[number - 1]]
        insides = [edges[0] - 5, *(edge + 5 for edge in edges)] if rules and rows and down else []
        open_above += [[n for n, x in enumerate(insides) if not any(r.left < x < r.right for r in rules)]]
        open_above += [[] for _ in found[1:]]
        rows += found
    _merge_down(rows, open_above)
    has_names = bool(across) or lines[0].style != lines[-1].style or max(map(len, rows[0])) <= _LONGEST_NAME
    named = has_names + bool(len(rows) > 2 and 0 in open_above[1])
    table = table_of([[Cell(text) for text in row] for row in rows], named)
    if len(table.columns or next(iter(table.rows), ())) < 2 and not (down and len(rows) > 1):
        return None
    return replace(table, first=lines[0].page, last=lines[0].page)


def _rows(band: list[Line], edges: Sequence[float], *, is_whole: bool) -> Iterator[list[str]]:
    """The rows between two rules."""
    texts = [_texts(line, edges) for line in band]
    drops = [two.baseline - one.baseline for one, two in pairwise(band)]
    tight = min((drop for drop in drops if drop > band[0].style.size), default=0)
    is_spaced = sum(drop > tight * 1.3 for drop in drops) > max(len(drops) / 12, 1)
    is_stacked = all(FIGURE.match(cells[-1]) and any(cells[:-1]) for cells in texts)
    row = texts[0]
    # Column names in bold may take several lines.
    names = next((n for n, line in enumerate(band) if not line.style.bold), 0)
    for position, ((above, cells), drop) in enumerate(zip(pairwise(texts), drops, strict=True), 1):
        starts = [text[0] for text in cells if text]
        if is_stacked or is_whole:
            opens = is_stacked
        elif position <= names and len(band[0].spans) > 1 and all(span.style.bold for span in band[0].spans):
            opens = position == names
        elif is_spaced:
            opens = bool(cells[0]) and drop > tight * 1.3
        else:
            is_fresh = not (starts[0].islower() or starts[0] == "(") or (
                len(starts) > 1 and starts[-1].isalnum() and not starts[-1].islower()
            )
            opens = bool(cells[0]) and is_fresh and (len(starts) > 1 or all(above))
        if opens:
            yield row
        row = [cells[0] or row[0], *cells[1:]] if opens else list(map(joined, row, cells))
    yield row


def _merge_down(rows: list[list[str]], open_above: list[list[int]]) -> None:
    """Where no rule comes between a cell and the one above, they are one. A short one is repeated in each row."""
    for column in range(len(rows[0])):
        starts = [n for n, columns in enumerate(open_above) if column not in columns]
        for start, end in pairwise([*starts, len(rows)]):
            text = reduce(joined, (row[column] for row in rows[start:end]))
            for row in rows[start:end]:
                row[column] = text if row is rows[start] or len(text) <= _LONGEST_REPEATED else ""


def _texts(line: Line, edges: Sequence[float]) -> list[str]:
    cells = [""] * (len(edges) + 1)
    for span in line.spans:
        column = bisect(edges, span.left + 2)
        cells[column] = joined(cells[column], span.text)
    return cells


def _gaps(lines: Sequence[Line]) -> list[float]:
    """Where white space runs down between cells. A few cells may span it."""
    rows = [line for line in lines if len(line.spans) > 1]
    changes = sorted(
        change for line in rows for span in line.spans for change in ((span.left - 2, 1), (span.right + 2, -1))
    )
    spanning, depth, peak, edges = len(rows) // 5, 0, 0, []
    for x, change in changes:
        if change > 0 and depth <= spanning and peak > spanning:
            edges.append(x)
            peak = 0
        depth += change
        peak = max(peak, depth)
    return edges
