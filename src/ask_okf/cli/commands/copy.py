"""Copy a bundle, with its versions and history, to another store. Every digest is checked."""

from argparse import ArgumentParser, Namespace

from .. import options
from ..output import emit, progress_bars, say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("destination", metavar="DESTINATION", help="a folder, or s3://BUCKET/PREFIX")
    options.add_bundle(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    from ...store.store import Store
    from ...text import counted

    destination = Store(arguments.destination)
    with progress_bars() as progress:
        copied = options.store_of(arguments).copy(destination, bundle=arguments.bundle, progress=progress)
    if arguments.json:
        emit(copied)
    else:
        size = f"{counted(copied.versions, 'version')} in {counted(copied.files, 'file')}"
        when = "now" if copied.log_entries else "already"
        say(f'"{copied.bundle}" is {when} at {destination.address}: {size}, all verified.')
