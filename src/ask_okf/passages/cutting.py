"""Cut a document into passages: one for each numbered paragraph, and one for each section's unnumbered text."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..canonical import utf16_length
from ..model import MAX_TEXT
from ..sources.document import Block, Document, Excerpt, Footnote, Heading, Navigation, Paragraph
from ..text import words
from .likeness import sketch
from .passage import Passage, Reading
from .splitting import Part, Prose, split


@dataclass(slots=True)
class _Run:
    """Blocks that belong in one passage, if its length allows."""

    headings: tuple[Heading, ...]
    number: str = ""
    is_navigation: bool = False
    blocks: list[Prose] = field(default_factory=list)


def cut(document: Document) -> Reading:
    excerpts = [passage for block in document.blocks if isinstance(block, Excerpt) for passage in _excerpt(block)]
    passages = [passage for run in _runs(document.blocks) for passage in _passages(document, run)]
    return Reading(
        about=document.about,
        passages=(*excerpts, *passages),
        sketch=sketch(passage.text for passage in passages),
        pages=len(document.printed_pages),
        unread_pages=document.unread_pages,
        warnings=document.warnings,
    )


def _excerpt(block: Excerpt) -> Iterator[Passage]:
    """One passage, unless it is longer than the wire allows a record to be."""
    fits = utf16_length(block.text) <= MAX_TEXT
    texts = [block.text] if fits else [part.text for part in split([Paragraph(block.text)])]
    for position, text in enumerate(texts):
        locator, title, url = block.locator, block.title, block.url
        yield Passage(text=text, locator=locator, number=locator, title=title, url=url, continues=position > 0)


def _runs(blocks: tuple[Block, ...]) -> Iterator[_Run]:
    run = _Run(())
    for block in blocks:
        if isinstance(block, Excerpt):
            continue
        if isinstance(block, Heading):
            yield run
            run = _Run((*(heading for heading in run.headings if heading.level < block.level), block))
            continue
        number = block.number if isinstance(block, Paragraph) else ""
        if number or (isinstance(block, Navigation) != run.is_navigation and not isinstance(block, Footnote)):
            yield run
            run = _Run(run.headings, number, isinstance(block, Navigation))
        run.blocks.append(block)
    yield run


def _passages(document: Document, run: _Run) -> Iterator[Passage]:
    headings = tuple(heading.text for heading in run.headings)
    if headings and words(headings[0]) == words(document.about.title):
        headings = headings[1:]
    anchor = next((heading.anchor for heading in reversed(run.headings) if heading.anchor), "")
    for position, part in enumerate(split(run.blocks)):
        yield Passage(
            text=part.text,
            locator=_locator(document, run, part),
            headings=headings,
            number=run.number,
            fragment=f"page={part.first}" if document.unit == "PDF page" else anchor,
            links=part.links,
            continues=position > 0,
            is_navigation=run.is_navigation,
        )


def _locator(document: Document, run: _Run, part: Part) -> str:
    paragraph = f"paragraph {run.number}" if run.number else ""
    if document.unit in ("line", "") and paragraph:
        return paragraph
    if not document.unit:
        return f'section "{run.headings[-1].text}"' if run.headings else "start of the document"
    place = f"{document.unit}{'s' * (part.last > part.first)} {_span(str(part.first), str(part.last))}"
    printed = document.printed_pages[part.first - 1 : part.last]
    if printed and printed[0] and printed[-1] and printed[0] != str(part.first):
        place += f" (printed {_span(printed[0], printed[-1])})"
    return f"{place}, {paragraph}" if paragraph else place


def _span(first: str, last: str) -> str:
    return first if first == last else f"{first}-{last}"
