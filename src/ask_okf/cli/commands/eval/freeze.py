"""Seal a held-out question pack before any model sees it. Only its first matrix can then be promoted."""

from argparse import ArgumentParser, Namespace

from ... import options
from ...output import emit, say
from ._study import add_runs, add_study, runs_of, study_of


def configure(parser: ArgumentParser) -> None:
    add_study(parser)
    add_runs(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    from ....studies.consumer.matrix import freeze

    seal = freeze(study_of(arguments), runs_of(arguments))
    if arguments.json:
        emit(seal)
        return
    say(f"{seal.pack} was sealed at {seal.sealed_at}, as {seal.study_sha256}.", "green")
    say("Send that digest to whoever will rely on the result. Any edit breaks the seal.")
