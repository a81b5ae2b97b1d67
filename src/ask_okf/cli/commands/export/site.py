"""Write a bundle's public content as a static library that people can browse and search."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ... import options
from ._shared import add_check, report


def configure(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--out", type=Path, metavar="FOLDER", help="a new folder, or an earlier export to replace")
    where.add_argument("--onto", type=Path, metavar="SITE", help="an existing site to add to, changing none of it")
    parser.add_argument(
        "--replace-landing", metavar="SHA256", help="with --onto: replace index.html, if this is its digest"
    )
    parser.add_argument("--indexable", action="store_true", help="let search engines list it (default: noindex)")
    options.add_snapshot(parser)
    add_check(parser)


def run(arguments: Namespace) -> None:
    from ....errors import InputError
    from ....web.exports import folder
    from ....web.exports.site import export_site

    landing = arguments.replace_landing and arguments.replace_landing.lower().removeprefix("sha256:")
    if landing is not None and not (arguments.onto and re.fullmatch("[0-9a-f]{64}", landing)):
        raise InputError("--replace-landing goes with --onto. Give it the 64 digits of index.html's SHA-256.")
    store = options.store_or_demo(arguments)
    named = store.open(arguments.bundle, arguments.version)
    if not any(each.version == named.version and each.state != "held" for b in store.bundles() for each in b.versions):
        raise InputError("That version is held, and only released guidance is published. Release it first.")
    export = export_site(store.served(named.bundle, named.version), indexable=arguments.indexable)
    target = arguments.out or arguments.onto
    if arguments.check:
        export = folder.check(export, target, is_overlay=bool(arguments.onto))
    elif arguments.onto:
        export = folder.overlay(export, target, landing)
    else:
        folder.write(export, target)
    report(arguments, export, target, f'"{named.bundle}" (version {named.version[:12]})')
