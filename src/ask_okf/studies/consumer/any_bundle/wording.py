"""Whether a text holds a phrase, as a person would judge it: whole words, whatever their case and punctuation."""

import re
from functools import lru_cache

from ....answers.markup import visible
from ....text import words

_THOUSANDS_OR_NO_PENCE = re.compile(r"(?<=\d)(,(?=\d{3}\b)|\.00\b)")
_DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=\d)")


@lru_cache(maxsize=2_048)
def _plain(text: str) -> str:
    # A decimal stays one word, so that "£12" is not found in "£12.50".
    return " ".join(words(_DECIMAL_POINT.sub("point", _THOUSANDS_OR_NO_PENCE.sub("", visible(text)))))


def holds(text: str, phrase: str) -> bool:
    return f" {_plain(phrase)} " in f" {_plain(text)} "


def is_named_by(passage_id: str, text: str, expected: str) -> bool:
    """An expected passage is given by its ID, or by some of its words."""
    return passage_id == expected or holds(text, expected)
