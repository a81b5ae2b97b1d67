"""Markdown, plain or OKF. Blocks keep the source's own lines, markup included."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.footnote import footnote_plugin
from msgspec.structs import replace

from ..errors import SourceError
from ..text import to_text
from . import front_matter
from .document import Block, Code, Document, Footnote, Heading, Item, Link, Paragraph, Table
from .limits import MAX_MARKUP_BYTES, MAX_NESTING, check_lines, check_size

# Past its own limit the parser drops text silently, so ours is the lower one and is checked.
_parser = (
    MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10})
    .enable("table")
    .use(footnote_plugin, inline=False, move_to_end=False)
)

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_CODE_OR_COMMENT = re.compile(r"(`[^`]*`)|<!--(?:(?!<!--).)*?-->", re.S)
_NUMBER = re.compile(r"\**(\d{1,3}(?:\.\d{1,3})+[A-Z]?|\d{5})\.?\**\s+[\"'‘“(*_\[]*[A-Z]")
_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_LISTS = ("bullet_list", "ordered_list")


def read(data: bytes) -> Document:
    check_size(len(data), MAX_MARKUP_BYTES)
    about, body, warnings = front_matter.split(to_text(data))
    lines = body.split("\n")
    check_lines(lines)
    tokens = _parser.parse(body)
    if any(token.level > MAX_NESTING for token in tokens):
        raise SourceError(f"Its lists or quotations are nested over {MAX_NESTING} deep. Flatten them.")
    blocks = [block for node in SyntaxTreeNode(tokens).children for block in _blocks(node, lines)]
    outermost = [block for block in blocks if isinstance(block, Heading) and block.level == 1]
    if not about.title and len(outermost) == 1 and outermost[0] is blocks[0]:
        about = replace(about, title=outermost[0].text)
    return Document(about=about, blocks=tuple(blocks), unit="line", warnings=warnings)


def _blocks(node: SyntaxTreeNode, lines: list[str]) -> Iterator[Block]:
    if node.type in _LISTS:
        yield from _items(node, lines, 0)
        return
    start, end = node.map or (0, 0)
    source = "\n".join(lines[start:end]).rstrip()
    first, last, links = start + 1, start + 1 + source.count("\n"), _links(node)
    if node.type == "heading":
        text = re.sub(r"\s*\{#[\w-]+\}$", "", _plain(node))
        if text:
            yield Heading(text, int(node.tag[1]), first=first, last=last, links=links)
    elif node.type == "table":
        columns, *rows = (
            tuple(_uncommented(cell.children[0].content) for cell in row.children)
            for part in node.children
            for row in part.children
        )
        yield Table(tuple(rows), columns, first=first, last=last, links=links)
    elif node.type in ("fence", "code_block"):
        yield Code(source, first=first, last=last)
    elif node.type == "footnote_reference":
        yield Footnote(source, first=first, last=last, links=links)
    elif node.type != "hr":
        text = _COMMENT.sub("", source).strip() if node.type == "html_block" else _uncommented(source).strip()
        if text:
            number = _NUMBER.match(text)
            yield Paragraph(text, number[1] if number else "", first=first, last=last, links=links)


def _items(node: SyntaxTreeNode, lines: list[str], depth: int) -> Iterator[Item]:
    for item in node.children:
        start, end = item.map or (0, 0)
        links: tuple[Link, ...] = ()
        for child in [*item.children, None]:
            if child is not None and child.type not in _LISTS:
                links += _links(child)
                continue
            until, resume = child.map if child is not None and child.map else (end, end)
            if text := _uncommented("\n".join(lines[start:until])).strip():
                yield Item(text, depth, first=start + 1, last=start + 1 + text.count("\n"), links=links)
            if child is not None:
                # A list that opens on its parent's own line already has that line.
                yield from _items(child, lines, depth + 1)
            start, links = resume, ()


def _uncommented(text: str) -> str:
    """Comments are hidden from readers, so they are not evidence."""
    return _CODE_OR_COMMENT.sub(lambda found: found[1] or "", text) if "<!--" in text else text


def _plain(node: SyntaxTreeNode) -> str:
    pieces = (
        part.content if part.type in ("text", "code_inline") else " " * part.type.endswith("break")
        for part in node.walk()
    )
    return " ".join("".join(pieces).split())


def _links(node: SyntaxTreeNode) -> tuple[Link, ...]:
    found = ((part, str(part.attrs["href"])) for part in node.walk() if part.type == "link")
    return tuple(Link(_plain(part), unquote(href)) for part, href in found if href and not _EXTERNAL.match(href))
