"""Divide a sentence into what it asserts, the conditions on that, and asides."""

import re
from dataclasses import dataclass
from typing import Literal

from .figures import figures
from .outline import Line
from .patterns import pattern
from .report import Span

Role = Literal["main", "condition", "exception", "circumstance", "aside"]
"""A circumstance (`when`, `who`) often restricts a rule, but may only describe it."""

_BOUNDARY = pattern(
    r"""\b(?P<aside>even (?:if|when|where|though)|(?:including|especially|as) (?:if|when|where)|regardless|whether
        |(?:for example|for instance|e\.?g\b\.?)(?:,? (?:if|when|where))?|such as|including|because|so that
        |(?<=, )not|rather than|instead of)(?!\w)
    |\b(?P<question>(?:check|see|ask|know|out|decides?|tell|confirm|sure|consider) (?:(?:you|them|us) )?
        (?:if|when|where|who))\b
    |\b(?P<exception>unless|except(?: (?:if|when|where))?|apart from|other than|excluding|but not|save (?:for|where)
        |with the exception of)\b
    |\b(?P<condition>(?:but )?only (?:if|when|where|after|once|for|while)|if|(?:as|so) long as|subject to
        |provid(?:ed|ing)(?= (?:that|you|they|it|the|he|she|there|your|their)\b)|on condition|in the (?:event|case of)
        |to the extent|^where)\b
    |\b(?P<circumstance>when(?:ever)?|where|once(?! (?:a|every)\b)|while|until|who|whose
        |(?:that|which)(?= (?:is|are|was|were|has|have|do|does|can|cannot)\b)|^(?:after|before|for|during))\b
    |(?P<main>;|\s[-–—]\s|\bbut\b|\bthen\b|, so\b|, and\b(?![^,]{0,30}$)
        | and (?=(?:you|they|it)(?:'ll| (?:will|can|must|may|should))))
    |(?P<open>\((?!\w{1,4}\)))|(?P<close>\))|(?P<comma>,(?!\d))"""
)
_NEW_SUBJECT = pattern(
    r"""\s*(?:you|your|they|their|it|we|he|she|there|this|the|an?|then|(?-i:[A-Z])\w+)\b
        (?![^,]{0,40}(?:,| or\b| and\b)[^,]{0,200}, (?:you|they|it)\b)
    |\s*(?:contact|call|ask|tell|use|apply|send|check|make|do|pay|write|fill)\b"""
)
_CUT_OFF = pattern(
    r"""\b(?:(?:on or )?(?:before|after)|from|since|until|between|aged(?: over| under| between)?
    |(?:who are|you're) (?:over|under))\s+$"""
)


@dataclass(frozen=True, slots=True)
class Clause:
    role: Role
    start: int
    text: str

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.text)


def clauses(line: Line) -> list[Clause]:
    text = line.text
    starts: list[tuple[int, Role]] = [(0, "main")]
    outer: list[Role] = []
    for found in _BOUNDARY.finditer(text):
        kind, (opened, role) = found.lastgroup, starts[-1]
        if kind == "open":
            outer.append(role)
            starts.append((found.end(), "aside"))
        elif kind == "close":
            if outer:
                starts.append((found.end(), outer.pop()))
        elif kind == "comma":
            # "If A, B": the comma ends a clause that came before anything was asserted.
            leads = not any(each == "main" and text[at:opened].strip(" ,;-–—") for at, each in starts[-2:-1])
            if (
                role != "main"
                and leads
                and not outer
                and (_NEW_SUBJECT.match(text, found.end()) or "," not in text[found.end() :])
            ):
                starts.append((found.end(), "main"))
        elif kind == "main":
            starts.append((found.start(), "aside" if outer else "main"))
        elif kind in ("aside", "question"):
            starts.append((found.start() if kind == "aside" else found.end(), "aside"))
        elif re.search(r"\bor\s+$", text[max(0, found.start() - 6) : found.start()]):
            continue  # "or if" offers another way to meet the rule, and does not narrow it
        elif kind in ("condition", "exception"):
            starts.append((found.start(), "condition" if kind == "condition" else "exception"))
        elif role == "main":
            starts.append((found.start(), "circumstance"))
    ends = [at for at, _ in starts[1:]] + [len(text)]
    found_clauses = [
        Clause(role, line.start + at, text[at:end].rstrip(" (),."))
        for (at, role), end in zip(starts, ends, strict=True)
    ]
    return [clause for clause in found_clauses if clause.text.strip(" ;-–—")]


def cut_offs(line: Line) -> list[Clause]:
    """Dates and ages that confine a rule to some people: `on or after 1 August 2018`, `aged 16`."""
    return [
        Clause("condition", line.start + found.start(), line.text[found.start() : figure.span[1]])
        for figure in figures(line.text)
        if figure.kind in ("date", "number") and figure.is_firm
        if (found := _CUT_OFF.search(line.text, max(0, figure.span[0] - 20), figure.span[0]))
    ]
