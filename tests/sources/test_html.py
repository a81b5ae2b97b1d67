import pytest
from documents import headings, holding, refusal
from support import passages

SITE = """<header><a href="/">Isle of Fable</a></header><div id="cookie-banner">We use cookies.</div>
<nav>Home</nav><script>track("visit")</script>{}<footer>Is this page useful?</footer>"""
CONTENT = "<h1>Lamps</h1><h2 id='oil'>Oil</h2><p>Keepers are given oil every month, free of charge.</p>"


@pytest.fixture
def read(build):
    return lambda page: build({"page.html": page})


@pytest.mark.parametrize("holder", ["<main>{}</main>", "<form><div class='with-sidebar'>{}</div></form>", "{}"])
def test_only_the_main_content_is_read(read, holder):
    content = CONTENT + "<div class='step-nav'>Step 1</div><p hidden>Old rule.</p>"
    (record,) = passages(read(SITE.format(holder.format(content))))
    assert (record.label, record.text) == ("Lamps > Oil", "Keepers are given oil every month, free of charge.")


def test_a_section_about_cookies_is_content(read):
    page = CONTENT + "<section id='cookies'><h2 id='cookies-1'>Cookies</h2><p>Bake them on Fridays.</p></section>"
    assert headings(holding(read(page), "Bake")) == ["Cookies"]


def test_a_link_is_the_canonical_address_and_the_headings_anchor(read):
    (record,) = passages(read('<link rel="canonical" href="https://fable.example/lamps">' + CONTENT))
    assert record.url == "https://fable.example/lamps#oil"


def test_lists_keep_their_numbers_and_depth(read):
    page = "<p>Do this:</p><ol type='a' start='2'><li><p>trim</p><ul><li>the <b>wick</b></ul><li>polish</ol>"
    assert passages(read(page))[0].text == "Do this:\n\nb. trim\n  - the wick\nc. polish"


def test_a_table_keeps_its_caption_and_merged_cells(read):
    page = """<table><caption>Rates</caption><tr><th>Home<th>Season<th>Rate
        <tr><th rowspan=2>Boat<td>Summer<td>£1<sup>4</sup><tr><td>Winter<td>£2</table>"""
    assert passages(read(page))[0].text.split("\n") == [
        "Rates",
        "| Home | Season | Rate |",
        "| --- | --- | --- |",
        "| Boat | Summer | £1[4] |",
        "| Boat | Winter | £2 |",
    ]


def test_a_table_that_only_lays_out_the_page_is_no_table(read):
    assert passages(read(f"<table><tr><td></td><td>{CONTENT}</td></tr></table>"))[0].label == "Lamps > Oil"


@pytest.mark.parametrize(
    ("declaration", "encoding"),
    [("", "utf-8"), ("", "utf-16"), ("", "cp1252"), ('<?xml version="1.0" encoding="iso-8859-1"?>', "latin-1")],
)
def test_encodings_give_the_same_text(read, declaration, encoding):
    assert passages(read(f"{declaration}<p>A café pays £5.</p>".encode(encoding)))[0].text == "A café pays £5."


def test_nesting_beyond_the_parsers_limit_is_refused_and_not_cut_short(build):
    assert "nested" in refusal(build, "deep.html", "<p>Shown.</p>" + "<div>" * 3000 + "Lost.")
