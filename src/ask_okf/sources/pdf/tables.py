"""Find tables, by their rules or by how their text lines up."""

from bisect import bisect, bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..document import Table
from ..numbering import caption_number, is_label
from .cells import FIGURE, read_cells
from .page import Box, Drawing, Line, Span, Style, lines_of

_MOST_RULES = 3_000
_TALLEST_OPEN_ROW = 260
"""In points. Without a vertical rule, anything taller lies between a header's rule and a footer's."""


def ruled_tables(spans: list[Span], drawing: Drawing, page: int, body: Style) -> Iterator[tuple[list[Span], Table]]:
    shaded = [box for box in drawing.shapes[:_MOST_RULES] if box.right - box.left > 20 and box.bottom - box.top > 8]
    drawn = _long_rules(drawing.across[:_MOST_RULES])
    edges = _long_rules([Box(box.left, y, box.right, y) for box in shaded for y in (box.top, box.bottom)])
    left = sorted(spans, key=lambda span: span.baseline)
    for rules in (drawn, sorted([*drawn, *edges], key=lambda rule: rule.top))[: 1 + bool(edges)]:
        for stack in _stacks(rules):
            for box in list(_extents(stack, left, drawing.down[:_MOST_RULES], body)):
                inside = [span for span in left if span.within(box)]
                walls = _dividers(drawing.down[:_MOST_RULES], box)
                ends = {box.left, box.right, *(wall.left for wall in walls)}
                across = [rule for rule in rules if box.top < rule.top < box.bottom and _divides(rule, ends)]
                table = read_cells(lines_of(inside, page), across, walls)
                if table:
                    left = [span for span in left if not span.within(box)]
                    yield inside, table


def _divides(rule: Box, ends: set[float]) -> bool:
    """Whether it runs from wall to wall, as a line under some words does not."""
    return all(any(abs(x - end) < 4 for end in ends) for x in (rule.left, rule.right))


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
        lines, height = lines_of(inside, 0), band.bottom - band.top
        middle = (band.top + band.bottom) / 2
        walls = [r for r in down if r.top < middle < r.bottom and band.left - 4 < r.left < band.right + 4]
        is_caption = bool(lines and caption_number(lines[0].text))
        is_open_row = height < _TALLEST_OPEN_ROW or sum(s.style == body for s in inside) < len(inside) / 2
        is_small = 0 < len(lines) < 9 and all(line.style.size < body.size for line in lines) and height < 120
        has_cells = sum(len(cells_of(line)) > 1 for line in lines) >= max(len(lines) / 4, 1)
        if not cut and not is_caption and (_dividers(walls, band) or (is_open_row and has_cells)):
            table = band._replace(top=table.top) if table else band
        elif table and (cut or is_caption or not (walls or is_small or (len(lines) < 2 and height < 26))):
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
    is_item = len(cells) > 1 and cells[1] is spans[1] and is_label(spans[0].text) and not FIGURE.match(spans[1].text)
    return cells[1:] if is_item and spans[1].left - spans[0].left < 6 * line.style.size else cells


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
    table = read_cells(lines[start:end], [], []) if rows > 2 else None
    return (end, table) if table else None
