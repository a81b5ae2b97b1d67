"""A claim that affirms what its source denies, or denies what it affirms."""

import re
from collections.abc import Iterator

from ..clauses import Clause, Role, clauses
from ..comparison import Comparison
from ..figures import figures
from ..outline import Line, overlaps
from ..patterns import any_of, pattern
from ..report import ClaimWarning
from ..wording import Wording, terms

_COMPARED = r"(?:more|less|fewer|later|earlier|longer|higher|lower|older|younger|greater) than|exceed"
_NOT = pattern(
    rf"""(?:\b(?:not|no|never|cannot|neither|none|nobody|nothing|ineligible|unable)|n't)\b
    (?! (?:only|just|{_COMPARED})|\. ?\d|[-,])"""
)
_IMPLIED = any_of(
    r"""nor|without|non|exclu\w+|exempt\w*|except\w*|bar(?:s|red)?|ban(?:s|ned)?|prohibit\w*|forbid\w*|prevent\w*
    |lacks?|lacking|free(?! to)|outside|independent\w*|regardless|irrespective|optional|voluntary
    |rul\w+ (?:\w+ ){0,3}out|le(?:ft|aves?) out|out of|off[ -]limits|refus\w+|reject\w*|den(?:y|ie[sd])|disregard\w*
    |ignored|waive\w*|stop\w*|los(?:es?|t|ing)|forfeit\w*|fail\w*|avoid\w*|skip\w*|spared|refrain\w*|rather than
    |instead|illegal\w*|invalid\w*|impossible|insufficient|offence|zero|nil|too late|closed|ceases?|ends?|against
    |miss\w+|up to (?:you|the)|final|dis(?:qualif|allow|entitl)\w+|un(?!der|less|til|i[tvo])\w{4,}|(?!un)\w{3,}less
    |whatever|whether|even if|same"""
)
_LIMIT = re.compile(rf"\b(?:{_COMPARED}|cap(?:s|ped)?|limit\w*|maximum|minimum|at (?:most|least)|up to|within)\b", re.I)
_BOUNDED = re.compile(rf"\b(?:{_COMPARED}|over|under|above|below|beyond|before|after)", re.IGNORECASE)
_NECESSITY = re.compile(
    r"\b(?:only|must|needs?|ha(?:ve|s) to|require\w*|wait|confined|restricted|limited|reserved)\b", re.I
)
_PROVISO = re.compile(r"\b(?:unless|until|without|except|other than|outside)\b", re.IGNORECASE)


def denies(text: str) -> bool:
    return bool(_NOT.search(text))


def _is_negative(text: str) -> bool:
    return denies(text) or bool(_IMPLIED.search(text))


def _denied(text: str) -> list[str]:
    """The first few terms after each denial."""
    return [term for found in _NOT.finditer(text) for term in terms(text[found.end() : found.end() + 80])[:3]]


def drops_denial(restriction: str, claim: Wording) -> bool:
    """Whether the claim has the very thing that `restriction` denies, and denies nothing."""
    return not _is_negative(claim.glossed) and all(map(claim.has, _denied(restriction)[:2]))


def check(comparison: Comparison) -> Iterator[ClaimWarning]:
    said = clauses(Line(0, comparison.statement.text))
    for line in comparison.lines:
        parts = _parts(line)
        if lost := _lost(parts, said, line, comparison):
            yield comparison.warning("negation_changed", "The claim loses a negation in the source:", [lost.span])
    spans = [line.span for line in comparison.sentences]
    if spans and _adds_denial(said, comparison):
        yield comparison.warning("negation_changed", "The claim denies what the source affirms:", spans)
    elif _reverses_limit(comparison):
        yield comparison.warning("negation_changed", "The claim reverses a limit in the source:", spans)


def _parts(line: Line) -> list[Clause]:
    """A list item goes on with the clause that its stem ended in."""
    parts = clauses(line)
    if line.stem is None or not (before := _parts(line.stem)):
        return parts
    if line not in line.stem.items:
        return parts
    role: Role = next((part.role for part in reversed(before) if part.role != "aside"), "main")
    return before + [
        Clause(role, part.start, part.text) if part.start == line.start and part.role == "main" else part
        for part in parts
    ]


def _lost(parts: list[Clause], said: list[Clause], line: Line, comparison: Comparison) -> Clause | None:
    statement = comparison.statement
    conditions = [part for part in parts if part.role in ("condition", "circumstance") and denies(part.text)]
    denial = next((part for part in _relied_on(parts, line, comparison) if denies(part.text)), None)
    if denial is None:
        lost = (part for part in conditions if _denied(part.text) and drops_denial(part.text, statement))
        return None if _NECESSITY.search(statement.text) else next(lost, None)
    whole = " ".join(part.text for part in parts)
    if _is_turned_round(parts, statement) or _is_a_limit(whole, statement):
        return None
    # A negative word that the source has too, such as "unpaid", does not stand for its "not".
    spoken = [part for part in said if part.role == "main" or not conditions]
    return None if _implied(statement.text) - _implied(whole) or any(denies(part.text) for part in spoken) else denial


def _implied(text: str) -> set[str]:
    return {found.lower() for found in _IMPLIED.findall(text)}


def _relied_on(parts: list[Clause], line: Line, comparison: Comparison) -> list[Clause]:
    """What the stems assert, and the one quoted assertion of the sentence that is most like the claim."""
    asserted = [part for part in parts if part.role == "main"]
    own = [part for part in asserted if part.start >= line.start]
    own = [part for part in own if overlaps(part.span, comparison.quoted)] or own[:1]
    shared = {part: sum(comparison.statement.kept(part.text).values()) for part in own}
    return [part for part in asserted if part.start < line.start or shared.get(part) == max(shared.values())]


def _is_turned_round(parts: list[Clause], statement: Wording) -> bool:
    """`Only if A`, for `not unless A` or `not if not A`."""
    provisos = [part for part in parts if _PROVISO.search(part.text) or (part.role != "main" and denies(part.text))]
    if not provisos or denies(statement.text):
        return False
    excepted = any(part.role == "exception" and statement.share(part.text) >= 0.5 for part in provisos)
    return excepted or bool(_NECESSITY.search(statement.text))


def _is_a_limit(source: str, statement: Wording) -> bool:
    """`At most`, for `not more than`."""
    limits = _LIMIT.search(statement.text) or _NECESSITY.search(statement.text)
    return bool(limits and _BOUNDED.search(source)) and not _same_limit(source, statement)


def _same_limit(source: str, statement: Wording) -> bool:
    return any(
        ours.direction and ours.direction == theirs.direction and ours.is_given_by(theirs)
        for ours in statement.figures
        for theirs in figures(source)
    )


def _adds_denial(said: list[Clause], comparison: Comparison) -> bool:
    source = " ".join(line.text for line in comparison.sentences)
    parts = [part for line in comparison.lines for part in _parts(line)]
    asserted = " ".join(part.text for part in parts if part.role == "main")
    statement = comparison.statement.text
    shared = {found.lower() for found in _IMPLIED.findall(statement)}
    if denies(asserted) or {found.lower() for found in _IMPLIED.findall(asserted)} - shared:
        return False
    if any(denies(heading) for heading in comparison.source.headings[-1:] if not re.match("If|You", heading)):
        return False
    # "You must be 18" is "you cannot if you are under 18", and "only A" is "not B".
    turned = _PROVISO.search(statement) or any(part.role != "main" and _is_negative(part.text) for part in said)
    if re.search(r"\bonly\b", source, re.I) and not re.search(r"\bonly\b", statement, re.I):
        return False
    if (turned and (_NECESSITY.search(source) or any(part.role != "main" for part in parts))) or (
        _BOUNDED.search(statement)
        and (_LIMIT.search(source) or _BOUNDED.search(source))
        and not _same_limit(source, comparison.statement)
    ):
        return False
    affirmed = Wording(source)
    denied_there = {
        term
        for line in comparison.source.lines
        if comparison.statement.share(line.text) >= 0.5
        for term in _denied(line.text)
    }
    denied_there.update(
        term
        for part in parts
        if part.role != "main"
        for term in (terms(part.text) if part.role == "exception" else _denied(part.text))
    )
    for part in said:
        denied = _denied(part.text) if part.role == "main" else []
        if any(map(affirmed.has, denied)) and denied_there.isdisjoint(denied):
            return True
    return False


def _reverses_limit(comparison: Comparison) -> bool:
    """`Under 18` for `over 18`, where nothing else is negative."""
    source = " ".join(line.text for line in comparison.sentences)
    if _is_negative(source) or _is_negative(comparison.statement.text):
        return False
    theirs = figures(source)
    for ours in comparison.statement.figures:
        directions = {each.direction for each in theirs if ours.is_given_by(each)}
        if ours.direction and ours.kind != "period" and directions == {-ours.direction}:
            return True
    return False
