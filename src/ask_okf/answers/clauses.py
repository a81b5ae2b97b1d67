"""Divide a sentence into what it asserts, the conditions on that, and asides."""

import re
from dataclasses import dataclass
from typing import Literal

from .figures import figures
from .outline import Line
from .patterns import pattern
from .report import Span
from .wording import terms

Role = Literal["main", "condition", "exception", "circumstance", "aside"]
"""A circumstance (`when`, `who`) often restricts a rule, but may only describe it."""

_BOUNDARY = pattern(
    r"""\b(?P<aside>even (?:if|when|where|though)|(?:including|especially|as) (?:if|when|where)|regardless|whether
        |(?:for example|for instance|e\.?g\b\.?)(?:,? (?:if|when|where))?|such as|including|because|so that
        |(?<=, )not|rather than|instead of)(?!\w)
    |\b(?P<question>(?:check|see|ask|know|(?:finds?|found|works?|sets?) out|decides?|tell|confirm|sure
        |consider) (?:(?:you|them|us) )?
        (?:if|when|where|who))\b
    |\b(?P<exception>unless|except(?: (?:if|when|where))?|apart from|other than|excluding|but not|save (?:for|where)
        |with the exception of)\b
    |\b(?P<condition>(?:but )?only (?:if|when|where|after|once|for|while)|if|(?:as|so) long as
        |(?<!is )(?<!be )(?<!are )(?<!not )subject to
        |provid(?:ed|ing)(?= (?:that|you|they|it|the|he|she|there|your|their)\b)|on condition
        |in the (?:event|case of)|to the extent|^where)\b
    |\b(?P<circumstance>when(?:ever)?|where|once(?! (?:a|every)\b)|while|until|who|whose
        |(?:that|which)(?= (?:is|are|was|were|has|have|do|does|can|cannot)\b)|^(?:after|before|for|during))\b
    |(?P<main>;|\s[-–—]\s|\bbut\b|\bthen\b|, so\b|, and\b(?![^,]{0,30}$)
        | and (?=(?:you|they|it)(?:'ll| (?:will|can|must|may|should))))
    |(?P<also>\band (?=(?:you|your|they|their|it|the|have|has|are|were|do)\b))
    |(?P<open>\((?!\w{1,4}\)))|(?P<close>\))|(?P<comma>,(?!\d)| (?=there (?:will|is|are|must)\b))"""
)
_CHECK_AS_A_NOUN = pattern(r"\b(?:an?|another) (?:(?!to )\w+ )?check\b")
"""In `a second check if`, unlike `check if`, the `if` sets a condition."""
_NEW_SUBJECT = pattern(
    r"""\s*(?:you|your|they|their|it|we|he|she|there|this|the|an?|then|(?-i:[A-Z])\w+)\b
        (?![^,]{0,40}(?:,| or\b| and\b)[^,]{0,200}, (?:you|they|it)\b)
    |\s*(?:contact|call|ask|tell|use|apply|send|check|make|do|pay|write|fill)\b"""
)
_CUT_OFF = pattern(
    r"""\b(?:(?:on or )?(?:before|after)|from|since|until|between|aged(?: over| under| between)?
    |(?:who are|you're) (?:over|under)
    |(?P<limit>within|for (?:up to|at least)|(?:for|in|during) the(?: first| last| past)?|(?:more|less) than))\s+$"""
)


@dataclass(frozen=True, slots=True)
class Clause:
    role: Role
    start: int
    text: str
    resumes: bool = False
    """It is the rest of a clause that parentheses broke."""

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.text)


def clauses(line: Line) -> list[Clause]:
    text = line.text
    starts: list[tuple[int, Role, bool]] = [(0, "main", False)]
    outer: list[Role] = []
    for found in _BOUNDARY.finditer(_CHECK_AS_A_NOUN.sub(lambda noun: noun[0][:-1] + "_", text)):
        kind, role = found.lastgroup, starts[-1][1]
        if kind == "open":
            outer.append(role)
            starts.append((found.end(), "aside", False))
        elif kind == "close":
            if outer:
                starts.append((found.end(), outer.pop(), True))
        elif kind == "comma":
            # In "If A, B", the comma ends a clause that came before anything was asserted.
            leads = role != "main" and not outer and not _asserts(text, starts)
            if leads and (_NEW_SUBJECT.match(text, found.end()) or text.find(",", found.end()) < 0):
                starts.append((found.end(), "main", False))
        elif opened := _opened(found, role, outer):
            starts.append((found.end() if kind == "question" else found.start(), opened, False))
    ends = [start[0] for start in starts[1:]] + [len(text)]
    every = (
        Clause(role, line.start + at, text[at:end].rstrip(" (),."), resumes)
        for (at, role, resumes), end in zip(starts, ends, strict=True)
    )
    return [clause for clause in every if clause.text.strip(" ;-–—")]


def _asserts(text: str, starts: list[tuple[int, Role, bool]]) -> bool:
    """Whether the last main clause so far has words."""
    at = max(n for n, start in enumerate(starts) if start[1] == "main")
    return bool(terms(text[starts[at][0] : starts[at + 1][0]]))


def _opened(found: re.Match[str], role: Role, outer: list[Role]) -> Role | None:
    """The role of the clause that a word opens, after a clause of `role` and within parentheses of `outer`."""
    kind = found.lastgroup
    if kind in ("aside", "question") or "aside" in outer:
        return "aside"
    if kind == "main":
        return "aside" if outer else "main"
    if kind == "also":
        return role if role == "condition" else None
    if found.string[max(0, found.start() - 4) : found.start()].lstrip("( ") == "or ":
        return None  # "or if" offers another way to meet the rule, and does not narrow it
    if kind == "circumstance":
        narrows = role == "condition" and found[0] in ("that", "who", "whose") and not found.string.endswith(":")
        return "circumstance" if role == "main" or narrows else None
    return "condition" if kind == "condition" else "exception"


def cut_offs(line: Line) -> list[Clause]:
    """Dates, ages and limits that confine a rule: `on or after 1 August 2018`, `aged 16`, `for up to 28 days`."""
    return [
        Clause("circumstance" if found["limit"] else "condition", line.start + found.start(), text)
        for figure in figures(line.text)
        if figure.is_firm and (found := _CUT_OFF.search(line.text, max(0, figure.span[0] - 24), figure.span[0]))
        if found["limit"] or figure.kind in ("date", "number")
        if (text := line.text[found.start() : figure.span[1]])
    ]
