import io

import docx as python_docx
import pytest
from documents import docx, headings, holding, paragraph, refusal, run
from support import passages

LEVELS = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("lowerRoman", "(%4)")]
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (form, text) in enumerate(LEVELS)
    )
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="1"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
)
STYLES = (
    '<w:style w:styleId="Rule"><w:pPr><w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    '<w:style w:styleId="Heir"><w:basedOn w:val="Rule"/></w:style>'
    '<w:style w:styleId="Topic"><w:name w:val="Topic"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
    '<w:style w:styleId="H2"><w:name w:val="heading 2"/></w:style>'
)


@pytest.fixture
def read(build):
    return lambda *body, **parts: build({"manual.docx": docx(*body, styles=STYLES, numbering=NUMBERING, **parts)})


def cell(text, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(text)}</w:tc>"


def table(*rows):
    return "<w:tbl>" + "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in rows) + "</w:tbl>"


def test_a_file_from_another_writer_is_read(build):
    document, file = python_docx.Document(), io.BytesIO()
    document.add_heading("Keepers' manual", 0)
    document.add_heading("Duties", 1)
    document.add_paragraph("Every day:")
    document.add_paragraph("trim the wick", "List Bullet")
    document.add_paragraph("top and bottom", "List Bullet 2")
    document.sections[0].header.paragraphs[0].text = "Not for circulation"
    document.save(file)
    (record,) = passages(build({"manual.docx": file.getvalue()}))
    assert record.label == "Keepers' manual > Duties"
    assert record.text == "Every day:\n\n• trim the wick\n  • top and bottom"


def test_numbers_are_those_that_word_displays(read):
    snapshot = read(
        paragraph("Lamps", style="Topic", numbered=(1, 0)),
        paragraph("Automatic, if:", numbered=(1, 1)),
        paragraph("it is dark, or", numbered=(1, 2)),
        paragraph("foggy.", numbered=(1, 3)),
        paragraph("Inherited.", style="Heir"),
        paragraph("Oil", style="Topic", numbered=(1, 0)),
        paragraph("Another list goes on counting.", numbered=(2, 1)),
        paragraph("Restarted.", numbered=(3, 1)),
        paragraph("Continued.", numbered=(3, 1)),
        paragraph("9.4 Typed."),
    )
    records = passages(snapshot)
    assert [record.locator.split()[1] for record in records] == ["1.1", "1.2", "2.1", "2.7", "2.8", "9.4"]
    assert records[0].text == "1.1 Automatic, if:\n\n(a) it is dark, or\n  (i) foggy."
    assert headings(records[2]) == ["2. Oil"]


def test_whole_numbers_that_run_across_headings_number_paragraphs(read):
    rules = [paragraph(f"Rule {word} applies.", numbered=(1, 0)) for word in ("one", "two", "three")]
    snapshot = read(paragraph("Lamps", style="H2"), *rules[:2], paragraph("Oil", style="H2"), rules[2])
    assert [record.locator for record in passages(snapshot)] == ["paragraph 1", "paragraph 2", "paragraph 3"]


def test_bold_lines_are_headings_and_bold_sentences_are_not(read):
    body = []
    for chapter in ("CHAPTER 1 - LAMPS", "CHAPTER 2 - OIL"):
        body += [paragraph(run(chapter, "<w:b/>")), paragraph(run("Storage", "<w:b/><w:u w:val='single'/>"))]
        body += [paragraph(run("Never smoke.", "<w:b/>")), paragraph(f"Keep {chapter[12:]} in a cool place. " * 3)]
    record = holding(read(*body), "Keep OIL")
    assert headings(record) == ["CHAPTER 2 - OIL", "Storage"] and record.text.startswith("Never smoke.")


def test_a_sentence_in_a_heading_style_is_a_rule(read):
    (record,) = passages(read(paragraph("The keeper must light the lamp.", style="H2", numbered=(1, 1))))
    assert record.locator == "paragraph 1.1"


def test_merged_cells_are_repeated(read):
    start, rest, wide = '<w:vMerge w:val="restart"/>', "<w:vMerge/>", '<w:gridSpan w:val="2"/>'
    rows = [
        [cell("Home", start), cell("Rate", wide)],
        [cell("", rest), cell("Summer"), cell("Winter")],
        [cell("Boat", start), cell("£1"), cell("£2")],
        [cell("", rest), cell("£3", wide)],
    ]
    assert passages(read(table(*rows)))[0].text.split("\n") == [
        "| Home | Rate Summer | Rate Winter |",
        "| --- | --- | --- |",
        "| Boat | £1 | £2 |",
        "| Boat | £3 | £3 |",
    ]


def test_a_footnote_follows_the_rule_that_calls_it(read):
    called = run("1.1 Oil") + '<w:r><w:footnoteReference w:id="5"/></w:r>' + run(" is free.")
    note = f'<w:footnote w:id="5">{paragraph("Or paraffin.")}</w:footnote>'
    snapshot = read(paragraph(called), paragraph("1.2 Wicks are not."), footnotes=note)
    assert [r.text for r in passages(snapshot)] == ["1.1 Oil[1] is free.\n\n[1] Or paraffin.", "1.2 Wicks are not."]


def test_tracked_changes_are_read_as_accepted_and_hidden_text_is_not_read(read):
    changed = run("The limit is ") + f"<w:del>{run('£5')}</w:del><w:ins>{run('£6')}</w:ins>" + run("?", "<w:vanish/>")
    snapshot = read(
        paragraph(f"<w:del>{run('Gone.')}</w:del>", style="Rule", properties="<w:rPr><w:del/></w:rPr>"),
        paragraph(changed, style="Rule"),
    )
    assert [record.text for record in passages(snapshot)] == ["1.1 The limit is £6"]


def test_a_text_box_is_read(read):
    box = f"<w:r><w:pict><w:txbxContent>{paragraph('Mind the step.')}</w:txbxContent></w:pict></w:r>"
    assert passages(read(paragraph(run("Climb up.") + box)))[0].text == "Climb up.\n\nMind the step."


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("old.doc", b"\xd0\xcf\x11\xe0", "save it as DOCX"),
        ("renamed.docx", b"\xd0\xcf\x11\xe0", "old .doc file"),
        ("locked.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("cut.docx", docx(paragraph("Words"))[:300], "damaged"),
        ("broken.docx", docx("<w:p>"), "damaged"),
        ("wide.docx", docx(table([cell("a"), cell("b", '<w:gridSpan w:val="99999999"/>')])), "columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_reported(build, name, content, reason):
    assert reason in refusal(build, name, content)


def test_a_zip_bomb_is_refused(build):
    bomb = docx(" " * (65 << 20))
    assert len(bomb) < 100_000 and "64 MiB" in refusal(build, "bomb.docx", bomb)
