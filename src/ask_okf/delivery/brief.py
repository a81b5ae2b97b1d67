"""The brief (`okf-context-brief.v1`): a package's passages in order, as many as fit one small reply."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..assembly.assembler import CAVEATS
from ..canonical import Value, encode
from ..errors import InputError
from ..model import Record
from ..package import Budget, Issue, Package, Status, check_range, origin_of
from .review_link import Delivered, ReviewLink

DEFAULT_BYTES = 10_000
BYTES_RANGE = (2_048, 524_288)

_STANDING = ("authority", "status", "review_status", "scope", "rights")
_ROUTINE_GAPS = ("unresolved_task", "unresolved_terms", "uncovered_resolved_concept")
"""With no requirement to meet, these say only that the evidence came from search."""


class Standing(Value, frozen=True, kw_only=True):
    """How far passages can be relied on."""

    authority: str | None = None
    status: str | None = None
    review_status: str | None = None
    scope: str | None = None
    rights: str | None = None


class BriefPassage(Standing, frozen=True, kw_only=True):
    """Its fields of standing are given only where they differ from the brief's `shared`."""

    id: str
    label: str
    locator: str
    url: str
    text: str


class Gap(Value, frozen=True):
    code: str
    message: str = ""
    ids: tuple[str, ...] = ()


class Oversized(Value, frozen=True):
    """A passage that no brief of this size can hold. Fetch it by its ID."""

    id: str
    bytes: int


class Replay(Value, frozen=True):
    """With the question and `context_id`, the arguments that recreate the package."""

    bundle: str
    version: str
    budget: Budget | None = None
    """Left out if it is the default."""


class Brief(Value, frozen=True, kw_only=True):
    schema: Literal["okf-context-brief.v1"]
    context_id: str
    evidence_status: Status
    scope: str
    gaps: tuple[Gap, ...]
    conflicts: tuple[Gap, ...]
    truncated: bool
    """Whether the package's own budget left evidence out."""
    shared: Standing
    passages: tuple[BriefPassage, ...]
    remaining: int
    """How many of the package's passages come after these."""
    limitations: tuple[str, ...] = ()
    skipped: tuple[Oversized, ...] = ()
    next_offset: int | None = None
    replay: Replay | None = None
    review_url: str | None = None


def brief(package: Package, max_bytes: int = DEFAULT_BYTES, *, offset: int = 0, origin: str | None = None) -> Brief:
    """The package's passages from `offset`, within `max_bytes` of compact JSON.

    With `origin`, the address of a server that has the bundle, it carries a review link. Raises InputError.
    """
    check_range("max_bytes", max_bytes, *BYTES_RANGE)
    check_range("offset", offset, 0, len(package.passages))
    for terse in (False, True):
        frame = _Frame(package, package.passages, max_bytes, offset, origin, terse)
        # Notes give way to evidence when they would take most of the room.
        if len(encode(frame.around([], []))) <= (max_bytes if terse else max_bytes // 2):
            return frame.filled()
    raise InputError(f"The brief's gaps and link alone need more than {max_bytes:,} bytes. Ask for a larger one.")


@dataclass(frozen=True, slots=True)
class _Frame:
    package: Package
    records: Sequence[Record]
    max_bytes: int
    offset: int
    origin: str | None
    terse: bool

    def filled(self) -> Brief:
        held: list[int] = []
        skipped: list[int] = []
        shared = self._shared()
        room = self.max_bytes - len(encode(self.around([], [])))
        for position in range(self.offset, len(self.records)):
            size = len(encode(_passage(self.records[position], shared))) + 1
            if size <= room:
                held.append(position)
                room -= size
            elif size > self.max_bytes or not (held or skipped):
                skipped.append(position)
            else:
                break
        # The notes on what is delivered take room too, and are known only now.
        while len(encode(result := self.around(held, skipped))) > self.max_bytes:
            if len(held) + len(skipped) > 1:
                (held if max(held, default=-1) > max(skipped, default=-1) else skipped).pop()
            elif held:
                return self._skipping_first()
            else:
                raise InputError(f"Nothing fits within {self.max_bytes:,} bytes. Ask for a larger brief.")
        return result

    def _skipping_first(self) -> Brief:
        if len(encode(result := self.around([], [self.offset]))) > self.max_bytes:
            raise InputError(f"Nothing fits within {self.max_bytes:,} bytes. Ask for a larger brief.")
        return result

    def _shared(self) -> Standing:
        """What most of the leading passages have in common."""
        leading = [_standing(record) for record in self.records[self.offset : self.offset + 8]]
        common = {name: Counter(each[name] for each in leading).most_common(1) for name in _STANDING}
        return Standing(**{name: found[0][0] or None for name, found in common.items() if found})

    def around(self, held: list[int], skipped: list[int]) -> Brief:
        package, shared = self.package, self._shared()
        end = self.offset + len(held) + len(skipped)
        elsewhere = {record.id for record in self.records} - {self.records[position].id for position in held}
        budget, source = package.budget.limits, origin_of(package)
        link = source and ReviewLink(
            bundle=source[0],
            version=source[1],
            question=package.question,
            budget=budget,
            context_id=package.context_id,
            brief=Delivered(self.max_bytes, self.offset, len(held), tuple(skipped)),
        )
        return Brief(
            schema="okf-context-brief.v1",
            context_id=package.context_id,
            evidence_status=package.evidence_status,
            scope=package.scope[:200] + "…" if self.terse and len(package.scope) > 200 else package.scope,
            gaps=tuple(self._gap(gap, elsewhere) for gap in package.missing_evidence),
            conflicts=tuple(self._gap(conflict, set()) for conflict in package.conflicts[: 2 if self.terse else 8]),
            truncated=package.budget.truncated,
            shared=shared,
            passages=tuple(_passage(self.records[position], shared) for position in held),
            remaining=len(self.records) - end,
            limitations=self._limitations(),
            skipped=tuple(Oversized(self.records[n].id, len(self.records[n].text.encode())) for n in skipped),
            next_offset=end if end < len(self.records) else None,
            replay=source and Replay(*source, None if budget == Budget() else budget),
            review_url=link.url(self.origin) if link and self.origin else None,
        )

    def _gap(self, issue: Issue, elsewhere: set[str]) -> Gap:
        if issue.code in _ROUTINE_GAPS and not self.package.requirements:
            return Gap(issue.code)
        ids = tuple(each for each in issue.ids if each not in elsewhere)
        if issue.ids and not ids and issue.code != "missing_required_evidence":
            return Gap(issue.code, "" if self.terse else "It concerns passages that are not in this brief.")
        return Gap(issue.code, issue.message[:100], ids[:2]) if self.terse else Gap(issue.code, issue.message, ids)

    def _limitations(self) -> tuple[str, ...]:
        """The owner's own. The standing caveats are the same in every package, and a server states them once."""
        every = self.package.limitations
        owners = every[: every.index(CAVEATS[0])] if CAVEATS[0] in every else every
        owners += tuple(text for requirement in self.package.requirements for text in requirement.limitations or ())
        return (
            ("The bundle's limitations do not fit here. Read them in the package.",)
            if self.terse and owners
            else owners
        )


def _standing(record: Record) -> dict[str, str]:
    values = record.authority.label, record.assertion_status, record.review_status or "", record.scope, record.rights
    return dict(zip(_STANDING, values, strict=True))


def _passage(record: Record, shared: Standing) -> BriefPassage:
    own = {n: v or "not-declared" for n, v in _standing(record).items() if v != (getattr(shared, n) or "")}
    return BriefPassage(
        id=record.id, label=record.label, locator=record.locator, url=record.url, text=record.text, **own
    )
