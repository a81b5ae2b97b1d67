"""From a cell's questions to a call, and from its reply to answers. Running and scoring both come through here."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import to_builtins

from ..clients.reply import Json
from .answer import Condition
from .asking import Asked
from .cells import Start
from .gates import Question
from .schemas import MalformedAnswerError, Schema, check_against, closed, list_of, one_of, validator_of
from .study import Study

SYSTEM = "You help people to understand guidance. Follow the task exactly, and reply with JSON only."


def reply_schema(study: Study[Any], questions: Sequence[Question], condition: Condition) -> Schema:
    answer = closed(question_id=one_of(*(question.id for question in questions)), **study.reply_fields(condition))
    return closed(answers=list_of(answer, len(questions), len(questions)))


def run_id(matrix_id: str, model_name: str, condition: Condition) -> str:
    return f"{matrix_id}-{model_name}-{condition}"


def answers_from(
    study: Study[Any], start: Start, asked: Mapping[str, Asked], reply: Json | None
) -> list[dict[str, object]]:
    """One complete answer for each of the cell's questions, in their order. Raises MalformedAnswerError."""
    questions = [study.questions[id_] for id_ in start.question_ids]
    check_against(validator_of(reply_schema(study, questions, start.condition)), reply)
    given = {each["question_id"]: each for each in (reply or {})["answers"]}
    if len(given) < len(questions):
        raise MalformedAnswerError("a question was answered twice")
    run = run_id(start.matrix_id, start.model_name, start.condition)
    identity = {
        "run_id": run,
        "observed_at": start.observed_at,
        "model": to_builtins(start.model),
        "condition": start.condition,
    }
    answers = [
        study.completed(given[question.id], start.condition, asked[question.id].brief)
        | identity
        | {"response_id": f"{run}-{question.id}"}
        for question in questions
    ]
    for answer in answers:
        study.read_answer(answer)
    return answers
