"""What is on a page. Positions are in points from its top left corner, once its text is turned upright."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

HYPHEN = "\ufffe"
"""What pdfium puts in place of a hyphen that ends a line."""


class Style(NamedTuple):
    size: float
    face: str = ""
    bold: bool = False
    italic: bool = False
    colour: tuple[int, int, int] = (0, 0, 0)
    underlined: bool = False
    fixed_pitch: bool = False
    scanned: bool = False
    """Whether this is the invisible text that OCR lays over a picture. Its type says nothing of the printed type."""

    def outweighs(self, other: "Style") -> bool:
        return self.size > other.size * 1.05 or self.bold > other.bold


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True, eq=False)
class Span:
    """Words on one baseline with no wide gap among them."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    uniform: bool = True
    """Whether its words, apart from a leading number, all seem to have that style."""
    tag: int = 0
    """The level of the heading tag that holds it, counted from 1."""
    turned: bool = False

    def within(self, box: Box) -> bool:
        return box.top < self.baseline - 1 < box.bottom and box.left - 3 < self.left and self.right < box.right + 6


@dataclass(slots=True)
class Drawing:
    """A page's graphics, by their bounds."""

    across: list[Box] = field(default_factory=list)
    """Horizontal rules."""
    down: list[Box] = field(default_factory=list)
    shapes: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)


@dataclass(slots=True)
class Page:
    number: int
    width: float = 0
    height: float = 0
    spans: list[Span] = field(default_factory=list)
    """In stored order."""
    drawing: Drawing = field(default_factory=Drawing)
    label: str = ""
    unread: bool = False
    """Whether it is damaged."""

    def is_unread(self) -> bool:
        """Whether it shows something that has no text: a scan, or letters that were turned into outlines."""
        text = "".join(span.text for span in self.spans)
        covered = sum((box.right - box.left) * (box.bottom - box.top) for box in self.drawing.pictures)
        is_scan = covered > self.width * self.height * (0.7 if text else 0.1)
        return self.unread or (len(text) < 40 and (is_scan or (not text and len(self.drawing.shapes) > 50)))


@dataclass(slots=True, eq=False)
class Line:
    """The spans that share a baseline within one column."""

    spans: list[Span]
    text: str
    left: float
    right: float
    baseline: float
    style: Style
    uniform: bool
    page: int
    column: Box = Box(0, 0, 0, 0)  # noqa: RUF009
    boxed: bool = False
    """Whether it is in a panel that is set apart from the text."""


def lines_of(spans: Iterable[Span], page: int) -> list[Line]:
    rows: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: span.baseline):
        first = rows[-1][0] if rows else None
        if first and span.baseline - first.baseline < 0.5 * min(max(span.style.size, first.style.size), 14):
            rows[-1].append(span)
        else:
            rows.append([span])
    return [_line(row, page) for row in rows]


def _line(spans: list[Span], page: int) -> Line:
    main = spans[0]
    if len(spans) == 1:
        return Line(spans, main.text, main.left, main.right, main.baseline, main.style, main.uniform, page)
    spans.sort(key=lambda span: span.left)
    main = max(spans, key=lambda span: len(span.text))
    uniform = main.uniform and all(span.uniform and span.style == main.style for span in spans[1:])
    text = " ".join(span.text for span in spans)
    return Line(spans, text, spans[0].left, spans[-1].right, main.baseline, main.style, uniform, page)


def joined(before: str, after: str) -> str:
    return before + after if not before or not after or before.endswith(HYPHEN) else f"{before} {after}"


def bounds(spans: Sequence[Span] | Sequence[Line]) -> Box:
    return Box(
        min(span.left for span in spans),
        min(span.baseline - span.style.size for span in spans),
        max(span.right for span in spans),
        max(span.baseline for span in spans),
    )


def usual_style(spans: Iterable[Span] | Iterable[Line]) -> Style:
    """The style of the running text. Long lines count for most, so that tables in small type do not decide it."""
    weights: Counter[Style] = Counter()
    for span in spans:
        weights[span.style] += min(len(span.text), 60) ** 2
    return weights.most_common(1)[0][0] if weights else Style(10)
