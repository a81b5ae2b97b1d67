"""Check a saved package against its identity, or every stored file of a version against its digest."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import options
from ..output import emit, say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("package", nargs="?", type=Path, metavar="FILE", help="a package (default: check a version)")
    options.add_snapshot(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    result, sentence = _package(arguments.package) if arguments.package else _snapshot(arguments)
    if arguments.json:
        emit({"verified": True, **result})
    else:
        say(sentence)


def _package(path: Path) -> tuple[dict[str, object], str]:
    from ...canonical import encode, sha256
    from ...package import Package
    from ...text import counted

    package = Package.from_json(options.read_text(path))
    return (
        {"context_id": package.context_id, "package_sha256": sha256(encode(package))},
        f"Verified: the package, with {counted(len(package.passages), 'passage')}, is {package.context_id}\n"
        "That shows that it is unaltered, if you trust that ID. It does not show who made it.",
    )


def _snapshot(arguments: Namespace) -> tuple[dict[str, object], str]:
    snapshot = options.store_of(arguments).open(arguments.bundle, arguments.version)
    files = snapshot.verify()
    return (
        {"bundle": snapshot.bundle, "version": snapshot.version, "files": files},
        f'Verified: all {files:,} files of "{snapshot.bundle}", version {snapshot.version}, match their digests.',
    )
