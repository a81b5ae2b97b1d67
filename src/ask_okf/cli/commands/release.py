"""Serve a version. Releasing an earlier one rolls back."""

from argparse import ArgumentParser, Namespace

from .. import options
from ..output import emit, say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("version", metavar="VERSION", help="a version, or its first 7 or more digits")
    options.add_bundle(parser, "the bundle (default: the one that has the version)")
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    snapshot = options.store_of(arguments).release(arguments.version, bundle=arguments.bundle)
    if arguments.json:
        emit({"bundle": snapshot.bundle, "version": snapshot.version})
    else:
        say(f'Released: questions about "{snapshot.bundle}" now use version {snapshot.version}.')
