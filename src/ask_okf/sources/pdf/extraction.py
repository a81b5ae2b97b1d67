"""Read one page into spans. pdfium is asked for the ends of each word, and the style of three words a span."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator
from ctypes import byref
from itertools import accumulate, groupby, pairwise

import numpy as np
import pypdfium2
import pypdfium2.raw as raw
from numpy.typing import NDArray

from . import calls
from .fonts import Styles
from .graphics import View, read_drawing
from .page import HYPHEN, Box, Page, Span, joined
from .tags import read_heading_tags

_WORD = re.compile(rf"([^\s{HYPHEN}]+{HYPHEN}?)")
_MAYBE_MARKED = re.compile(r"(.*?)(\d{1,3}(?:,\d{1,3})*|[*†‡])([.,;:)\]’”]*)")
_MAYBE_MARK = re.compile(r"[\d*†‡][.,;:)\]’”]*(?!\S)")
_UNIT = re.compile(r"(?:^|[\d/(])(?:[ckmd]?m|ft|s)$")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\uffff\u200b\ufeff]")
_SPELLED_OUT = re.compile(r"[\ufb00-\ufb06\ue000-\uf8ff\xad]")
_SPELLINGS = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ\xad", ("ff", "fi", "fl", "ffi", "ffl", "st", "st", ""), strict=True))
_MOST_RULES = 400
_LONGEST_MARKED = 60

Floats = NDArray[np.float64]


def read_page(page: pypdfium2.PdfPage, number: int, *, tagged: bool) -> Page:
    text_page = page.get_textpage()
    words = _Words(text_page)
    view = View(page.get_bbox(), words.usual_turns())
    drawing = read_drawing(page, view)
    spans = words.spans(view, drawing.down, read_heading_tags(page) if tagged else {}) if words.texts else []
    width, height = view.size
    # Text beyond the edge is a printer's mark, or the other half of a spread that was cropped.
    spans = [span for span in spans if 0 < span.baseline < height + 2 and span.right > 0 and span.left < width]
    _mark_underlined(spans, drawing.across)
    _mark_bullets(spans, drawing.shapes)
    return Page(number, width, height, list(_with_turned_joined(spans)), drawing)


def _with_turned_joined(spans: list[Span]) -> Iterator[Span]:
    """Words that run up or down the page each have a baseline of their own."""
    for (turned, _), alike in groupby(spans, key=lambda span: (span.turned, span.turned and span.style)):
        if not turned:
            yield from alike
            continue
        whole, *rest = alike
        baseline = whole.baseline
        for span in rest:
            if (
                abs(span.left - whole.left) > 4 * span.style.size
                or abs(span.baseline - baseline) > 12 * span.style.size
            ):
                yield whole
                whole = span
            else:
                whole.text = joined(whole.text, span.text)
            baseline = span.baseline
        yield whole


def _mark_bullets(spans: list[Span], shapes: list[Box]) -> None:
    """Browsers draw their bullets."""
    dots = [box for box in shapes[:_MOST_RULES] if box.right - box.left < 7 and box.bottom - box.top < 7]
    for dot in dots if len(dots) < len(spans) else ():
        for span in spans:
            if 2 < span.left - dot.right < 14 and 0 < span.baseline - dot.bottom < 5:
                span.text, span.left = "• " + span.text, dot.left


def _finite(numbers: Floats) -> Floats:
    return np.where(np.abs(numbers) < 1e6, numbers, 0)


def _characters(text_page: pypdfium2.PdfTextPage) -> str:
    """The page's text, with each character at its own index."""
    count = text_page.count_chars()
    buffer = bytearray(4 * count + 2)
    length = raw.FPDFText_GetText(text_page, 0, count, byref(ctypes.c_ushort.from_buffer(buffer))) - 1 if count else 0
    text = buffer[: 2 * max(length, 0)].decode("utf-16-le", "replace")
    if len(text) != count:
        # pdfium leaves some control characters out of the text, though they have an index.
        address = calls.handle(text_page.raw)
        text = "".join(chr(min(calls.character(address, index), 0x10FFFF)) for index in range(count))
    return _UNPRINTABLE.sub(" ", text.replace("\x02", HYPHEN))


class _Words:
    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._page = calls.handle(text_page.raw)
        self._styles = Styles(self._page)
        self._text = _characters(text_page)
        pieces = _WORD.split(self._text)
        self.texts = pieces[1::2]
        self._starts = list(accumulate(map(len, pieces)))[:-1:2]

    def usual_turns(self) -> int:
        sample = self._starts[:: len(self._starts) // 9 + 1]
        angles = [self._styles.at(index)[1] for index in sample]
        square = Counter(round(angle) % 4 for angle in angles if abs(angle - round(angle)) < 0.1)
        return square.most_common(1)[0][0] if square else 0

    def spans(self, view: View, rules: list[Box], tags: dict[int, int]) -> list[Span]:
        left, baseline, right, height = self._places(view)
        gap = left[1:] - right[:-1]
        size = np.minimum(np.maximum(height[1:], height[:-1]), 2 * np.minimum(height[1:], height[:-1]))
        apart = (np.abs(np.diff(baseline)) > 0.5 * size) | (gap > 0.8 * size) | (left[1:] < left[:-1] - 1)
        if rules:
            x, top, _, bottom = np.array(rules[:_MOST_RULES]).T
            beside = (top < baseline[1:, None]) & (baseline[1:, None] < bottom)
            apart |= (beside & (right[:-1, None] - 2 < x) & (x < left[1:, None] + 1)).any(axis=1)
        self._mark_superscripts(view, baseline.tolist(), height.tolist(), apart.tolist())
        # Letter spacing and ligatures leave spaces in the text that take up no room on the page.
        touching = set(np.flatnonzero(~apart & (np.abs(gap) < 0.04 * size)).tolist())
        lefts, baselines, rights = left.tolist(), baseline.tolist(), right.tolist()
        spans: list[Span] = []
        for start, end in pairwise([0, *(np.flatnonzero(apart) + 1).tolist(), len(self.texts)]):
            # The first word may be a number or a bullet in a type of its own.
            lead = start + (end - start > 1 and not self.texts[start].isalpha())
            middle = (lead + end) // 2
            style, angle = self._styles.at(self._starts[lead])
            span = Span("", lefts[start], rights[end - 1], baselines[middle], style)
            span.text = self._joined(start, end, set() if style.scanned else touching)
            span.turned = abs((angle - view.turns + 2) % 4 - 2) > 0.1
            if (
                span.turned
                and spans
                and spans[-1].turned
                and abs(spans[-1].left - span.left) < 1
                and self._is_split_word(start)
            ):
                spans[-1].text += span.text
                continue
            if end - lead > 1:
                self._compare_styles(span, middle, end - 1)
            if tags:
                span.tag = tags.get(calls.content_id(calls.character_object(self._page, self._starts[lead])), 0)
            spans += [span] * bool(span.text)
        return spans

    def _is_split_word(self, word: int) -> bool:
        """pdfium makes up spaces inside words that run up the page."""
        between = range(self._starts[word - 1] + len(self.texts[word - 1]), self._starts[word])
        is_fragment = self.texts[word].islower() and min(map(len, self.texts[word - 1 : word + 1])) < 4
        return is_fragment and all(calls.is_generated(self._page, index) == 1 for index in between)

    def _places(self, view: View) -> tuple[Floats, Floats, Floats, Floats]:
        """Each word's left edge, baseline, right edge and height."""
        origin, box = (ctypes.c_double * 2)(), (ctypes.c_float * 4)()
        page, origin_y, origins, boxes = self._page, byref(origin, 8), bytearray(), bytearray()
        read_origin, read_box = calls.character_origin, calls.character_box
        for start, text in zip(self._starts, self.texts, strict=True):
            read_origin(page, start, origin, origin_y)
            read_box(page, start + len(text) - 1, box)
            origins += origin
            boxes += box
        left, baseline = view.point(*_finite(np.frombuffer(origins)).reshape(-1, 2).T)
        corners = _finite(np.frombuffer(boxes, np.float32).astype(np.float64)).reshape(-1, 4).T
        (x0, y0), (x1, y1) = view.point(corners[0], corners[1]), view.point(corners[2], corners[3])
        return left, baseline, np.maximum(x0, x1), np.abs(y1 - y0)

    def _compare_styles(self, span: Span, middle: int, last: int) -> None:
        first, second = span.style, self._styles.at(self._starts[middle])[0]
        third = second if self.texts[last][0] == "[" else self._styles.at(self._starts[last])[0]
        if first is second is third or first.scanned:
            return
        span.style = second if second == third else first
        # Small capitals are often made by changing the size alone.
        span.uniform = first[1:] == second[1:] == third[1:]
        if span.uniform and span.text.isupper():
            span.style = max(first, second, third)

    def _joined(self, start: int, end: int, touching: set[int]) -> str:
        text = " ".join(self.texts[start:end])
        if touching and not touching.isdisjoint(range(start, end - 1)):
            text = "".join(self.texts[word] + " " * (word not in touching) for word in range(start, end)).strip()
        if text.isascii():
            return text
        # Symbol fonts put their bullets in the private use area.
        text = text[:-1] + HYPHEN if text.endswith("\xad") else text
        return _SPELLED_OUT.sub(lambda found: _SPELLINGS.get(found[0], "•"), text)

    def _mark_superscripts(self, view: View, baselines: list[float], heights: list[float], apart: list[bool]) -> None:
        """Write a raised note mark as `[1]`, so that it is not read as part of a word or a figure."""
        ends = {found.end() for found in _MAYBE_MARK.finditer(self._text)}
        for word in np.searchsorted(self._starts, sorted(ends)).tolist():
            word -= 1
            text = self.texts[word]
            if len(text) > _LONGEST_MARKED or not (parts := _MAYBE_MARKED.fullmatch(text)):
                continue
            before, after = word > 0 and not apart[word - 1], word < len(apart) and not apart[word]
            # A word that is all mark can be seen to be raised only against its neighbour.
            level = max(baselines[word - before : word + 1 + after])
            rise = 0.15 * max(heights[word - before : word + 1 + after])
            start = end = parts.end(2)
            while start > parts.start(2) and level - self._baseline(view, self._starts[word] + start - 1) > rise:
                start -= 1
            if start == end or self._styles.at(self._starts[word])[0].scanned:
                continue
            mark = text[start:end]
            is_power = mark in ("2", "3") and _UNIT.search(text[:start] or self.texts[word - before])
            self.texts[word] = text[:start] + ("²³"[int(mark) - 2] if is_power else f"[{mark}]") + text[end:]

    def _baseline(self, view: View, index: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        calls.character_origin(self._page, index, byref(x), byref(y))
        return view.point(x.value, y.value)[1]


def _mark_underlined(spans: list[Span], rules: list[Box]) -> None:
    by_height: dict[int, list[Box]] = {}
    for rule in rules[:_MOST_RULES]:
        for height in range(round(rule.top) - 3, round(rule.top) + 2):
            by_height.setdefault(height, []).append(rule)
    for span in spans if rules else ():
        for rule in by_height.get(round(span.baseline), ()):
            if abs(rule.left - span.left) < 4 and abs(rule.right - span.right) < 6:
                span.style = span.style._replace(underlined=True)
