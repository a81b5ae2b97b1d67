"""Make a Table of rows whose cells may span several columns or rows."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..errors import SourceError
from .document import Table
from .limits import MAX_COLUMNS, MAX_TABLE_CHARACTERS


class Cell(NamedTuple):
    text: str
    across: int = 1
    down: int = 1


def table_of(rows: Iterable[Sequence[Cell]], header_rows: int, caption: str = "") -> Table:
    """A merged cell is repeated in each place that it covers, so that every row can be read alone."""
    grid: list[list[str]] = []
    hanging: dict[int, tuple[str, int]] = {}
    size = 0
    for number, cells in enumerate(rows):
        row = {column: text for column, (text, until) in hanging.items() if number < until}
        column = 0
        for cell in cells:
            while column in row:
                column += 1
            if column + cell.across > MAX_COLUMNS:
                raise SourceError(f"A table has over {MAX_COLUMNS} columns. Split it.")
            for offset in range(max(cell.across, 1)):
                # A cell that fills its row is a subheading or a note, and once is enough.
                row[column + offset] = cell.text if not offset or len(cells) > 1 else ""
                hanging[column + offset] = row[column + offset], number + cell.down
        grid.append([row.get(column, "") for column in range(max(row, default=-1) + 1)])
        if (size := size + sum(map(len, grid[-1])) + len(grid[-1])) > MAX_TABLE_CHARACTERS:
            raise SourceError(f"A table has over {MAX_TABLE_CHARACTERS:,} characters. Split it.")
    used = sorted({column for row in grid for column, text in enumerate(row) if text})
    even = [tuple(row[column] if column < len(row) else "" for column in used) for row in grid]
    # A title in a row of its own comes before the column names.
    if len(used) > 1 and len(even) > 2 and header_rows and not caption and even[0][0] and not any(even[0][1:]):
        caption, even, header_rows = even[0][0], even[1:], max(header_rows - 1, 1)
    header_rows = header_rows if header_rows < len(even) else 0
    names = tuple(" ".join(filter(None, dict.fromkeys(column))) for column in zip(*even[:header_rows], strict=True))
    return Table(tuple(row for row in even[header_rows:] if any(row)), names if any(names) else (), caption)
