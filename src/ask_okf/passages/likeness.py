"""Find files with nearly the same wording, without comparing every pair."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from zlib import crc32

_SKETCH_SIZE = 64
_ALIKE = 0.6
"""The share of three-word runs that two files must have in common."""
_MAX_BUCKET = 16
"""Boilerplate is common to thousands of files. Each run of words remembers only the first few."""


def sketch(texts: Iterable[str]) -> tuple[int, ...]:
    """The smallest hashes of the texts' three-word runs: a sample that two similar texts mostly share."""
    hashes: set[int] = set()
    for text in texts:
        # Editions differ in their figures above all, so figures do not count.
        tokens = text.encode().lower().translate(None, b"0123456789").split()
        hashes.update(map(crc32, map(b" ".join, zip(tokens, tokens[1:], tokens[2:], strict=False))))
    return tuple(heapq.nsmallest(_SKETCH_SIZE, hashes))


def alike(sketches: Mapping[str, tuple[int, ...]]) -> list[list[str]]:
    """Groups of two or more names whose sketches resemble the first's."""
    groups: dict[str, list[str]] = {}
    firsts: defaultdict[int, list[str]] = defaultdict(list)
    for name, hashes in sketches.items():
        nearest = Counter(first for value in hashes for first in firsts[value]).most_common(1)
        if nearest and _resemblance(hashes, sketches[nearest[0][0]]) >= _ALIKE:
            groups[nearest[0][0]].append(name)
            continue
        groups[name] = [name]
        for value in hashes:
            if len(firsts[value]) < _MAX_BUCKET:
                firsts[value].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _resemblance(one: tuple[int, ...], other: tuple[int, ...]) -> float:
    sample = heapq.nsmallest(_SKETCH_SIZE, {*one, *other})
    return len(set(one).intersection(other, sample)) / len(sample)
