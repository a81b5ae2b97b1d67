"""Some of a list's requirements, stated as if they were enough."""

import re
from collections.abc import Iterator

from ..clauses import clauses
from ..comparison import Comparison
from ..denials import GRANTS, denies
from ..outline import Line
from ..patterns import any_of
from ..report import ClaimWarning
from ..wording import Wording

_ALL = any_of(
    r"(?:all|both|each)(?: \w+){0,2} (?:following|these|apply|conditions|criteria)|both(?=\W*$)|following must"
)
_ANY = any_of(r"any|either|one of|1 of|one or more|for example|such as|(?<!must )(?<!also )includ\w+")
_REQUIRES = any_of(r"must|shall|needs?|ha(?:ve|s|d) to|required|check that|make sure|ensure|should|conditions|criteria")
_GRANTS = any_of(rf"{GRANTS.pattern}|counts?|valid|class(?:ed|ified)|(?:is|are) an?|exempt")
_QUALIFIES = any_of(r"(?<!may be )(?<!might be )(?:eligible|qualif(?:y|ies)|entitled)")
_SUFFICES = any_of(
    r"""enough|suffic\w+|all (?:it takes|that|you (?:need|have))|(?:is|are) all (?:an?|the|they)
    |(?:only|just|simply|merely) (?:needs?|ha(?:ve|s) to)
    |need only|(?:only|sole) (?:\w+ )?(?:requirement|condition|thing|test)|(?:as|so) long as|automatic\w+
    |any(?:one|body)|whenever|provided(?! (?:by|to|for|with|in)\b)|alone|guarantee\w*|nothing (?:more|else|further)"""
)
_CONDITIONAL = any_of(r"if|when|once|where|who|makes?|means")
_NECESSARY = any_of(
    r"must|needs?|needed|ha(?:ve|s|d) to|require\w*|only|necessary|essential|should|expected|condition|exceed"
)
_ADMITS_MORE = any_of(
    r"""(?:one|two|other|further|additional|remaining|several|more|rest) (?:\w+ ){0,4}
        (?:conditions?|requirements?|criteri\w+|tests?|things?|steps?|rules)
    |among|also (?:appl\w+|be met|needed|required|ha(?:ve|s) to|must|needs?)|must also|part of
    |not (?:the only|enough|sufficient)"""
)
_LEAST_KEPT = 0.34
_LEAST_KEPT_OF_A_CHOICE = 0.3


def check(comparison: Comparison) -> Iterator[ClaimWarning]:
    for stem in comparison.sentences:
        if len(stem.items) < 2 or not _needs_all(stem) or not _claims_enough(comparison, stem):
            continue
        given = Wording(f"{comparison.source.title} {stem.text}")
        lost = [
            item
            for item in stem.items
            if item not in comparison.sentences
            if not comparison.claim.keeps(
                item.text, given, _LEAST_KEPT_OF_A_CHOICE if " or " in item.text else _LEAST_KEPT
            )
            if comparison.claim.share(item.text) < 0.8
        ]
        if 0 < len(lost) < len(stem.items):
            message = "The source requires every item of its list, and the claim leaves out:"
            yield comparison.warning("list_incomplete", message, [item.span for item in lost])


def _claims_enough(comparison: Comparison, stem: Line) -> bool:
    """To say that one requirement must be met is true. To say that meeting it will do is not."""
    statement = comparison.statement.text
    if _ADMITS_MORE.search(comparison.claim.text):
        return False
    if _SUFFICES.search(statement):
        return True
    asserted = " ".join(part.text for part in clauses(Line(0, statement)) if part.role == "main")
    if _NECESSARY.search(asserted) or denies(asserted) or "only" in statement:
        return False
    # A list of steps differs from one of qualifications: to describe one step is not to say that it is the last.
    return bool(
        GRANTS.search(stem.text)
        or _ALL.search(stem.text)
        or _GRANTS.search(statement)
        or (_CONDITIONAL.search(statement) and not _is_the_consequence(comparison, asserted))
    )


def _is_the_consequence(comparison: Comparison, asserted: str) -> bool:
    """In `When A, you do B`, the list's item may be B, which is then a duty and no qualification."""
    if asserted == comparison.statement.text.rstrip("."):
        return False
    main, rest = Wording(asserted), Wording(comparison.statement.text.replace(asserted.strip(), " "))
    items = " ".join(line.text for line in comparison.lines if line.stem)
    return main.share(items) > rest.share(items)


def _needs_all(stem: Line) -> bool:
    joints = {found[1] for item in stem.items if (found := re.search(r"\b(and|or)\W*$", item.text))}
    if _ALL.search(stem.text) or joints == {"and"}:
        return True
    parts = clauses(stem)
    if joints or not parts or parts[-1].role == "exception" or _ANY.search(parts[-1].text) or stem.items[0].is_row:
        return False
    asserted = " ".join(part.text for part in parts if part.role == "main")
    if denies(asserted):
        return False
    if all(_REQUIRES.search(item.text) for item in stem.items) and parts[-1].role != "condition":
        return True
    # "You must:" needs every item. "You must register if:" needs any, "You qualify if:" all, and "You can if:" either.
    return bool((_QUALIFIES if parts[-1].role == "condition" else _REQUIRES).search(asserted))
