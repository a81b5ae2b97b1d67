"""The numbers and bullets that Word displays, which a file stores only as counting rules (ECMA-376, 17.9)."""

import re
from typing import NamedTuple

from lxml.etree import _Element as Element

from ..numbering import counter_label
from .archive import W, value, whole
from .styles import Format, Styles


class Lists:
    def __init__(self, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._abstract = {each.get(W + "abstractNumId"): each for each in part.iterchildren(W + "abstractNum")}
        self._lists = {each.get(W + "numId", ""): each for each in part.iterchildren(W + "num")}
        self._rules: dict[str, _Rules] = {}
        self._counts: dict[str, dict[int, int]] = {}

    def next_label(self, paragraph: Format) -> str:
        """Count a paragraph, and give its label. Call it once for each, in order."""
        list_id = paragraph.get("numId", "0")
        if list_id not in self._lists:
            return ""
        rules = self._rules.get(list_id) or self._rules.setdefault(list_id, self._read(list_id))
        styled = (n for n, level in rules.levels.items() if value(level, "pStyle", "?") == paragraph.get("pStyle"))
        depth = whole(paragraph.get("ilvl"), next(styled, 0))
        level = rules.levels.get(depth)
        if level is None:
            return ""
        # Lists that share a definition share its counters, until one of them says to start again.
        counts = self._counts.setdefault(rules.counters, {})
        for outer in range(depth):
            counts.setdefault(outer, rules.start(outer))
        restart = rules.restarts.pop(depth, None)
        counts[depth] = restart if restart is not None else counts.get(depth, rules.start(depth) - 1) + 1
        for inner in [n for n in counts if n > depth]:
            if depth < whole(value(rules.levels.get(inner), "lvlRestart"), inner):
                del counts[inner]
        if value(level, "numFmt") == "bullet":
            return "•"

        def shown(found: re.Match[str]) -> str:
            place = int(found[1]) - 1
            form = "decimal" if level.find(W + "isLgl") is not None else value(rules.levels.get(place), "numFmt")
            return counter_label(counts.get(place, rules.start(place)), form)

        return re.sub(r"%([1-9])", shown, value(level, "lvlText")[:100]).strip()

    def indent(self, paragraph: Format) -> int:
        """How far in a numbered paragraph is set, in twentieths of a point."""
        rules = self._rules.get(paragraph.get("numId", ""))
        level = rules.levels.get(whole(paragraph.get("ilvl"))) if rules else None
        own = None if level is None else level.find(f"{W}pPr/{W}ind")
        return 0 if own is None else whole(own.get(W + "left") or own.get(W + "start"))

    def _read(self, list_id: str) -> "_Rules":
        instance = self._lists[list_id]
        counters = value(instance, "abstractNumId")
        if linked := value(self._abstract.get(counters), "numStyleLink"):
            counters = value(self._lists.get(self._styles.named(linked).get("numId", "")), "abstractNumId", counters)
        owners = [each for each in (self._abstract.get(counters), instance) if each is not None]
        levels = {whole(level.get(W + "ilvl")): level for owner in owners for level in owner.iter(W + "lvl")}
        restarts = {
            whole(override.get(W + "ilvl")): whole(start)
            for override in instance.iterchildren(W + "lvlOverride")
            if (start := value(override, "startOverride"))
        }
        return _Rules(counters, {depth: level for depth, level in levels.items() if depth < 9}, restarts)


class _Rules(NamedTuple):
    counters: str
    levels: dict[int, Element]
    restarts: dict[int, int]
    """Each applies to the first paragraph at its level."""

    def start(self, depth: int) -> int:
        return whole(value(self.levels.get(depth), "start"))
