"""Plain text, Markdown and JSON Lines."""

import json

import pytest
from documents import headings, holding, refusal
from support import passages, shared

MANUAL = """\
Permanent residence in a care home

78087 A claimant who is permanently in a care home is normally
resident there, as is explained at greater length in paragraph
78001 Residence.

Claimants who have no partner
78088 An additional amount is paid if they:

1. live alone and
2. pay their own fees.
"""
SAMPLES = {
    "a.txt": "Fees\n\nA café pays £5 – each week.\n",
    "a.md": "# Fees\n\nA café pays £5 – each week.\n",
    "a.jsonl": '{"id": "1", "text": "A café pays £5 – each week."}\n',
}


def test_plain_text_has_headings_numbers_and_wrapped_lines(build):
    first, second = passages(build({"manual.txt": MANUAL}))
    assert "normally resident there" in first.text and first.text.endswith("paragraph 78001 Residence.")
    assert second.label == "Permanent residence in a care home > Claimants who have no partner"
    assert second.locator == "paragraph 78088" and second.text.endswith("1. live alone and\n2. pay their own fees.")


def test_a_real_extract_keeps_the_headings_that_limit_its_rule(build):
    rule = holding(build({"dmg.txt": shared("interop/dmg-excerpt.txt").read_bytes()}), "78088")
    assert headings(rule)[0] == "Permanent residence in a care home"
    assert headings(rule)[1].startswith("Claimants who have no partner")


def test_form_feeds_are_pages(build):
    pages = ["1.1 The keeper lights the lamp at dusk, and keeps it", "burning until dawn.", "1.2 Then she sleeps."]
    text = "\f".join(f"Keepers' manual\n\n{page}\n\n- {number} -\n" for number, page in enumerate(pages, 7))
    first, _ = passages(build({"manual.txt": text}))
    assert first.text.endswith("keeps it burning until dawn.")
    assert first.locator == "pages 1-2 (printed 7-8), paragraph 1.1"


def test_underlines_give_levels_in_the_order_of_their_use(build):
    text = "Lamps\n~~~~~\n\nOil\n===\n\nIt is free.\n\nBoats\n~~~~~\n\nThey are not.\n"
    assert [headings(record) for record in passages(build({"a.txt": text}))] == [["Lamps", "Oil"], ["Boats"]]


def test_markdown_is_cut_by_section_without_its_comments(build):
    text = "---\ntitle: Manual\n---\n## Oil\n\nFree if:<!-- check -->\n\n- dark\n\n```\n# no heading\n```\n"
    (record,) = passages(build({"a.md": text}))
    assert (record.label, record.locator) == ("Manual > Oil", "lines 6-12")
    assert record.text == "Free if:\n\n- dark\n\n```\n# no heading\n```"


def test_invalid_front_matter_costs_a_warning_and_not_the_file(build):
    snapshot = build({"a.md": "---\ntitle: Oil: a guide\nstatus: draft\n---\nIt is free.\n"})
    assert (passages(snapshot)[0].label, passages(snapshot)[0].review_status) == ("Oil: a guide", "draft")
    assert "not valid YAML" in snapshot.report.warnings[0].message


def test_a_json_row_is_one_passage_under_its_id_as_typed(build):
    long = json.dumps({"_id": "b", "text": "Long. " * 2000, "url": "https://fable.example/b"})
    snapshot = build({"a.jsonl": '{"ID": 4.10, "Title": "Oil", "Text": "Free."}\n\n' + long + '\n{"id":"c","text":""}'})
    first, second = passages(snapshot)
    assert (first.locator, first.label, len(second.text), second.url) == (
        "4.10",
        "Oil",
        12_000,
        "https://fable.example/b",
    )
    assert "line 4" in snapshot.report.warnings[0].message


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_encodings_and_line_ends_give_the_same_text(build, name, encoding, end):
    (record,) = passages(build({name: SAMPLES[name].replace("\n", end).encode(encoding)}))
    assert record.text == "A café pays £5 – each week."


REFUSED = {
    "binary.txt": (lambda: b"PK\0\0\3", "binary data"),
    "line.txt": (lambda: "x" * 1_000_001, "Line 1 is over the limit"),
    "line.md": (lambda: "\n" + "x" * 1_000_001, "Line 2 is over the limit"),
    "large.md": (lambda: b"x\n" * (17 << 20), "limit of 32 MiB"),
    "deep.md": (lambda: ">" * 101 + " Deep", "nested over 100"),
    "deep.jsonl": (lambda: '{"id": ' + "[" * 100_000, "Line 1 is not a JSON object"),
    "twice.jsonl": (lambda: '{"id": 1, "text": "a"}\n' * 2, "Lines 1 and 2 share"),
    "columns.jsonl": (lambda: '{"id": 1, "body": "a"}', "has: id, body"),
    "tags.html": (lambda: "<p>" * 4_000_001, "4,000,000 tags"),
    "blank.html": (lambda: "", "no text"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_past_a_limit_or_of_the_wrong_shape_is_reported(build, name):
    content, reason = REFUSED[name]
    assert reason in refusal(build, name, content())
