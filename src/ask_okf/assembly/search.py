"""Rank a corpus's passages for a question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..corpus.format import Note
from ..corpus.reading import Corpus
from ..ranking.arrays import Array
from ..ranking.index import Query
from ..text import listed, words
from .editions import Editions
from .engine import Engine


@dataclass(frozen=True, slots=True)
class Ranking:
    query: Query
    scores: Array
    """A whole number for every ordinal."""
    best: dict[int, int]
    """The leading ordinals with their scores, best first."""


class Ranker:
    def __init__(self, corpus: Corpus, engine: Engine) -> None:
        self._corpus, self._engine, self._editions = corpus, engine, Editions(corpus)

    def search(self, question: str, limit: int) -> Ranking:
        """The `limit` best passages. Ties go to the lower ID."""
        query = self._corpus.index.query(question)
        scores = self._corpus.index.scores(query)
        self._editions.favour(question, scores, self._engine.other_edition_percent)
        cut = max(1, np.partition(scores, -limit)[-limit]) if limit < len(scores) else 1
        leaders = (scores >= cut).nonzero()[0]
        leaders = leaders[np.lexsort((self._corpus.id_order[leaders], -scores[leaders]))[:limit]]
        return Ranking(query, scores, dict(zip(leaders.tolist(), map(int, scores[leaders].tolist()), strict=True)))

    def candidates(self, question: str, limit: int) -> Ranking:
        """The passages worth a place in a package, in the order in which they should be offered one."""
        ranking = self.search(question, limit)
        floor = max(ranking.best.values(), default=0) * self._engine.floor_percent // 100
        return Ranking(ranking.query, ranking.scores, {n: score for n, score in ranking.best.items() if score >= floor})

    def notes(self, ranking: Ranking, declared_words: frozenset[str]) -> Iterator[Note]:
        """What the question asks about that the corpus never mentions."""
        if absent := [f'"{word[:40]}"' for word in ranking.query.absent if word not in declared_words]:
            yield Note("terms_not_in_corpus", f"No passage has: {listed(absent, 12)}.")

    def may_show(self, note: str, question: str) -> bool:
        """Whether every word that a note quotes is the question's own, or is still in the corpus."""
        quoted = set(words(" ".join(re.findall('"(.*?)"', note)))) - {word[:40] for word in words(question)}
        return not self._corpus.index.query(" ".join(quoted)).absent
