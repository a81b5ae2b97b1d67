"""Start a question pack for a bundle, and a list of the models to try."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ....errors import InputError
from ... import options
from ...output import say
from ._study import PACK_NAME


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="default: this one")
    options.add_bundle(parser)


def run(arguments: Namespace) -> None:
    from importlib.resources import files

    from ....studies.consumer.any_bundle.starter import starter_pack
    from ....studies.consumer.models import MODELS_FILE

    pack, models = arguments.folder / PACK_NAME, arguments.folder / MODELS_FILE
    if pack.exists():
        raise InputError(f"{pack} is already there, and was left alone. Name another folder.")
    text = starter_pack(options.store_of(arguments).open(arguments.bundle))
    arguments.folder.mkdir(parents=True, exist_ok=True)
    pack.write_text(text, "utf-8")
    if not models.exists():
        models.write_bytes(files("ask_okf.studies.consumer").joinpath(MODELS_FILE).read_bytes())
    say(f"Wrote {pack}. Put your own questions in it, and your models in {models}. Then, in that folder:")
    for command in ("check-gold", "run first", "review runs/first --reviewer NAME", "score runs/first"):
        say(f"ask-okf eval {command}", indent=2)
