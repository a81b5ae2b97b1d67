"""Free space by deleting versions that were never released, or that you name."""

from argparse import ArgumentParser, Namespace

from ...errors import InputError
from .. import options
from ..output import confirmed, emit, say, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("versions", nargs="*", metavar="VERSION", help="default: all that may go")
    parser.add_argument("--force", action="store_true", help="also versions that were released; ends their replay")
    parser.add_argument("--yes", action="store_true", help="with --force, do not ask first")
    parser.add_argument("--dry-run", action="store_true", help="say what would go, and delete nothing")
    options.add_bundle(parser, "only this bundle (default: all)")
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    from ...text import counted

    store = options.store_of(arguments)
    result = store.prune(arguments.versions, bundle=arguments.bundle, force=arguments.force, dry_run=True)
    for each in result.versions:
        effect = "its review links and packages will no longer replay" if each.was_released else "never served"
        warn(f"{each.bundle} {each.version[:12]}, built {each.built_at:%Y-%m-%d}: {effect}.")
    if not arguments.dry_run:
        ends_replays = any(each.was_released for each in result.versions)
        if ends_replays and not arguments.yes and not confirmed("End those replays?"):
            raise InputError("Nothing was deleted. Add --yes to end those replays.")
        # Exactly the versions that were announced, whatever has been built since.
        named = [each.version for each in result.versions]
        result = store.prune(named, bundle=arguments.bundle, force=arguments.force and ends_replays)
    if arguments.json:
        emit(result)
    else:
        verb = "Would prune" if arguments.dry_run else "Pruned"
        say(f"{verb} {counted(len(result.versions), 'version')}, freeing {result.bytes_freed / 1e6:,.1f} MB.")
