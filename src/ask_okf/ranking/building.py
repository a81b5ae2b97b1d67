"""Build an index: BM25 over terms and pairs of terms, for passages and for whole documents."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from ..text import STOP_WORDS
from .arrays import Array, Arrays, narrowed, packed
from .terms import searchable_words, stems

_K1, _B = 0.9, 0.75
_SCALE = 100
_PAIR_WEIGHT = 0.35
_DOCUMENT_WEIGHT = 0.6
_NAVIGATION_WEIGHT = 0.3


@dataclass(frozen=True, slots=True)
class Searchable:
    """What the index is told of one record. A record that is not evidence has no words."""

    document: int
    """Counted from 0. A document's passages are consecutive and in reading order."""
    text: str = ""
    title: str = ""
    headings: tuple[str, ...] = ()
    number: str = ""
    is_navigation: bool = False

    def words(self) -> list[str]:
        return searchable_words("\n".join((self.title, *self.headings, self.text)))


def build_index(passages: Sequence[Searchable], language: str) -> Arrays:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    stream, lengths = array("I"), []
    for passage in passages:
        found = passage.words()
        stream.extend(map(numbers.__getitem__, found))
        lengths.append(len(found))
    word_stems = [
        "" if word in STOP_WORDS else stem for word, stem in zip(numbers, stems(list(numbers), language), strict=True)
    ]
    # Term 0 is no term: it stands for every stop word, and for the missing half of a key that is not a pair.
    terms = {stem: term for term, stem in enumerate(sorted({"", *word_stems}))}
    word_terms = np.array([terms[stem] for stem in word_stems], np.int64)

    tokens = word_terms[np.asarray(stream, np.int64)]
    units = np.repeat(np.arange(len(passages)), lengths)[tokens > 0]
    tokens = tokens[tokens > 0]
    documents = np.array([passage.document for passage in passages], np.int64)
    weights = np.array([_NAVIGATION_WEIGHT if passage.is_navigation else 1.0 for passage in passages])
    singles, paired = tokens * len(terms), units[1:] == units[:-1]
    sizes = np.bincount(units, minlength=len(passages))
    document_sizes = np.bincount(documents[units], minlength=int(documents.max()) + 1)
    parts = (
        _postings(singles, units, sizes, weights, 0),
        _postings((singles[:-1] + tokens[1:])[paired], units[1:][paired], sizes, weights * _PAIR_WEIGHT, 0),
        _postings(
            singles, documents[units], document_sizes, np.full(len(document_sizes), _DOCUMENT_WEIGHT), len(passages)
        ),
    )
    keys, holders, impacts = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return {
        "words": packed(numbers),
        "word_terms": narrowed(word_terms),
        "word_counts": narrowed(np.bincount(np.asarray(stream, np.int64))),
        "stems": packed(terms),
        "keys": narrowed(distinct),
        "starts": narrowed(np.append(starts, len(keys))),
        "units": narrowed(holders[order]),
        "impacts": narrowed(impacts[order]),
        "documents": narrowed(documents + len(passages)),
    }


def _postings(keys: Array, units: Array, sizes: Array, weights: Array, first: int) -> tuple[Array, Array, Array]:
    """Each distinct (key, unit) in order, with its BM25 weight as a whole number."""
    both, frequency = np.unique(keys * len(sizes) + units, return_counts=True)
    keys, units = np.divmod(both, len(sizes))
    holders = np.unique(keys, return_counts=True)[1]
    rarity = np.repeat(np.log1p((len(sizes) - holders + 0.5) / (holders + 0.5)), holders)
    norm = _K1 * (1 - _B + _B * sizes / max(sizes.mean(), 1))
    weight = rarity * frequency * (_K1 + 1) / (frequency + norm[units]) * weights[units]
    return keys, units + first, np.maximum(1, np.rint(weight * _SCALE)).astype(np.int64)
