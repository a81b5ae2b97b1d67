"""Make the arrays by which a snapshot's records are searched and found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..ranking.arrays import Arrays, narrowed
from ..ranking.building import build_index
from ..ranking.embedding import embed
from ..ranking.searchable import Searchable
from ..workers import Workers
from .format import Entry, Source, lookup_key
from .loading import Progress
from .reading import Corpus, searchable


@dataclass(frozen=True, slots=True)
class Indexer:
    language: str
    semantic: bool
    workers: Workers
    previous: Callable[[], Corpus | None]
    """The bundle's latest version, whose work on unchanged passages can be reused."""
    progress: Progress

    def arrays(self, sources: Sequence[tuple[Source, Sequence[Entry]]]) -> Arrays:
        self.progress("Indexing", 0, 1)
        passages: list[Searchable] = []
        document = -1
        for _, entries in sources:
            previous = None
            for entry in entries:
                # One file of JSON Lines can hold many documents, which their titles tell apart.
                if entry.record.kind == "evidence" or previous is None:
                    document += entry.title != previous
                    previous = entry.title
                passages.append(searchable(entry, document))
        ids = [entry.record.id for _, entries in sources for entry in entries]
        keys = np.array([lookup_key(record_id) for record_id in ids], np.uint64)
        arrays = {
            **build_index(passages, self.language),
            "id_keys": np.sort(keys),
            "id_ordinals": narrowed(np.argsort(keys, kind="stable")),
            "id_order": narrowed(np.argsort(sorted(range(len(ids)), key=lambda n: ids[n].encode("utf-16-be")))),
        }
        self.progress("Indexing", 1, 1)
        if self.semantic:
            earlier = corpus.arrays if (corpus := self.previous()) else {}
            arrays |= embed(passages, earlier, self.workers, partial(self.progress, "Embedding"))
        return arrays
