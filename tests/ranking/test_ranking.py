import json

import pytest
from support import gaps

from ask_okf import Budget, brief

FILLER = {f"other{n}.md": f"# Other {n}\n\nFerries sail from pier {n} at dawn." for n in range(4)}


def texts(snapshot, question):
    return [hit.record.text for hit in snapshot.search(question)]


def absent(snapshot, question):
    found = gaps(snapshot.ask(question)).get("terms_not_in_corpus")
    return found.message if found else ""


def sections(*bodies):
    return "# Manual\n\n" + "".join(
        f"## Part {chr(65 + n % 26) * (1 + n // 26)}\n\n{body}\n\n" for n, body in enumerate(bodies)
    )


def test_an_abbreviation_that_the_corpus_defines_is_found_by_either_form(build):
    snapshot = build(
        {
            "a.md": sections(
                "State Pension Credit (SPC) is a benefit.", "SPC is paid weekly.", "Claim State Pension Credit by post."
            )
        }
    )
    assert texts(snapshot, "pension credit weekly")[0] == "SPC is paid weekly."
    assert "SPC is paid weekly." in texts(snapshot, "pension credit")
    assert "Claim State Pension Credit by post." in texts(snapshot, "spc")


def test_initials_that_spell_a_common_word_are_not_confused_with_it(build):
    bodies = (
        "Income Support (IS) and Special Educational Needs Division (SEND).",
        "IS stops abroad.",
        "It is wise to send it.",
    )
    snapshot = build({"a.md": sections(*bodies)})
    assert set(texts(snapshot, "IS")) == set(texts(snapshot, "income support")) == set(bodies[:2])
    assert texts(snapshot, "special educational needs") == [bodies[0]]


def test_an_abbreviation_with_two_meanings_is_given_neither(build):
    snapshot = build({"a.md": sections("The Lamp Allowance (LA).", "A Local Assessor (LA).", "Write to the LA.")})
    assert texts(snapshot, "assessor") == ["A Local Assessor (LA)."]


def test_a_declared_alias_finds_the_passages_that_use_the_name(build):
    settings = 'version = 1\n[[concept]]\nname = "Capital limit"\naliases = ["nest egg"]\n'
    snapshot = build({"a.md": sections("The capital limit is £6,000.", "Capital is valued."), "ask-okf.toml": settings})
    assert texts(snapshot, "nest egg") == ["The capital limit is £6,000."]


@pytest.mark.parametrize("question", ["What does paragraph 2.14 say about lamps?", "lamps 2.14", "§2.14."])
def test_a_paragraph_that_the_question_names_comes_first(build, question):
    snapshot = build({"a.md": sections("2.1 Lamps, lamps: see paragraph 2.14 about lamps.", "2.14 Wicks are free.")})
    assert texts(snapshot, question)[0] == snapshot.ask(question).passages[0].text == "2.14 Wicks are free."
    assert absent(snapshot, "para 2.14") == ""
    assert texts(snapshot, "Do lamps cost £2.14, or burn 2.14 hours?")[0].startswith("2.1 ")


def test_copies_do_not_fill_a_brief_and_the_package_says_so(build):
    copies = {
        f"{n}.md": f"# Guide {chr(65 + n % 26)}\n\n{'**Report**' if n % 2 else 'Report'} a change  of address."
        for n in range(120)
    }
    package = build(copies | {"z.md": "# Boats\n\nA change of mooring address needs no report at all."}).ask(
        "report a change of address"
    )
    assert sorted(len(each.text) < 40 for each in brief(package).passages) == [False, True, True]
    assert any("repeated" in text for text in package.limitations)


@pytest.mark.parametrize(
    "variants",
    [
        ["The fee is £5.", "The fee is £6.", "The fee is £5.50.", "The fee is -£5.", "The fee is 5%."],
        [f"The fee starts on 1 {month}." for month in ("May", "June", "July")],
        ["The fee is due.", "The fee is not due.", "The fee is never due.", "No fee is due."],
        [f"## {who}\n\nThe fee is due." for who in ("With a partner", "With no partner", "Under 18", "Under 25")],
        [f"## {when}\n\nThe fee is due." for when in ("In April", "In May", "In June", "One child", "Two children")],
    ],
)
def test_passages_that_differ_in_a_figure_date_or_negation_are_all_kept(build, variants):
    snapshot = build({f"{'abcde'[n]}.md": f"# Fees\n\n{text}" for n, text in enumerate(variants)})
    assert len(snapshot.ask("fee").passages) == len(variants)


def test_a_question_about_two_things_gets_evidence_for_each(build):
    moorings = [f"Winter mooring permit renewal fees for class {n} boats." for n in range(12)]
    snapshot = build(
        {"a.md": sections(*moorings), "b.md": "# Pets\n\nDogs need a lead."}
        | {f"{n}.md": f"Ferry {n}." for n in range(40)}
    )
    question = "What are the winter mooring permit renewal fees for class boats, and what about dogs?"
    assert "Dogs need a lead." not in texts(snapshot, question)
    assert "Dogs need a lead." in [record.text for record in snapshot.ask(question, Budget(max_nodes=5)).passages]


@pytest.mark.parametrize(
    "question",
    [
        "Tell me about dogs. Also explain the winter mooring permit renewal fees for class boats.",
        "What are the winter mooring permit renewal fees for class boats? Please also describe dogs.",
    ],
)
def test_a_request_is_a_part_of_a_question_too(build, question):
    moorings = [f"Winter mooring permit renewal fees for class {n} boats." for n in range(12)]
    files = {"a.md": sections(*moorings), "b.md": "Dogs need a lead."} | {f"{n}.md": f"Ferry {n}." for n in range(40)}
    assert "Dogs need a lead." in [record.text for record in build(files).ask(question, Budget(max_nodes=5)).passages]


def test_a_figure_is_found_with_or_without_its_commas(build):
    snapshot = build({"a.md": sections("Up to £16,000.", "Up to £1250000.", "Aged 16, with £5,000.")})
    assert texts(snapshot, "£16000") == texts(snapshot, "£16,000") == ["Up to £16,000."]
    assert texts(snapshot, "1,250,000") == ["Up to £1250000."] and absent(snapshot, "16000") == ""


def test_search_at_the_command_line_reports_a_misspelt_word(build, cli):
    build({"a.md": "Attendance Allowance is paid weekly."})
    assert '"alowance" (nearest: "allowance")' in cli("search", "alowance").out


def test_the_sentence_that_asks_counts_for_more_than_the_background(build):
    snapshot = build({"a.md": sections("Boats are taxed.", "Lamps are taxed.")})
    assert texts(snapshot, "I own boats. Are lamps taxed?")[0] == "Lamps are taxed."
    assert texts(snapshot, "I own lamps. Are boats taxed?")[0] == "Boats are taxed."


def test_a_misspelt_word_is_reported_with_the_nearest_in_the_corpus(build):
    snapshot = build({"a.md": "Attendance Allowance is paid weekly."})
    assert (
        absent(snapshot, "Is atendnace paid to zebras?")
        == 'No passage has: "atendnace" (nearest: "attendance"), "zebras".'
    )


def test_a_name_whose_words_never_come_together_is_reported(build):
    snapshot = build(
        {"a.md": sections("Attendance Allowance is paid weekly.", "Tell your carer’s doctor, claiming help.")}
    )
    assert absent(snapshot, "Is Carer's Allowance paid weekly?") == 'No passage has: "Carer\'s Allowance".'
    assert "carer's allowance" in absent(snapshot, "is carer's allowance paid weekly")
    assert absent(snapshot, "is my carer's allowance paid") == absent(snapshot, "what's allowance") == ""
    assert absent(snapshot, "Is Attendance Allowance paid?") == absent(snapshot, "Claiming Attendance Allowance") == ""


@pytest.mark.parametrize("question", ["xyzzy", "What evidence is there of xyzzy?", "what is the", "?!"])
def test_a_question_of_unknown_or_quiet_words_selects_nothing(build, question):
    snapshot = build({"a.md": "What is the evidence? There is evidence of it."})
    assert snapshot.ask(question).passages == () and texts(snapshot, "What evidence do I need?")


def test_the_stemmers_language_is_a_setting(build):
    files = {"a.md": "Les chevaux sont admis."}
    assert texts(build(files), "cheval") == []
    assert texts(build(files | {"ask-okf.toml": 'version = 1\nlanguage = "french"'}), "cheval")


def test_a_withdrawn_sources_words_and_names_are_gone_and_other_scores_stay(build, store):
    files = FILLER | {"secret.md": "9.9 Project Falcon Wing (PFW) starts.", "b.md": "PFW ferries are late."}
    snapshot = build(files)
    before = snapshot.search("ferries pier")
    assert "PFW ferries are late." in texts(snapshot, "falcon")
    store.withdraw("secret.md", purge=True)
    assert texts(snapshot, "falcon 9.9") == [] and "nearest" not in absent(snapshot, "falcom")
    assert snapshot.search("ferries pier") == before


def test_words_that_thousands_of_passages_share_are_scored_like_any_other(build):
    shared = " ".join(f"w{n}" for n in range(70))
    rows = [{"_id": f"r{n}", "text": f"{shared} berth{n} {'ferry' if n % 6 else 'barge'} quay"} for n in range(5_400)]
    rows[4_001]["text"] = rows[4_001]["text"].replace("quay", "ferry")
    snapshot = build({"rows.jsonl": "\n".join(map(json.dumps, rows))})
    found = texts(snapshot, "ferry")
    assert found[0] == rows[4_001]["text"]
    assert all("ferry" in text for text in found)
    assert texts(snapshot, f"{shared} berth77")[0] == rows[77]["text"]
    assert texts(snapshot, "ferry") == found
