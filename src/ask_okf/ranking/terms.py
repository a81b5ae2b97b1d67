"""From words to terms. The build and the query must agree on all of this."""

import re
from collections.abc import Sequence

import Stemmer

from ..text import words

STEMMER = "PyStemmer 3.1.0"
LANGUAGES: frozenset[str] = frozenset(Stemmer.algorithms())

_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")


def searchable_words(text: str) -> list[str]:
    """The words that a reader sees: the addresses in Markdown links are not among them."""
    return words(_LINK_TARGET.sub("]", text) if "](" in text else text)


def stems(some_words: Sequence[str], language: str) -> list[str]:
    # A stemmer is not thread-safe, and with no cache it is cheap to make.
    return list(Stemmer.Stemmer(language, 0).stemWords(some_words))
