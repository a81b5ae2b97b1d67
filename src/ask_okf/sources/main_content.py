"""Tell a web page's own content from the site around it, by the roles and names that its markup gives its parts."""

import re

from lxml.etree import _Element as Element

_NEVER = frozenset(
    "audio canvas dialog head iframe nav noscript object script select style svg template textarea video".split()  # noqa: SIM905
)
_ROLES = frozenset(("alertdialog", "banner", "complementary", "contentinfo", "dialog", "menu", "navigation", "search"))
_NAMED = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|pagination|toc|feedback|share|sharing|social|skip"
    r"|(?:cookies?|consent)[-_]*(?:banner|bar|notice|consent|message|law|popup|control)?|print-link|headerlink"
    r"|(?:site|page|global)[-_]?(?:header|footer)|footer|masthead|visually-?hidden|sr-only)(?![a-z])"
)
_UNSHOWN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def main_content(page: Element) -> Element:
    """The element that holds the content. Whatever in it is not content is removed from the page."""
    for element in list(page.iter(*_NEVER)):
        _remove(element)
    mains = [each for each in page.iter() if each.tag == "main" or each.get("role") == "main"]
    articles = list(page.iter("article"))
    whole = _size(page)
    main = max(mains, key=_size, default=None)
    if main is None or not _size(main):
        main = articles[0] if len(articles) == 1 and _size(articles[0]) * 2 > whole else page
    size = _size(main)
    waiting = list(main)
    while waiting:
        element = waiting.pop()
        # A wrapper may be named for the sidebar that it makes room for, so what holds most of the text always stays.
        if _is_furniture(element, main is page) and _size(element) <= size * 0.7 and element.find(".//h1") is None:
            _remove(element)
        else:
            waiting += element
    return main


def _is_furniture(element: Element, in_whole_page: bool) -> bool:
    if element.get("role") in _ROLES or _UNSHOWN.search(element.get("style", "")):
        return True
    # Tabs and folded sections are hidden only until they are opened.
    if element.get("hidden") not in (None, "until-found") and element.get("role") not in ("tabpanel", "region"):
        return True
    if element.tag in ("button", "form"):
        return next(element.iterancestors(*_HEADINGS), None) is None
    if in_whole_page and element.tag in ("header", "footer", "aside"):
        return next(element.iterancestors("article", "section"), None) is None
    # The ID of a heading or a section is made from its words, and a policy may well have a section on cookies.
    named_by_words = element.tag in (*_HEADINGS, "section", "a", "p") or (len(element) and element[0].tag in _HEADINGS)
    names = element.get("class", "") + " " + ("" if named_by_words else element.get("id", ""))
    return bool(_NAMED.search(names.lower()))


def _size(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def _remove(element: Element) -> None:
    """Empty it, but keep the text that follows it."""
    element.clear(keep_tail=True)  # type: ignore[call-arg]
