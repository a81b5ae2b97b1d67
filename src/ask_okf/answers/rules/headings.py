"""A rule under a heading that restricts it, stated as if it were general."""

import re
from collections.abc import Iterator

from ..comparison import Comparison
from ..figures import figures
from ..report import ClaimWarning
from ..wording import Wording, terms
from .negation import denies, drops_denial

_NUMBERING = re.compile(
    r"^(?:(?:part|chapter|section|step|annex|appendix)\s+\w{1,4}\b|[A-Z]?\d+(?:\.\d+)+|\d+[.)])\W*", re.I
)
_CONDITIONAL = re.compile(
    r"""(?:^|(?<!check)(?<!out)(?<!see)(?<!know)(?<!decide)\ )(?:if|unless)\b.*
    | ^(?:you|they)(?:'re|'ve)?\ (?!can\b|must\b|need\ to|will\b|should\b).*
    | ^(?:your|the)\ \w+(?:\ \w+)?\ (?:is|are|was|were|has|have)\b.*
    | ^where\ (?!to\b|you\ can|can\b|do\b).*
    | (?<=\w\ )(?:who|whose|with\ no|without|aged|born|that\ (?:are|is|were|have|do))\b.*""",
    re.VERBOSE | re.IGNORECASE,
)
_PLACE = re.compile(
    r"\b(?:(?:outside|in|from) (?:the )?(?:UK|EU|EEA|US|United \w+|London)|Scotland|Wales|Northern Ireland|England"
    r"|abroad|overseas)\b.*",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"^(?:what|how|when|who|why|where|which)\b", re.IGNORECASE)
_KINDS = re.compile(r"\b(?:types?|kinds?|categories|classes) of\b", re.IGNORECASE)
_PEOPLE = frozenset(
    terms(
        """adults applicants carers children claimants couples customers directors employees families landlords members
        nationals citizens owners parents partners pensioners people residents students tenants traders visitors workers
        apprentices charities companies businesses partnerships"""
    )
)
_TOPICS = frozenset(
    terms(
        """account action address advice amount appeal application arrangements assessment background cases change check
        circumstances claim complaint conditions contact cost criteria date deadline decision definitions details
        documents duties effect eligibility evidence exceptions fee form further general guidance help information
        introduction law limit main making method new next notice number options overview pay payment penalty period
        procedure process proof purpose rate records requirements responsibilities rights rules scope service steps
        summary support tax terms time use using ways work"""
    )
)
_PHRASE_END = re.compile(r"[,:()]|\s[-–—]\s|\b(?:an?|the|your|their|of|to|for|in|on|and|or|with|from|by|as|at)\b", re.I)
_LEAST_KEPT = 0.3


def check(comparison: Comparison) -> Iterator[ClaimWarning]:
    source, claim = comparison.source, comparison.claim
    given = Wording(" ".join([source.title, *(line.text for line in comparison.sentences)]))
    for parent, heading in zip([source.title, *source.headings], source.headings, strict=False):
        words = _NUMBERING.sub("", heading)
        if restriction := _restriction(words, parent):
            lost = not claim.keeps(restriction, given, _LEAST_KEPT) or (
                denies(restriction) and drops_denial(restriction, claim)
            )
        else:
            lost = _drops_modifier(words, comparison)
        if lost:
            message = "The claim leaves out the heading that the rule stands under:"
            yield comparison.warning("heading_qualifier_omitted", message, [], heading)


def _restriction(heading: str, parent: str) -> str:
    """The words that confine what stands under a heading. Most headings only name a topic, and have none."""
    if found := _CONDITIONAL.search(heading):
        return "" if _QUESTION.match(heading) and not re.match(r"\W*(?:if|unless|where)", found[0], re.I) else found[0]
    if any(figure.direction or figure.kind == "date" for figure in figures(heading)):
        return heading
    if found := _PLACE.search(heading):
        return found[0]
    if _QUESTION.match(heading):
        return ""
    return heading if _KINDS.search(parent) or set(terms(heading)) <= _PEOPLE else ""


def _drops_modifier(heading: str, comparison: Comparison) -> bool:
    """Whether the heading is about one kind of a thing (`regulated tenancies`), and the claim about them all."""
    title = Wording(comparison.source.title)
    for phrase in [] if _QUESTION.match(heading) else _PHRASE_END.split(heading):
        *modifiers, noun = terms(phrase) or [""]
        if heading.startswith(phrase) and (phrase != heading or re.match(r"\w+ing\b", phrase)) and noun not in _PEOPLE:
            continue  # it may be a verb and its object
        modifiers = [each for each in modifiers if each not in _TOPICS and not title.has(each)]
        spoken_of = noun in _PEOPLE or comparison.claim.has(noun) or title.has(noun)
        kept = comparison.claim.kept(phrase)
        if modifiers and noun not in _TOPICS and spoken_of and not any(kept[each] for each in modifiers):
            return True
    return False
