"""List the passages that best match some words."""

import textwrap
from argparse import ArgumentParser, Namespace

from .. import options
from ..output import emit, say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="how many (default 10)")
    options.add_snapshot(parser, audit=True)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    from ..evidence import show_passage

    hits = options.snapshot_of(arguments).search(" ".join(arguments.query), arguments.limit)
    if arguments.json:
        emit({"hits": hits})
        return
    for number, hit in enumerate(hits, 1):
        show_passage(number, hit.record, textwrap.shorten(hit.record.text, 280, placeholder=" […]"))
    if not hits:
        say("No passage matches. Try other words.")
