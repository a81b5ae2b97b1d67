"""Find the sentences of a package that a sentence of prose rewords."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable

from rapidfuzz import fuzz

from .comparison import Source
from .figures import figures
from .outline import Line
from .wording import VAGUE, Wording, key_of, keys_like, terms

_LEAST_SHARE = 0.5
_LEAST_TERMS = 2
_CONTEXT = 0.7
"""What a term is worth in a sentence's stems or headings, beside one in the sentence itself."""
_CITED = 1.5
_LEADING = 0.2
"""An assistant reads the first passages, and may never see the last."""


def _keys(text: str) -> set[str]:
    return {
        *(key_of(term) for term in terms(text) if term not in VAGUE),
        *(str(each.number) for each in figures(text) if each.is_firm and each.number),
    }


class Matcher:
    def __init__(self, sources: Iterable[Source]) -> None:
        self._lines: list[tuple[Source, Line, set[str], set[str]]] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._ranks: dict[Source, int] = {}
        for source in sources:
            self._ranks[source] = len(self._ranks)
            label = _keys(source.record.label)
            own = {line: _keys(line.text) for line in source.lines}
            columns: set[str] = set()
            for line, keys in own.items():
                for key in keys:
                    self._holders[key].append(len(self._lines))
                columns = keys if line.is_row and not columns else columns if line.is_row else set()
                self._lines.append((source, line, keys, label.union(columns, *(own[stem] for stem in line.stems))))

    def _weight(self, key: str) -> float:
        """A word that the evidence never uses may be a synonym, so it counts as a fairly rare one, not the rarest."""
        return math.log(1 + len(self._lines) / (len(self._holders.get(key, ())) or 1 + len(self._lines) / 8))

    def match(self, sentence: Wording, cited: Collection[Source]) -> tuple[Source, list[Line]] | None:
        """The likest sentence, and the others of its passage that this one also takes in."""
        wanted = [
            (key, keys_like(key), 0.5 if key[0].isdigit() else self._weight(key))
            for key in sorted(_keys(sentence.text))
        ]
        # A wrong figure must not hide the sentence that has the right one.
        total = sum(weight for key, _, weight in wanted if not key[0].isdigit()) or 1
        best, best_score = None, 0.0
        for number in sorted({n for _, alike, _ in wanted for key in alike for n in self._holders.get(key, ())}):
            source, line, own, context = self._lines[number]
            inside = [weight * (1 if key in own else 0.8) for key, alike, weight in wanted if alike & own]
            around = [weight for _, alike, weight in wanted if alike & context and not alike & own]
            favour = _CITED if source in cited else 1
            if (
                len(inside) < (1 if line.is_row or line.stem else min(_LEAST_TERMS, len(own)))
                or len(inside + around) < _LEAST_TERMS
            ):
                continue
            if not any(key in own for key, _, _ in wanted):
                continue  # synonyms alone are too loose
            share = (sum(inside) + _CONTEXT * sum(around)) / total
            covered = min(1, len(inside) / len(own))
            # Of two sentences with the same words, the one whose phrasing was copied.
            copied = fuzz.partial_ratio(sentence.text, line.text) / 100 if share >= 0.3 else 0
            score = favour * (share + 0.1 * covered + 0.4 * copied + _LEADING / (1 + self._ranks[source] / 5))
            if favour * max(share, (3 * share + covered) / 4) >= _LEAST_SHARE and score > best_score:
                best, best_score = (source, line), score
        if best is None:
            return None
        source, likest = best
        known = set(terms(likest.text))
        return source, [
            line
            for line in source.lines
            if line is likest
            or (sentence.share(line.text) >= 0.7 and any(map(sentence.has, set(terms(line.text)) - known)))
        ]
