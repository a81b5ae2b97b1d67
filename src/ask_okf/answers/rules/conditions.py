"""A rule stated without the condition, exception, date or cohort that its sentence attaches."""

import re
from collections.abc import Iterator

from ..clauses import Clause, clauses, cut_offs
from ..comparison import Comparison
from ..outline import Line, overlaps
from ..patterns import any_of, pattern
from ..report import ClaimWarning
from ..wording import Wording, terms

_QUALIFIED = any_of(
    """if|unless|when|where|who|whose|provided|providing|as long as|once|except|only|subject to|other than|apart from
    |after|while|until|that|with|without|for"""
)
_NARROWS = pattern(
    r"""(?:However|But)\b.*\b(?:if|unless|only)\b|The (?:only )?exception
    |(?:This|These|That|It)\b.{0,25}(?:only appl|appl\w+ only|not apply|n't apply)"""
)
_POINTS_TO_A_LIST = re.compile(r"\b(?:following|these|below)\b|[:—–-]$")
_HEDGED = any_of(
    """(?:certain|some|other|further|listed|specified) (?:conditions|circumstances|cases|requirements|criteria)
    |(?:conditions|exceptions) apply"""
)
_LEAST_KEPT = 0.3
_MESSAGE = "The claim leaves out a condition in the source:"


def check(comparison: Comparison) -> Iterator[ClaimWarning]:
    for line in comparison.sentences:
        parts = clauses(line)
        asserted = " ".join(part.text for part in parts if part.role == "main")
        given = Wording(f"{comparison.source.title} {asserted}")
        lost = [
            part.span
            for part in parts
            if part.role not in ("main", "aside") and _bears(part, parts, line, comparison)
            if not (line.items and part is parts[-1] and _POINTS_TO_A_LIST.search(part.text))
            if _is_lost(part, given, comparison)
        ]
        lost += [
            part.span
            for part in cut_offs(line)
            if not overlaps(part.span, lost + [each.span for each in parts if each.role == "aside"])
            if not overlaps(part.span, comparison.quoted) or len(terms(line.text)) > 3
            if _bears(part, parts, line, comparison) and not comparison.claim.keeps(part.text, given, 1)
            if not any(each.kind == "date" for each in comparison.statement.figures)
        ]
        if (
            line.items
            and parts
            and parts[-1].role in ("condition", "exception")
            and _drops_list(line, given, comparison)
        ):
            lost.append((parts[-1].start, line.items[-1].span[1]))
        if (
            (after := line.following)
            and _NARROWS.match(after.text)
            and not comparison.claim.keeps(after.text, given, 0.2)
        ):
            lost.append(after.span)
        for span in lost:
            yield comparison.warning("condition_omitted", _MESSAGE, [span])


def _bears(part: Clause, parts: list[Clause], line: Line, comparison: Comparison) -> bool:
    """False for a condition on another assertion in the sentence, which the claim does not make."""
    earlier = [each for each in parts if each.role == "main" and each.start <= part.start and terms(each.text)]
    if len(earlier) < 2 or line not in comparison.lines:
        return True
    return comparison.statement.share(earlier[-1].text) >= 0.4 or not re.match(
        r"\W*(?:but|and|so|[;–—-])", earlier[-1].text
    )


def _is_lost(part: Clause, given: Wording, comparison: Comparison) -> bool:
    claim = comparison.claim
    inside = any(start <= part.start + 2 and part.span[1] - 2 <= end for start, end in comparison.quoted)
    if claim.keeps(part.text, given, _LEAST_KEPT):
        return False
    if part.role == "circumstance":
        return not inside and not claim.share(part.text)
    if inside:
        # The writer saw it, so any sign of it is taken for a rewording.
        return not (_QUALIFIED.search(comparison.statement.text) and claim.keeps(part.text, given, 0.01))
    return True


def _drops_list(stem: Line, given: Wording, comparison: Comparison) -> bool:
    if any(line.stem is stem for line in comparison.sentences) or _HEDGED.search(comparison.claim.text):
        return False
    return not any(comparison.claim.keeps(item.text, given, _LEAST_KEPT) for item in stem.items)
