"""Find tables, by their rules or by how their text lines up, and read them into rows."""

from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from ..document import Table
from ..grids import Cell, table_of
from ..numbering import caption_number, is_label
from .page import Box, Drawing, Line, Span, Style, joined, lines_of

_MOST_RULES = 3_000
_TALLEST_OPEN_ROW = 260
"""In points. Without a vertical rule, anything taller lies between a header's rule and a footer's."""


def ruled_tables(
    spans: list[Span], drawing: Drawing, page: int, body: Style
) -> Iterator[tuple[Box, list[Span], Table]]:
    shaded = [box for box in drawing.shapes[:_MOST_RULES] if box.right - box.left > 20 and box.bottom - box.top > 8]
    drawn = _long_rules(drawing.across[:_MOST_RULES])
    edges = _long_rules([Box(box.left, y, box.right, y) for box in shaded for y in (box.top, box.bottom)])
    left = sorted(spans, key=lambda span: span.baseline)
    for rules in (drawn, sorted([*drawn, *edges], key=lambda rule: rule.top))[: 1 + bool(edges)]:
        for stack in _stacks(rules):
            for box in list(_extents(stack, left, drawing.down[:_MOST_RULES], body)):
                inside = [span for span in left if span.within(box)]
                across = [rule for rule in rules if box.top < rule.top < box.bottom and _overlap(rule, box) > 0]
                table = _read(lines_of(inside, page), across, _dividers(drawing.down[:_MOST_RULES], box))
                if table:
                    left = [span for span in left if not span.within(box)]
                    yield box, inside, table


def _overlap(one: Box, two: Box) -> float:
    return min(one.right, two.right) - max(one.left, two.left)


def _long_rules(pieces: Sequence[Box]) -> list[Box]:
    """Rules from top to bottom. Each cell may draw its own piece of one."""
    rows: list[list[Box]] = []
    for piece in sorted(pieces, key=lambda piece: piece.top):
        if rows and piece.top - rows[-1][0].top < 2:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    rules: list[Box] = []
    for row in rows:
        start = len(rules)
        for piece in sorted(row):
            if len(rules) > start and piece.left < rules[-1].right + 4:
                rules[-1] = Box(rules[-1].left, row[0].top, max(piece.right, rules[-1].right), row[0].top)
            else:
                rules.append(piece)
    return [rule for rule in rules if rule.right - rule.left > 40]


def _stacks(rules: list[Box]) -> list[list[Box]]:
    """Rules that start and end together, widest first."""
    stacks: list[list[Box]] = []
    for rule in rules[:300]:
        alike = (s for s in stacks if abs(s[0].left - rule.left) < 7 and abs(s[0].right - rule.right) < 7)
        if stack := next(alike, None):
            stack.append(rule)
        else:
            stacks.append([rule])
    return sorted((stack for stack in stacks if len(stack) > 1), key=lambda stack: stack[0].left - stack[0].right)


def _dividers(down: list[Box], box: Box) -> list[Box]:
    return [
        rule
        for rule in down
        if box.left + 6 < rule.left < box.right - 6 and min(rule.bottom, box.bottom) - max(rule.top, box.top) > 5
    ]


def _extents(stack: list[Box], spans: list[Span], down: list[Box], body: Style) -> Iterator[Box]:
    """Runs of bands between rules that hold cells. `spans` are in order of height."""
    heights = [span.baseline - 1 for span in spans]
    table: Box | None = None
    for upper, lower in pairwise(stack):
        band = Box(upper.left, upper.top, upper.right, lower.top)
        level = spans[bisect(heights, band.top) : bisect_left(heights, band.bottom)]
        inside = [span for span in level if span.within(band)]
        cut = any(span.left < x - 8 < x + 8 < span.right for span in level for x in (band.left, band.right))
        lines = lines_of(inside, 0)
        middle = (band.top + band.bottom) / 2
        walls = [r for r in down if r.top < middle < r.bottom and band.left - 4 < r.left < band.right + 4]
        is_caption = bool(lines and caption_number(lines[0].text))
        is_open_row = (
            band.bottom - band.top < _TALLEST_OPEN_ROW or sum(s.style == body for s in inside) < len(inside) / 2
        )
        has_cells = sum(len(cells_of(line)) > 1 for line in lines) >= max(len(lines) / 4, 1)
        if not cut and not is_caption and (_dividers(walls, band) or (is_open_row and has_cells)):
            table = band._replace(top=table.top) if table else band
        elif table and (cut or is_caption or not (walls or (len(lines) < 2 and band.bottom - band.top < 26))):
            yield table
            table = None
    if table:
        yield table


def cells_of(line: Line) -> list[Span]:
    """The spans that start a cell: those after a gap too wide for justified text, or for a number's indent."""
    spans = line.spans
    if len(spans) == 1:
        return spans
    cells = [spans[0], *(two for one, two in pairwise(spans) if two.left - one.right > 1.3 * line.style.size)]
    return cells[1:] if len(cells) > 1 and cells[1] is spans[1] and is_label(spans[0].text) else cells


def aligned_table(lines: Sequence[Line], start: int) -> tuple[int, Table] | None:
    """The table without rules that starts at this line, if any, and where it ends."""
    first = cells_of(lines[start])
    if len(first) < 2 or lines[start].text.endswith("."):
        return None
    end, rows = start + 1, 1
    for position in range(start + 1, len(lines)):
        line, cells = lines[position], cells_of(lines[position])
        if line.baseline - lines[position - 1].baseline > 3 * line.style.size:
            break
        if len(cells) > 1 and not any(span.left < first[0].right and span.right > first[1].left for span in line.spans):
            end, rows = position + 1, rows + 1
        elif line.left > first[0].right and end == position:
            end += 1
        elif line.right > first[1].left or position - end > 1:
            break
    table = _read(lines[start:end], [], []) if rows > 2 else None
    return (end, table) if table else None


def _read(lines: Sequence[Line], across: list[Box], down: list[Box]) -> Table | None:
    """None unless the text falls into two columns or more."""
    walls = sorted({round(rule.left) for rule in down})
    edges = [x for before, x in pairwise([-9, *walls]) if x - before > 6] or _gaps(lines)
    if not edges or not lines:
        return None
    heights = sorted({rule.top for rule in across})
    bands: defaultdict[int, list[Line]] = defaultdict(list)
    for line in lines:
        bands[bisect(heights, line.baseline - 1)].append(line)
    # With a rule under the column names alone, the rows have to be told apart by their text.
    is_fully_ruled = len(bands) > 3 or (bool(down) and len(bands) > 1 and len(lines) < 5 * len(bands))
    rows: list[list[str]] = []
    previous: list[str] = []
    for number, band in enumerate(bands.values()):
        texts = [_texts(line, edges) for line in band]
        is_whole = (is_fully_ruled or (number == 0 and len(bands) > 1)) and not _is_stacked(texts)
        for position, cells in enumerate(texts):
            filled = [text for text in cells if text]
            opens = cells[0] and not cells[0][0].islower() and (len(filled) > 1 or all(previous))
            if not position or (opens and not is_whole):
                rows.append(cells)
            else:
                rows[-1] = [joined(above, below) for above, below in zip(rows[-1], cells, strict=True)]
            previous = cells
    table = table_of([[Cell(text) for text in row] for row in rows], 1)
    if len(table.columns or next(iter(table.rows), ())) < 2 and not (down and len(rows) > 1):
        return None
    return replace(table, first=lines[0].page, last=lines[0].page)


def _is_stacked(texts: list[list[str]]) -> bool:
    """Whether several rows of figures share the space between two rules."""
    return len(texts) > 1 and all(row[0] and row[-1].lstrip("£$€")[:1].isdigit() and len(row[-1]) < 12 for row in texts)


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
