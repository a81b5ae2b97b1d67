"""The days, months and years that a question asks about."""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from ..dates import month_number

Period = tuple[date, date]

_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"""(?<![\w£$€.,/-])(?:
        (?P<iso>{_YEAR})-(?P<iso_month>\d\d)-(?P<iso_day>\d\d)
      | (?P<one>\d\d?)[/.-](?P<other>\d\d?)[/.-](?P<slashed>{_YEAR})
      | (?:(?P<day>\d\d?)(?:st|nd|rd|th)?\s+(?:of\s+)?)?
        (?:(?P<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?,?\s+
           (?:(?P<late_day>\d\d?)(?:st|nd|rd|th)?,?\s+)?)?
        (?:fy)?(?P<year>{_YEAR})(?:\s*(?:[/–-]|to)\s*(?P<next>{_YEAR}|\d\d))?
    )(?![\w%]|[.,]\d)""",
    re.I | re.X,
)
_NOT_THE_SUBJECT = re.compile(
    r"\b(?:act|regulations?|regs|order|born(?: in| on)?|since|form|paragraph|para|section|rule|iso)\W*$", re.I
)
"""A year after one of these words names something, or is history. It does not choose an edition."""
_BEFORE = re.compile(r"\b(?:before|prior to|until|pre)\W*$", re.I)
_RELATIVE = re.compile(
    r"\b(?:(?P<earlier>last|previous|old|earlier|former)|(?P<later>next|upcoming|future|proposed|draft)|this|current)"
    r"\s+(?:(?:tax|financial|academic|scheme)\s+)?(?:year|edition|version|scheme|rules)\b",
    re.I,
)


def periods_in(question: str) -> Iterator[Period]:
    for found in _DATE.finditer(question):
        before = question[max(0, found.start() - 20) : found.start()]
        if not _NOT_THE_SUBJECT.search(before):
            with suppress(ValueError):
                for first, last in _periods(found):
                    eve = date.fromordinal(first.toordinal() - 1)
                    yield (eve, eve) if _BEFORE.search(before) else (first, last)


def _periods(found: re.Match[str]) -> Iterator[Period]:
    if found["iso"]:
        yield _day(int(found["iso"]), int(found["iso_month"]), int(found["iso_day"]))
    elif found["slashed"]:
        # Where day and month could be swapped, the editions of both readings are offered.
        one, other = int(found["one"]), int(found["other"])
        yield from (_day(int(found["slashed"]), m, d) for d, m in ((one, other), (other, one)) if m <= 12)
    elif month := month_number(found["month"] or ""):
        year, day = int(found["year"]), found["day"] or found["late_day"]
        yield (
            _day(year, month, int(day))
            if day
            else (date(year, month, 1), date(year, month, monthrange(year, month)[1]))
        )
    else:
        year = int(found["year"])
        if found["next"] and int(found["next"]) % 100 == (year + 1) % 100:
            # Such a year starts in spring or in autumn. Either way it holds this winter.
            yield date(year, 10, 1), date(year + 1, 3, 31)
        else:
            end = int(found["next"]) if len(found["next"] or "") == 4 else year
            yield from ((date(each, 1, 1), date(each, 12, 31)) for each in range(year, max(year, end) + 1))


def _day(year: int, month: int, day: int) -> Period:
    return date(year, month, day), date(year, month, day)


def steps_in(question: str) -> set[int]:
    """-1 for "last year", 1 for "next year", 0 for "this year": counted from the edition in force, not a clock."""
    return {-1 if found["earlier"] else int(bool(found["later"])) for found in _RELATIVE.finditer(question)}
