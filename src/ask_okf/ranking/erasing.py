"""Take records out of an index, leaving no word of theirs and changing no other record's score."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from .arrays import Arrays, narrowed, packed, unpacked
from .building import Searchable


def without(arrays: Arrays, passages: Mapping[int, Searchable]) -> Arrays:
    """The index less these records, by ordinal. They must make up whole documents."""
    ordinals = np.array(list(passages), np.int64)
    kept = ~np.isin(arrays["units"], np.concatenate([ordinals, arrays["documents"][ordinals]]))
    starts = np.append(0, np.cumsum(kept))[arrays["starts"]]
    held = np.diff(starts) > 0

    lost = Counter(word for passage in passages.values() for word in passage.words())
    words = unpacked(arrays["words"])
    counts = arrays["word_counts"] - np.array([lost[word] for word in words], np.int64)
    terms = set(arrays["word_terms"][counts > 0].tolist())
    return {
        **arrays,
        "words": packed(word for word, count in zip(words, counts, strict=True) if count > 0),
        "word_terms": arrays["word_terms"][counts > 0],
        "word_counts": narrowed(counts[counts > 0]),
        # A lost term leaves a blank that no word stems to, so that the others keep their numbers.
        "stems": packed(stem if term in terms else "" for term, stem in enumerate(unpacked(arrays["stems"]))),
        "keys": arrays["keys"][held],
        "starts": narrowed(np.append(starts[:-1][held], starts[-1])),
        "units": arrays["units"][kept],
        "impacts": arrays["impacts"][kept],
    }
