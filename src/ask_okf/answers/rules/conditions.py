"""A rule stated without the condition, exception, date or cohort that its sentence attaches."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ..clauses import Clause, clauses, cut_offs
from ..comparison import Comparison
from ..denials import GRANTS
from ..figures import figures
from ..outline import Line, overlaps
from ..patterns import any_of, pattern
from ..report import ClaimWarning, Span
from ..wording import ANY_SIGN, Wording, terms

_QUALIFIED = any_of(
    """if|unless|when|where|who|whose|provided|providing|as long as|once|except|only|subject to|other than|apart from
    |after|while|until|that|with|without|for|but"""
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
_CONDITIONAL = any_of("if|unless|when|where|who|provided|as long as|once|except|only|other than|not (?:apply|for)|but")
_PURPOSE = pattern(r"if (?:you|they)(?: want| wish|'d like| would like) to\b")
_EXCEPTS = any_of(
    r"unless|except\w*|only|other than|apart from|not (?:apply|for)|but|if|without|outside|excluding|barring|\w+n't"
)
_COUNTRY = "(?:England|Scotland|Wales|Northern Ireland)"
_PLACE = pattern(rf"\bin {_COUNTRY}(?:(?:,| and| or) {_COUNTRY})*")
_LEAST_KEPT = 0.3
_ANOTHER = pattern(r"\W*(?:but|and|so)\b|\s*[;–—-]")


def check(comparison: Comparison) -> Iterator[ClaimWarning]:
    for line in comparison.sentences:
        for span in _lost(line, comparison):
            yield comparison.warning("condition_omitted", "The claim leaves out a condition in the source:", [span])


def _lost(line: Line, comparison: Comparison) -> list[Span]:
    claim, every = comparison.claim, clauses(line)
    given = Wording(" ".join([comparison.source.record.label, *(part.text for part in every if part.role == "main")]))
    parts = _bearing(every, line, comparison)
    conditions = [part for part in parts if part.role not in ("main", "aside") and not part.resumes]
    lost = []
    if line.items and every and every[-1] in conditions and every[-1].role != "circumstance":
        # The condition goes on in the list.
        opening = conditions.pop() if _POINTS_TO_A_LIST.search(every[-1].text) else every[-1]
        if _drops_list(line, given, comparison):
            lost.append((opening.start, line.items[-1].span[1]))
    if line not in comparison.lines:
        hedged = _HEDGED.search(claim.text)
        conditions = [part for part in conditions if part.role != "circumstance" and not hedged]
    for part in conditions:
        rest = Wording(" ".join([given.text, *(other.text for other in conditions if other is not part)]))
        if _is_lost(part, rest, comparison) and not _keeps_gloss(part, line, every, rest, claim):
            lost.append(part.span)
    asserted = [part.span for part in parts if part.role not in ("aside", "exception")]
    for limit in cut_offs(line):
        if overlaps(limit.span, asserted) and not overlaps(limit.span, lost) and _drops_limit(limit, comparison):
            lost.append(limit.span)
    for place in _PLACE.finditer(line.text):
        span = (line.start + place.start(), line.start + place.end())
        if overlaps(span, asserted) and not overlaps(span, lost + comparison.quoted):
            names = terms(place[0])
            if not any(map(claim.has, names)) and not any(map(Wording(comparison.source.record.label).has, names)):
                lost.append(span)
    if (after := line.following) and _NARROWS.match(after.text) and not claim.keeps(after.text, given, 0.2):
        lost.append(after.span)
    return lost


def _keeps_gloss(part: Clause, line: Line, every: list[Clause], given: Wording, claim: Wording) -> bool:
    """`For a periodic tenancy (a rolling one)` may be kept in the words of its brackets."""
    after = every[every.index(part) + 1 :][:1]
    if not after or after[0].role != "aside" or line.text[after[0].start - line.start - 1] != "(":
        return False
    return given.share(after[0].text) < 1 and claim.keeps(after[0].text, given, 0.25)


def _drops_limit(limit: Clause, comparison: Comparison) -> bool:
    """A limit that is changed, not dropped, is for the rule on figures."""
    if limit.role == "circumstance" and overlaps(limit.span, comparison.quoted):
        return False
    kinds = {figure.kind for figure in figures(limit.text)}
    stated = any(figure.is_firm and figure.kind in kinds for figure in comparison.statement.figures)
    return not stated and not comparison.claim.keeps(limit.text, comparison.claim, 1)


def _bearing(parts: list[Clause], line: Line, comparison: Comparison) -> list[Clause]:
    """Without the sentence's other assertions, which the claim does not make, and their conditions."""
    groups: list[list[Clause]] = [[]]
    for part in parts:
        if part.role == "main" and _ANOTHER.match(part.text) and len(terms(part.text)) > 1:
            groups.append([])
        groups[-1].append(part)
    if len(groups) == 1 or line not in comparison.lines:
        return parts
    leading = list(takewhile(lambda part: part.role != "main", parts))
    groups[0] = groups[0][len(leading) :]
    quoted = [group for group in groups if any(overlaps(part.span, comparison.quoted) for part in group)]
    shares = [comparison.statement.share(" ".join(p.text for p in group if p.role == "main")) for group in quoted]
    return leading + [
        part for group, share in zip(quoted, shares, strict=True) if share >= min(0.5, max(shares)) for part in group
    ]


def _is_lost(part: Clause, given: Wording, comparison: Comparison) -> bool:
    claim, statement = comparison.claim, comparison.statement
    if any(start <= part.start + 2 and part.span[1] - 2 <= end for start, end in comparison.quoted):
        # The writer saw it, so any sign of it, even in words that we cannot match, is taken for a rewording.
        if part.role == "circumstance" or claim.keeps(part.text, given, _LEAST_KEPT):
            return False
        new = [term for term, known in given.kept(GRANTS.sub("", statement.text)).items() if not known]
        is_qualified = bool(_QUALIFIED.search(statement.text) or re.match(r"\w+ing\b", statement.text))
        if is_qualified and claim.keeps(part.text, given, ANY_SIGN):
            return False
        return len(new) < (2 if comparison.generalises else 1 if is_qualified else 3)
    if _PURPOSE.match(part.text):
        return claim.share(part.text) < _LEAST_KEPT
    # "Missing a meeting can…" says "if you do not attend".
    act = re.match(r"(?!Any|No|Every)\w{2,}ing (?=an?|the|your|to|on)", statement.text)
    if act and part.role == "condition" and not given.share(act[0]) and not comparison.generalises:
        return False
    if part.role == "circumstance":
        return not claim.keeps(part.text, given, _LEAST_KEPT if comparison.generalises else ANY_SIGN)
    # A word or two in common is chance, unless the claim is seen to set a condition.
    sets_one = (_EXCEPTS if part.role == "exception" else _CONDITIONAL).search(claim.text)
    return not claim.keeps(part.text, given, 0.15 if sets_one else 0.4)


def _drops_list(stem: Line, given: Wording, comparison: Comparison) -> bool:
    if any(line.stem is stem for line in comparison.sentences) or _HEDGED.search(comparison.claim.text):
        return False
    return not any(comparison.claim.keeps(item.text, given, _LEAST_KEPT) for item in stem.items)
