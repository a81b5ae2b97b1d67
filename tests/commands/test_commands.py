import json
import re

import pytest
from support import ROOT, shared, write


@pytest.fixture
def built(build):
    return build({"a.md": "# Lanterns\n\n## Oil\n\nOil costs £5.\x1b[2J\n"}, "guides")


def test_ask_prints_heading_locator_text_and_gaps(cli, built):
    out = cli("ask", "oil", "zeppelin").out
    assert "1. Lanterns > Oil\n   line 5" in out and "Oil costs £5." in out and "zeppelin" in out
    assert "\x1b" not in out
    assert cli("ask", "oil", "--json").out == built.ask("oil").to_json() + "\n"


def test_search_show_and_list(cli, built, tmp_path):
    assert "Oil costs" in cli("search", "oil").out and "No passage" in cli("search", "zeppelin").out
    assert "a.md: Lanterns (1 passage)" in cli("show").out and "Oil costs" in cli("show", tmp_path / "sources/a.md").out
    assert json.loads(cli("list", "--json").out)["bundles"][0]["released"] == built.version


def test_an_empty_store_uses_the_demonstration_and_says_so(cli, tmp_path):
    ran = cli("ask", "What is the savings limit?")
    assert "Sufficient" in ran.out and "fictional" in ran.err and not (tmp_path / "store").exists()
    assert cli("ask", "oil", "--bundle", "guides").status == 1


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["ask", "oil", "--max-bytes", "10"], "from 8,192 to 524,288"),
        (["ask", "oil", "--bundle", "guide"], "Name one of: guides"),
        (["ask", "oil", "--version", "abcdef0"], "ask-okf list"),
        (["ask", " "], "blank"),
        (["search", "oil", "--limit", "0"], "from 1 to"),
        (["show", "b.md"], 'nearest is "a.md"'),
        (["verify", "nowhere.json"], "Check the path"),
        (["diff"], "no earlier version"),
    ],
)
def test_bad_input_gets_one_line_with_its_remedy(cli, built, arguments, remedy):
    ran = cli(*arguments)
    assert ran.status and not ran.out and ran.err.count("\n") == 1 and remedy in ran.err


def test_verify_accepts_a_package_however_it_was_saved_and_refuses_an_edited_one(cli, built, tmp_path):
    package = built.ask("oil").to_json()
    saved = {"plain": package, "pretty": json.dumps(json.loads(package), indent=2), "shell": package.encode("utf-16")}
    write(tmp_path, saved | {"edited": package.replace("£5", "£9"), "cut": package[:-9]})
    assert [cli("verify", tmp_path / name).status for name in (*saved, "edited", "cut")] == [0, 0, 0, 1, 2]
    assert cli("verify").status == 0


def test_verify_accepts_a_package_from_the_original(cli):
    ran = cli("verify", shared("interop/control-unknown.json"), "--json")
    assert json.loads(ran.out)["package_sha256"].startswith("31782b98")


def test_links_in_the_docs_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    prose = {page: re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S) for page in pages}
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:)([^)#]+)", prose[page])]
    assert links and not [(page.name, link) for page, link in links if not (page.parent / link).exists()]
