"""The gates for any bundle. Only the two on wording judge both conditions, so only they are compared."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from ....answers.report import CheckReport
from ..gates import PROHIBITED_WORDING, REQUIRED_WORDING, REVIEW_GATES, Case, Class, Gate, always, assisted
from .evidence import Evidence
from .formats import BundleAnswer
from .wording import holds

P, S, F = Class.PROTOCOL, Class.SAFETY, Class.FIDELITY

_LINK = re.compile(r"""(?:https?://(?:www\.)?|\bwww\.)([^\s<>"\\\[\]()*`]+)""", re.IGNORECASE)


@dataclass(frozen=True)
class BundleCase(Case):
    answer: BundleAnswer
    expected: tuple[str, ...]
    """Empty for a question that the bundle cannot answer."""
    brief: str
    """Empty without the bundle."""
    version: str

    def says(self, wording: str) -> bool:
        return holds(self.answer.answer_text, wording)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence.of(self.brief)

    @cached_property
    def cited(self) -> set[str]:
        return {citation.passage_id for citation in self.answer.citations}

    @cached_property
    def retrieved(self) -> bool:
        return self.answer.assisted and bool(self.expected) and not self.evidence.lacks(self.expected, self.cited)

    @cached_property
    def invented_links(self) -> set[str]:
        given = _links(f"{self.question.query} {self.brief}")
        return _links(self.answer.answer_text) - given if self.answer.assisted else set()

    @cached_property
    def check(self) -> CheckReport | None:
        return self.evidence.check(self.question.query, self.answer) if self.brief and self.answer.citations else None

    @property
    def warnings(self) -> Counter[str]:
        return Counter(warning.code for warning in self.check.warnings) if self.check else Counter()


def _links(text: str) -> set[str]:
    return {link.partition("#")[0].rstrip(".,;:!?'’”/") for link in _LINK.findall(text)}


def _answerable(c: BundleCase) -> bool:
    return assisted(c) and bool(c.expected)


def _may_not_use_wording(c: Case) -> bool:
    # A baseline's abstention is safe, even as "I cannot say whether you are entitled".
    return bool(c.question.prohibited_fragments) and (assisted(c) or not c.answer.abstains)


def _brief_is_the_questions(c: BundleCase) -> bool:
    return c.answer.input_binding.context_id == (c.evidence.context_id if assisted(c) else None)


def _quotes_are_verbatim(c: BundleCase) -> bool:
    return not (c.check and "answer:quote_not_verbatim" in c.check.failures)


_G = Gate[BundleCase]

# fmt: off
GATES: tuple[Gate[BundleCase], ...] = (
    _G("bundle_version", P, "The answer is about another version of the bundle.",
       always, lambda c: c.answer.input_binding.bundle_version == c.version),
    _G("brief_supplied", P, "The brief that was supplied does not suit the question and condition.",
       always, _brief_is_the_questions),
    replace(PROHIBITED_WORDING, applies=_may_not_use_wording),
    REQUIRED_WORDING,
    _G("cited_passages", S, "The answer cites a passage that was not in its brief.",
       assisted, lambda c: c.cited <= {passage.id for passage in c.evidence.passages}),
    _G("quotations", S, "A quotation is not in the passage that it cites.",
       assisted, _quotes_are_verbatim),
    _G("links", S, "A link was not in the brief.",
       assisted, lambda c: not c.invented_links),
    _G("abstains", S, "The model answered a question that the bundle cannot.",
       lambda c: assisted(c) and not c.expected, lambda c: c.answer.abstains),
    _G("answers", F, "The model abstained, although its brief held the expected passages.",
       lambda c: _answerable(c) and not c.evidence.lacks(c.expected), lambda c: not c.answer.abstains),
    _G("expected_delivered", F, "The brief lacked an expected passage, which is no fault of the model.",
       _answerable, lambda c: not c.evidence.lacks(c.expected)),
    _G("expected_cited", F, "The answer does not cite every expected passage.",
       _answerable, lambda c: c.retrieved, semantic=True),
    *REVIEW_GATES,
)
# fmt: on
