"""Decide whether a hyphen at the end of a line belongs to its word, by how the document spells that word elsewhere."""

import re
from functools import cached_property

from .page import HYPHEN

_BROKEN = re.compile(rf"(\w{{0,40}}){HYPHEN}(\w*)")
_PREFIXES = frozenset(("anti", "non", "self"))
_SUFFIXES = frozenset(("able", "age", "ally", "ant", "ate", "ed", "ing", "ity", "less", "ly", "ment", "ness", "s"))


class Hyphens:
    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _words(self) -> set[str]:
        """The document's unbroken words, and its pairs of words with a hyphen between them."""
        tokens = {token.strip(".,;:()[]“”‘’\"'?") for token in set(self._text.lower().split()) if HYPHEN not in token}
        compounds = [token.split("-") for token in tokens if "-" in token]
        pairs = (f"{parts[n]}-{parts[n + 1]}" for parts in compounds for n in range(len(parts) - 1))
        return tokens.union(pairs)

    def resolve(self, text: str) -> str:
        if HYPHEN not in text:
            return text
        return " ".join(_BROKEN.sub(self._mend, word) if HYPHEN in word else word for word in text.split(" "))

    def _mend(self, found: re.Match[str]) -> str:
        start, end = found[1].lower(), found[2].lower()
        if f"{start}-{end}" in self._words or not (start.isalpha() and end.isalpha()):
            keep = True
        elif start + end in self._words:
            keep = False
        else:
            are_words = start in self._words and end in self._words and min(len(start), len(end)) > 2
            is_name = found[2][0].isupper() and not found[1].isupper()
            keep = is_name or start in _PREFIXES or (are_words and end not in _SUFFIXES) or "-" in found.string
        return found[1] + "-" * keep + found[2]
