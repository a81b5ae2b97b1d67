import json

import pytest
from support import passages, shared

from ask_okf import AskOkfError


def step(name, order):
    cost = {"state": "not_published_by_source", "reason": "Ask the office."}
    return {"id": name, "order": order, "interaction": f"Do {name}.", "source_ids": ["office"], "cost": cost}


def family(name, other):
    return {
        "id": name,
        "title": f"Register a {name}",
        "description": f"How a {name} is registered.",
        "aliases": [f"{name} papers"],
        "review": {"specialist_review": "required"},
        "applicability": [
            {"jurisdiction": "Wales", "state": "supported"},
            {"jurisdiction": "England", "state": "unknown"},
        ],
        "sources": [{"id": "office", "title": "The office", "url": "https://example.test/office"}],
        "related_families": [{"id": other, "title": f"Register a {other}", "sequenced": False}],
        "episodes": [
            {"id": "late", "title": "Late", "kind": "exception", "order": 0, "steps": [step("appeal", 0)]},
            {
                "id": "usual",
                "title": "Usual",
                "kind": "ordinary",
                "order": 1,
                "steps": [step("pay", 1), step("apply", 0)],
            },
        ],
    }


def projection(*families):
    return {"journeys.json": json.dumps({"schema": "life-course-journey-projection.v1", "families": families})}


@pytest.fixture
def journeys(build):
    return build(projection(family("boat", "lamp"), family("lamp", "boat")))


def test_steps_come_in_authored_order_with_the_ordinary_route_first(journeys):
    steps = [each.record for each in journeys.document(journeys.documents()[0].first) if "step" in each.record.locator]
    assert [record.text.split("\n")[0] for record in steps] == ["Do apply.", "Do pay.", "Do appeal."]
    assert {(record.scope, record.review_status) for record in steps} == {("Wales", "specialist review required")}
    assert "https://example.test/office" in steps[0].text and "(not published by source)" in steps[0].text


def test_an_alias_leads_through_the_steps_and_related_families_are_no_sequence(journeys):
    package = journeys.ask("boat papers")
    assert [concept.label for concept in package.resolved_concepts] == ["Register a boat"]
    texts = {chosen.record.id: chosen.record.text for chosen in package.selected}
    sequence = [
        (texts[each.source][:9], texts[each.target][:7]) for each in package.relationships if "followed" in each.label
    ]
    assert ("Do apply.", "Do pay.") in sequence and len(set(sequence)) == 1
    assert sum("not a sequence" in record.text for record in passages(journeys)) == 2


def test_a_malformed_projection_names_the_field(build):
    with pytest.raises(AskOkfError, match=r"families\[0\]\.episodes"):
        build(projection(family("boat", "lamp") | {"episodes": 3}))


def test_the_published_projection(store):
    snapshot = store.build([shared("life-course/explore/journey-projection.json")], bundle="life")
    assert len(snapshot.documents()) == snapshot.report.concepts == 293
    assert sum(", step " in record.locator for record in passages(snapshot)) == 881
