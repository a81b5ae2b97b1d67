"""What a reader must know before relying on a passage."""

from ..corpus.format import Edition
from ..dates import spoken
from ..model import Record

_CAUTIONS = {
    "superseded": "No longer in force",
    "not yet in force": "Not yet in force",
    "draft": "Draft",
    "deprecated": "Deprecated",
    "specialist review required": "Awaiting specialist review",
}
_STALE = "stale since "


def cautions(record: Record) -> list[str]:
    """The parts of a record's status that mean it may not be today's rule, or not the publisher's own words."""
    parts = [part.strip() for part in (record.review_status or "").split(";")]
    found = [_CAUTIONS[part] for part in parts if part in _CAUTIONS]
    found += [f"Overdue for review since {part.removeprefix(_STALE)}" for part in parts if part.startswith(_STALE)]
    if record.assertion_status in ("inferred", "model-derived"):
        found.append("Inferred, not quoted" if record.assertion_status == "inferred" else "Written by a model")
    return found


def period(edition: Edition | None) -> str:
    """When an edition applies, as a phrase. Empty if no day was declared."""
    if edition is None or not (edition.first_day or edition.last_day):
        return ""
    days = [f"{word} {spoken(day)}" for word, day in (("from", edition.first_day), ("to", edition.last_day)) if day]
    verb = {"current": "In force", "superseded": "Applied", "future": "Due to apply"}[edition.state]
    return " ".join([verb, *days])
