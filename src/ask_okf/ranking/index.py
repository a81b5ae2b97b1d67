"""Query an index. Every sum is of whole numbers, so every machine gets the same scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..text import STOP_WORDS, words
from .arrays import Array, Arrays, unpacked
from .terms import stems


@dataclass(frozen=True, slots=True)
class Query:
    words: tuple[str, ...]
    """Distinct, in the question's order, without stop words."""
    absent: tuple[str, ...]
    """Those that occur nowhere in the corpus, in any form."""
    postings: dict[str, slice]
    """Where the postings of each word's term lie."""
    pairs: list[slice]


class Index:
    def __init__(self, arrays: Arrays, language: str) -> None:
        self._language = language
        self._stem_terms = {stem: term for term, stem in enumerate(unpacked(arrays["stems"]))}
        self._term_count = len(unpacked(arrays["stems"]))
        self._word_terms = dict(zip(unpacked(arrays["words"]), arrays["word_terms"].tolist(), strict=True))
        self._keys, self._starts = arrays["keys"], arrays["starts"]
        self._units, self._impacts = arrays["units"], arrays["impacts"]
        self._documents = arrays["documents"].astype(np.intp)

    def query(self, question: str) -> Query:
        asked = [word for word in words(question) if word not in STOP_WORDS]
        terms = {word: self._term(word) for word in asked}
        known = {term: word for word, term in reversed(terms.items()) if term}
        pairs = {a * self._term_count + b for a, b in pairwise(map(terms.__getitem__, asked)) if a and b}
        spans = self._spans([*(term * self._term_count for term in known), *pairs])
        return Query(
            words=tuple(terms),
            absent=tuple(word for word, term in terms.items() if not term),
            postings=dict(sorted(zip(known.values(), spans, strict=False))),
            pairs=spans[len(known) :],
        )

    def _term(self, word: str) -> int:
        return self._word_terms.get(word) or self._stem_terms.get(stems([word], self._language)[0], 0)

    def _spans(self, keys: list[int]) -> list[slice]:
        top = int(self._keys[-1]) if len(self._keys) else 0
        wanted = np.array([key if key <= top else 0 for key in keys], self._keys.dtype)
        starts = self._starts[self._keys.searchsorted(wanted)].tolist()
        return list(map(slice, starts, self._starts[self._keys.searchsorted(wanted, "right")].tolist()))

    def scores(self, query: Query) -> Array:
        """A whole number for each record: zero unless it holds a word of the query."""
        spans = [slice(0, 0), *query.postings.values(), *query.pairs]
        totals = np.bincount(
            np.concatenate([self._units[span] for span in spans], dtype=np.intp),
            np.concatenate([self._impacts[span] for span in spans], dtype=np.float64),
            self._documents[-1] + 1,
        ).astype(np.float64, copy=False)
        own = totals[: len(self._documents)]
        scores: Array = own + totals[self._documents] * (own > 0)
        return scores

    def matched(self, query: Query, ordinals: Sequence[int]) -> list[tuple[str, ...]]:
        """For each record, the words of the query that it holds."""
        wanted = np.array(ordinals, self._units.dtype)
        found: list[list[str]] = [[] for _ in ordinals]
        for word, span in query.postings.items():
            if len(units := self._units[span]):
                for position in (units.take(units.searchsorted(wanted), mode="clip") == wanted).nonzero()[0].tolist():
                    found[position].append(word)
        return list(map(tuple, found))
