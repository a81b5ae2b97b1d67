"""A Word paragraph as it is displayed, with its tracked changes accepted."""

from collections.abc import Iterator
from dataclasses import dataclass

from lxml.etree import _Element as Element

from ..headings import Look
from .archive import Archive, W, whole
from .lists import Lists
from .styles import Format, Styles, is_on

_UNSEEN = frozenset((W + "del", W + "moveFrom", W + "pPr", W + "sdtPr"))
_CHARACTERS = {W + "tab": " ", W + "ptab": " ", W + "br": " ", W + "cr": " ", W + "noBreakHyphen": "-"}
_NOTES = {W + "footnoteReference": "footnotes", W + "endnoteReference": "endnotes"}
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


@dataclass(frozen=True, slots=True)
class Displayed:
    text: str
    """With its automatic number."""
    look: Look
    """Bold, italic and so on only if all its words are."""
    format: Format
    notes: tuple[str, ...]
    indent: int


class Paragraphs:
    """Reads paragraphs in document order, since each counts towards the next one's number."""

    def __init__(self, archive: Archive) -> None:
        self._styles = Styles(archive.part("styles"))
        self._lists = Lists(archive.part("numbering"), self._styles)
        self._notes = {(kind, note.get(W + "id")): note for kind in _NOTES.values() for note in archive.part(kind)}
        self.called: dict[str, Element] = {}
        """The notes that have been referred to, by their marks."""
        self._carried: list[Element] = []

    def read(self, paragraph: Element) -> Displayed | None:
        """None if it shows nothing."""
        runs = [*self._carried, *_runs(paragraph)]
        mark = paragraph.find(f"{W}pPr/{W}rPr")
        # Where a paragraph's end was deleted, what is left of it joins the next, and it has no number.
        self._carried = runs if mark is not None and any(each.tag in _UNSEEN for each in mark) else []
        if self._carried is runs:
            return None
        formatting = self._styles.of_paragraph(paragraph)
        label = self._lists.next_label(formatting)
        notes: list[str] = []
        pieces: list[str] = []
        formats: list[Format] = []
        for run in runs:
            own = self._styles.of_run(run, formatting)
            if is_on(own, "vanish"):
                continue
            text = "".join(self._piece(child, notes) for child in run)
            if own.get("vertAlign") == "superscript" and text.isdecimal():
                text = "²³"[int(text) - 2] if text in ("2", "3") and "".join(pieces[-1:])[-1:] == "m" else f"[{text}]"
            pieces.append(text)
            formats += [own] * any(map(str.isalpha, text))
        text = " ".join("".join(pieces).replace("\xad", "").split())
        # A cell may hold nothing but the number of its row.
        if not text and not (any(map(str.isalnum, label)) and _is_whole_cell(paragraph)):
            return None
        formats = formats or [formatting]
        look = Look(
            size=min(whole(each.get("sz"), 20) for each in formats) / 2,
            capitals=text.isupper() or all(is_on(each, "caps") for each in formats),
            bold=all(is_on(each, "b") for each in formats),
            underlined=all(is_on(each, "u") for each in formats),
            centred=formatting.get("jc") == "center",
            italic=all(is_on(each, "i") for each in formats),
        )
        indent = whole(formatting.get("left"), self._lists.indent(formatting))
        return Displayed(f"{label} {text}".strip(), look, formatting, tuple(notes), indent)

    def _piece(self, child: Element, notes: list[str]) -> str:
        if child.tag in (W + "t", _MATH_TEXT):
            return child.text or ""
        note = self._notes.pop((_NOTES.get(child.tag, ""), child.get(W + "id")), None)
        if note is None:
            return _CHARACTERS.get(child.tag, "")
        notes.append(mark := str(len(self.called) + 1))
        self.called[mark] = note
        return f"[{mark}]"


def _is_whole_cell(paragraph: Element) -> bool:
    cell = paragraph.getparent()
    return cell is not None and cell.tag == W + "tc" and paragraph.getnext() is None and cell.find(W + "p") is paragraph


def _runs(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag.endswith("}r"):
            yield child
        elif child.tag not in _UNSEEN and child.tag != _FALLBACK:
            yield from _runs(child)


def text_boxes(element: Element) -> Iterator[Element]:
    """Word stores each box twice, once for older programs."""
    for box in element.iter(W + "txbxContent"):
        holders = list(box.iterancestors(_FALLBACK, W + "del", W + "p"))
        if holders[:1] == [element]:
            yield box
