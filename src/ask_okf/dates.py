"""Dates as owners write them, and as readers are shown them."""

import re
from datetime import UTC, date, datetime

from .errors import InputError

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


def month_number(name: str) -> int | None:
    """1 to 12 for an English month's name, or for three or more of its first letters."""
    start = name.lower()
    return next((n for n, month in enumerate(MONTHS, 1) if len(start) > 2 and month.lower().startswith(start)), None)


def to_date(value: object) -> date:
    """A date from a date, a time or its usual spellings. Raises InputError where day and month could be swapped."""
    if isinstance(value, datetime):
        return (value.astimezone(UTC) if value.tzinfo else value).date()
    if isinstance(value, date):
        return value
    text = str(value).strip()
    try:
        return _from_parts(text) if re.fullmatch(r"\w+\W+\w+\W+\w+", text) else to_date(datetime.fromisoformat(text))
    except ValueError:
        raise InputError(f'"{text}" is not a date. Write it as year-month-day, such as 2026-04-01.') from None


def _from_parts(text: str) -> date:
    first, second, third = (re.sub(r"(?<=\d)(st|nd|rd|th)$", "", part) for part in re.findall(r"\w+", text.lower()))
    if len(first) == 4 and first.isdigit():
        return date(int(first), month_number(second) or int(second), int(third))
    if len(third) != 4:
        raise ValueError(text)
    if month := month_number(first):
        return date(int(third), month, int(second))
    if month := month_number(second):
        return date(int(third), month, int(first))
    month, day = sorted((int(first), int(second)))
    if month != day <= 12:
        raise InputError(f'"{text}" could be day first or month first. Write it as year-month-day, such as 2026-04-01.')
    return date(int(third), month, day)


def spoken(day: date) -> str:
    """`1 April 2026`, in any locale."""
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"
