"""Show a document's passages as they were cut, or list the documents."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import options
from ..output import emit, say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a file's name in the bundle, or its path")
    options.add_snapshot(parser, audit=True)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    from ...text import counted
    from ..evidence import show_passage

    snapshot = options.snapshot_of(arguments)
    sources = snapshot.sources()
    if arguments.file is None:
        if arguments.json:
            emit({"sources": sources})
        for source in () if arguments.json else sources:
            say(f"{source.name}: {source.title} ({counted(source.passages, 'passage')})")
        return
    path = "/" + Path(arguments.file).as_posix()
    name = max((source.name for source in sources if path.endswith("/" + source.name)), key=len, default=arguments.file)
    records = [passage.record for passage in snapshot.passages(name)]
    if arguments.json:
        emit({"passages": records})
    for number, record in enumerate(() if arguments.json else records, 1):
        show_passage(number, record)
