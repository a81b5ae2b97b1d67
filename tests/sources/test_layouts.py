"""Ways of setting out a manual that are easily mistaken for something else."""

import pytest
from documents import HEIGHT, Pdf, docx, headings, holding, paragraph, refusal
from support import passages

LONG = "The keeper of a lamp may claim the cost of the oil that is burned in it."
RULE = [
    "29001 A keeper may be away where",
    "1. the lamp is out of use or",
    "2. the keeper is",
    "2.1 In hospital or",
    "2.2 At sea.",
    "29002 A deputy must be named.",
]


def in_each_format(lines):
    pdf = Pdf()
    for line in lines:
        pdf.text(line)
    return {
        "pdf": pdf.done(),
        "docx": docx(*map(paragraph, lines)),
        "html": "".join(f"<p>{line}</p>" for line in lines),
        "txt": "\n\n".join(lines),
    }


def numbers(snapshot):
    return [record.provenance[0].locator.partition("paragraph ")[2] for record in passages(snapshot)]


@pytest.mark.parametrize("suffix", ["pdf", "docx", "html", "txt"])
def test_decimal_items_stay_with_their_rule(build, suffix):
    snapshot = build({f"manual.{suffix}": in_each_format(RULE)[suffix]})
    assert numbers(snapshot) == ["29001", "29002"] and "may be away" in holding(snapshot, "At sea").text


def test_a_paragraph_after_a_list_of_two_is_not_its_item(build):
    lines = ["1.9 Do these things:", "1. Trim the wick.", "2. Light it.", "2.1 Oil is bought yearly."]
    assert numbers(build({"manual.txt": "\n\n".join(lines)})) == ["1.9", "2.1"]


def test_a_paragraph_number_may_open_with_initials(build):
    lines = ["LK 1.1. A keeper must apply online.", "LK 1.2. The fee must be paid.", "ISO 9.1 Lamps are exempt."]
    assert numbers(build({"manual.txt": "\n\n".join(lines)})) == ["LK 1.1", "LK 1.2"]


def test_lists_in_different_sections_are_not_one_run_of_paragraphs(build):
    text = "Keepers\n\nA keeper may:\n1. Trim wicks.\n2. Buy oil.\n\n"
    text += "Deputies\n\nA deputy may:\n1. Ring the bell.\n2. Keep the log.\n3. Clean the glass.\n"
    snapshot = build({"manual.txt": text})
    assert numbers(snapshot) == ["", ""] and "A deputy may" in holding(snapshot, "Clean the glass").text


def test_the_last_name_in_a_list_is_no_heading(build):
    snapshot = build({"manual.txt": f"The keepers are:\n\n1. Ada Wick\n\n2. Ben Flint\n\n{LONG}"})
    assert headings(holding(snapshot, "cost of the oil")) == []


def test_a_heading_between_two_contents_lists_is_kept(build):
    listed = "   1.1. Oil\n\n   1.2. Wicks\n\n"
    text = f"   1. Lamps\n\n{listed}   2. Bells\n\n   3. Boats\n\nChapter 1. Lamps\n\n{listed}"
    for heading in ("1.1. Oil", "1.2. Wicks", "Chapter 2. Bells", "Chapter 3. Boats"):
        text += f"{heading}\n\nThis is the whole of the rule on {heading.split()[-1].lower()}.\n\n"
    assert headings(holding(build({"manual.txt": text}), "rule on oil")) == ["Chapter 1. Lamps", "1.1. Oil"]


def test_headings_in_the_margin_head_the_text_beside_them(build):
    pdf = Pdf()
    for number, words in enumerate([("Keepers with", "no partner"), ("Couples",)], 1):
        for line, text in enumerate(words):
            pdf.put(40, pdf.y + 14 * line, text, font="Helvetica-Bold")
        pdf.text(f"1.{number} {LONG}", LONG, LONG, x=170)
    found = passages(build({"manual.pdf": pdf.done()}))
    assert [headings(record) for record in found] == [["Keepers with no partner"], ["Couples"]]
    assert found[0].text == f"1.1 {LONG} {LONG} {LONG}"


def test_a_table_between_a_headers_rule_and_a_footers_does_not_take_the_page(build):
    pdf = Pdf().rule(40, 60, 555).rule(40, 780, 555).heading("Rates").text(f"1.1 {LONG}")
    pdf.table([["Home", "Rate"], *([f"Kind {n}", f"£{n}.50"] for n in range(20))])
    snapshot = build({"manual.pdf": pdf.heading("Appeals").text("1.2 A keeper may appeal.").done()})
    assert numbers(snapshot) == ["1.1", "1.2"] and headings(holding(snapshot, "| Kind 19 | £19.50 |")) == ["Rates"]


def test_a_table_with_inner_rules_alone_keeps_its_first_and_last_rows(build):
    pdf = Pdf().text(LONG)
    top = pdf.y
    pdf.table([["Home", "Rate"], ["Cottage", "£1"], ["Boat", "£2"], ["Tower", "£3"]], across=False, down=False)
    for row in range(4):
        pdf.canvas.line(210, HEIGHT - top - 20 * row, 210, HEIGHT - top - 20 * row - 20)
        if row:
            pdf.rule(60, top + 20 * row, 360)
    (record,) = passages(build({"manual.pdf": pdf.done()}))
    assert record.text.endswith("| Home | Rate |\n| --- | --- |\n| Cottage | £1 |\n| Boat | £2 |\n| Tower | £3 |")


def typed_pdf(*objects):
    """Objects are numbered from 1, and the first is the catalogue. PDFium works out their offsets."""
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def test_tags_give_levels_to_headings_that_look_like_text(build):
    lines = [("H1", "Savings"), ("H2", "Money that is ignored"), ("P", LONG), ("H2", "Land"), ("P", "Land counts.")]
    content = "".join(
        f"/{tag} <</MCID {n}>> BDC BT /F 11 Tf 60 {700 - 30 * n} Td ({text}) Tj ET EMC\n"
        for n, (tag, text) in enumerate(lines)
    )
    elements = " ".join(f"{6 + n} 0 R" for n in range(len(lines)))
    font = "<</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> >> >>"
    data = typed_pdf(
        "<</Type /Catalog /Pages 2 0 R /MarkInfo <</Marked true>> /StructTreeRoot 5 0 R>>",
        "<</Type /Pages /Kids [3 0 R] /Count 1>>",
        f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /StructParents 0 /Resources {font}>>",
        f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        f"<</Type /StructTreeRoot /K [{elements}] /ParentTree <</Nums [0 [{elements}]]>> >>",
        *(f"<</Type /StructElem /S /{tag} /P 5 0 R /Pg 3 0 R /K {n}>>" for n, (tag, _) in enumerate(lines)),
    )
    found = [headings(record) for record in passages(build({"manual.pdf": data}))]
    assert found == [["Savings", "Money that is ignored"], ["Savings", "Land"]]


def test_a_pdf_past_the_page_limit_is_reported(build):
    pages = 20_001
    data = typed_pdf(
        "<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{' '.join(f'{3 + n} 0 R' for n in range(pages))}] /Count {pages}>>",
        *["<</Type /Page /Parent 2 0 R /MediaBox [0 0 595 842]>>"] * pages,
    )
    assert "20,001 pages, over the limit of 20,000" in refusal(build, "long.pdf", data)


@pytest.mark.parametrize(
    ("call", "note"),
    [
        ('<sup><a href="#n">[footnote 1]</a></sup>', '<ol><li id="n"><p>Not gas. <a href="#c">↩</a></p></li></ol>'),
        ('<a class="footnote" href="#n">1</a>', '<dl><dt id="n"><a href="#c">1</a></dt><dd>Not gas.</dd></dl>'),
        ('<a href="#n"><sup>1</sup></a>', '<p><a name="n" href="#c">[1]</a> Not gas.</p>'),
    ],
)
def test_a_web_pages_footnote_follows_its_call(build, call, note):
    page = f'<h2>Oil</h2><p id="c">Fuel is paid for.{call}</p><h2>Bells</h2><p>Bells are rung.</p>{note}'
    texts = [record.text for record in passages(build({"manual.html": page}))]
    assert texts == ["Fuel is paid for.[1]\n\n[1] Not gas.", "Bells are rung."]


def test_a_link_to_a_numbered_paragraph_is_no_footnote(build):
    page = '<h2>Oil</h2><p>See step <a href="#s">2</a>.</p><h2>Bells</h2><p id="s">Bells are rung.</p>'
    assert headings(holding(build({"manual.html": page}), "are rung"))[-1] == "Bells"


@pytest.mark.parametrize("suffix", ["pdf", "docx", "html"])
def test_paragraphs_typed_into_a_table_are_passages(build, suffix):
    rows = [("1", "Oil"), ("1.1", "Oil is paid for."), ("1.2", "Gas is not."), ("2", "Bells"), ("2.1", "Ring twice.")]
    in_word = "".join(f"<w:tr>{''.join(f'<w:tc>{paragraph(cell)}</w:tc>' for cell in row)}</w:tr>" for row in rows)
    files = {
        "pdf": Pdf().table(rows).done(),
        "docx": docx(f"<w:tbl>{in_word}</w:tbl>"),
        "html": "<table>" + "".join(f"<tr><td>{number}<td>{text}" for number, text in rows),
    }
    snapshot = build({f"manual.{suffix}": files[suffix]})
    assert numbers(snapshot) == ["1.1", "1.2", "2.1"] and headings(holding(snapshot, "Ring twice")) == ["2 Bells"]


def test_a_table_with_column_names_stays_a_table(build):
    page = "<table><tr><th>Version<th>Change<tr><td>1.1<td>Oil was added.<tr><td>1.2<td>Gas was dropped.</table>"
    (record,) = passages(build({"manual.html": page}))
    assert record.text.startswith("| Version | Change |")


def test_a_cell_that_holds_only_an_automatic_number_shows_it(build):
    level = '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="4.%1"/></w:lvl>'
    numbering = f'<w:abstractNum w:abstractNumId="1">{level}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
    row = f"<w:tr><w:tc>{paragraph('', numbered=(1, 0))}</w:tc><w:tc>{paragraph(LONG)}</w:tc></w:tr>"
    assert numbers(build({"manual.docx": docx(f"<w:tbl>{row * 2}</w:tbl>", numbering=numbering)})) == ["4.1", "4.2"]


def test_a_list_of_things_that_have_headings_keeps_its_stem(build):
    things = ["Oil", "Wicks", "Bells", "Boats"]
    listed = "".join(f"<li>{thing}" for thing in ["Rope", "Tar", "Paint", "Soap", *things])
    sections = "".join(f"<h2>{thing}</h2><p>{thing} must be counted.</p>" for thing in things)
    snapshot = build({"manual.html": f"<p>The stores are:</p><ul>{listed}</ul>{sections}"})
    assert holding(snapshot, "The stores are").text.endswith("- Boats")
