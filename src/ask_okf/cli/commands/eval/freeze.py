"""Seal a held-out question pack before any model sees it. Only its first matrix can then be promoted."""

from argparse import ArgumentParser, Namespace

from ... import options
from ...output import emit, say, warn
from ._study import add_runs, add_study, runs_of, study_of


def configure(parser: ArgumentParser) -> None:
    add_study(parser)
    add_runs(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    from ....studies.consumer.matrix import freeze

    study = study_of(arguments)
    seal = freeze(study, runs_of(arguments))
    if not study.pack.promotion_claim_eligible:
        warn("This pack cannot be promoted. If it is meant to be, set promotion_claim_eligible and freeze it again.")
    for note in study.notes:
        warn(note)
    if arguments.json:
        emit(seal)
        return
    say(f"{seal.pack} was sealed at {seal.sealed_at}, as {seal.study_sha256}.", "green")
    say("Send that digest to whoever will rely on the result. Any edit breaks the seal.")
    say("The first run uses these questions up, even if it fails, so try your models on another pack first.")
