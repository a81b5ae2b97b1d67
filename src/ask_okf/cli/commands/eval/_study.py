"""The options that name a question pack, and what they open."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....errors import InputError

if TYPE_CHECKING:
    from ....studies.consumer.study import Study

PACK_NAME = "questions.yaml"
_USUAL_PACKS = (PACK_NAME, "evaluation/ai-consumer/gold-cases.yaml")


def add_study(parser: ArgumentParser) -> None:
    parser.add_argument("--gold", type=Path, metavar="FILE", help=f"the question pack (default: {PACK_NAME})")
    parser.add_argument(
        "--root", type=Path, default=Path(), metavar="DIR", help="where the pack's paths start (default: this folder)"
    )
    parser.add_argument(
        "--schema", type=Path, metavar="FILE", help="a life-course answer schema (default: the one beside the pack)"
    )


def pack_of(arguments: Namespace) -> Path:
    root: Path = arguments.root
    gold: Path | None = arguments.gold
    if gold:
        return gold if gold.exists() else root / gold
    for name in _USUAL_PACKS:
        if (root / name).exists():
            return root / name
    raise InputError(f"There is no {root / PACK_NAME}. Name a pack with --gold, or start one with `ask-okf eval init`.")


def study_of(arguments: Namespace) -> "Study[Any]":
    from ....studies.consumer.profiles import open_study

    return open_study(arguments.root, pack_of(arguments), schema=arguments.schema)
