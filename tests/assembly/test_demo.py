import pytest
from support import gaps

from ask_okf import AskOkfError, Budget


def test_a_declared_requirement_makes_one_question_sufficient(demo):
    package = demo.ask("What is the savings limit for the Lantern Grant?")
    assert package.evidence_status == "sufficient"
    assert [record.locator for record in package.passages[:2]] == ["paragraph 2.1", "paragraph 2.2"]


def test_a_rule_travels_with_the_heading_that_limits_it(demo):
    stops = next(r for r in demo.ask("When does it stop in a care home?").passages if "28 days" in r.text)
    assert stops.label.endswith("Living in a care home > Claimants who have no partner")


def test_an_abbreviation_with_two_meanings_is_ambiguous(demo):
    assert "Lamp Allowance" in gaps(demo.ask("What is an LA?"))["ambiguous_concepts"].message


def test_one_side_of_a_conflict_brings_the_other(demo):
    package = demo.ask("I was at sea")
    assert package.evidence_status == "conflicting"
    assert {record.id for record in package.passages} >= set(package.conflicts[0].ids)


def test_nonsense_selects_nothing_and_is_named(demo):
    package = demo.ask("xylophonicquasar")
    assert not package.selected and "xylophonicquasar" in gaps(package)["terms_not_in_corpus"].message


@pytest.mark.parametrize(
    "question", ['"houseboat', "houseboat AND NOT", "-houseboat*", "(houseboat) title:😀", "houseboat\0"]
)
def test_punctuation_is_never_query_syntax(demo, question):
    package = demo.ask(question)
    assert package.question == question and any("Houseboat" in record.text for record in package.passages)


@pytest.mark.parametrize("question", ["", " \n", "x" * 4001, "😀" * 2001, "\ud800"])
def test_an_unacceptable_question_is_refused(demo, question):
    with pytest.raises(AskOkfError, match="The question"):
        demo.ask(question)


@pytest.mark.parametrize("limit", [{"max_bytes": 8191}, {"max_nodes": 201}, {"max_depth": -1}, {"max_nodes": True}])
def test_a_budget_is_never_clamped(limit):
    with pytest.raises(AskOkfError, match="Give a whole number from"):
        Budget(**limit)
