"""Rank the edition that a question is about above the others of its series."""

import re
from collections import defaultdict
from datetime import date

from ..corpus.format import Edition
from ..corpus.reading import Corpus
from ..ranking.arrays import Array
from .periods import Period, periods_in, steps_in

_PRESENT = re.compile(r"\b(?:now|today|currently|changed?|compared?)\b", re.I)


class Editions:
    def __init__(self, corpus: Corpus) -> None:
        self._series: defaultdict[int, list[tuple[Edition, slice]]] = defaultdict(list)
        for position, source in enumerate(corpus.manifest.sources):
            if source.edition:
                ordinals = slice(corpus.starts[position], corpus.starts[position + 1])
                self._series[source.edition.series].append((source.edition, ordinals))

    def favour(self, question: str, scores: Array, percent: int) -> None:
        """Lower, in place, the scores of the editions that the question is not about."""
        if not self._series:
            return
        periods, steps = list(periods_in(question)), steps_in(question)
        if (periods or steps) and _PRESENT.search(question):
            steps.add(0)
        for series in self._series.values():
            wanted = _wanted([edition for edition, _ in series], periods, steps)
            best = max((int(scores[span].max(initial=0)) for edition, span in series if edition in wanted), default=0)
            for edition, span in series:
                if edition not in wanted and (top := int(scores[span].max(initial=0))):
                    # However well its wording fits, it must not pass the best match in the right edition.
                    share = min(percent, max(1, (best - 1) * 100 // top)) if best else percent
                    scores[span] = scores[span] * share // 100


def _wanted(series: list[Edition], periods: list[Period], steps: set[int]) -> set[Edition]:
    current = {edition for edition in series if edition.state == "current"}
    wanted = set(current) if 0 in steps else set()
    for period in periods:
        days = {edition: _days_shared(edition, period) for edition in series}
        wanted |= {edition for edition, shared in days.items() if shared == max(days.values()) > 0}
    if -1 in steps and (past := [edition for edition in series if edition.state == "superseded"]):
        wanted.add(max(past, key=lambda edition: edition.last_day or date.min))
    if 1 in steps and (coming := [edition for edition in series if edition.state == "future"]):
        wanted.add(min(coming, key=lambda edition: edition.first_day or date.max))
    return wanted or current


def _days_shared(edition: Edition, period: Period) -> int:
    if not (edition.first_day or edition.last_day):
        return 0
    return (min(edition.last_day or date.max, period[1]) - max(edition.first_day or date.min, period[0])).days + 1
