"""Check that a question pack agrees with its bundle. No model is called."""

from argparse import ArgumentParser, Namespace

from ... import options
from ...output import emit, say
from ._study import add_study, study_of


def configure(parser: ArgumentParser) -> None:
    add_study(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    from ....text import counted

    study = study_of(arguments)
    found = study.check()
    if arguments.json:
        emit(found)
        return
    pack = study.summary
    say(f"{pack.path} agrees with its bundle.", "green")
    say(f"{counted(pack.questions, 'question')}, {pack.gold_cases} for human review. Class: {pack.evidence_class}.")
    for note in study.notes:
        say(f"- {note}", "yellow")
