"""Prove that each answer in a run folder came from its receipt, prompt, client version and captured output."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from ...canonical import encode, sha256
from ...errors import InputError
from ..clients import client_for
from ..files import written_json
from .answer import ASSISTED, Submitted, read_answers
from .cells import ANSWERS, PROMPT, STDERR, STDOUT, CellFiles, Receipt, cells_in
from .matrix import Matrix, read_matrix, why_not_held_out
from .models import identity_of
from .reading import read_bytes
from .replies import answers_from
from .report import CellSummary
from .reviews import reviews_of
from .schemas import MalformedAnswerError
from .scoring import Submission
from .study import Study


class UnprovedError(InputError):
    """A cell's files do not bear out its receipt."""


def gather(study: Study[Any], paths: Iterable[Path]) -> Submission:
    """Run folders and loose files of answers, with the reviews that people recorded. Raises InputError."""
    paths = list(paths)
    runs = [path for path in paths if path.is_dir()]
    submission = Submission(read_answers(path for path in paths if path not in runs))
    if not runs:
        submission.not_held_out.append("Only a run folder can show that the pack was held out.")
    if len(runs) > 1:
        submission.not_held_out.append("The answers come from more than one matrix.")
    for run in runs:
        _add_run(study, run, submission)
    return submission


def _add_run(study: Study[Any], run: Path, submission: Submission) -> None:
    matrix = read_matrix(run)
    if matrix.artifacts != study.artifacts:
        raise InputError(f"{run} evaluated another bundle, or another version of it. Name its pack with --gold.")
    submission.not_held_out += why_not_held_out(study, matrix)
    for files in cells_in(run):
        receipt = files.receipt()
        submission.cells.append(CellSummary(cell=files.cell, status=receipt.status, sandbox=receipt.start.sandbox))
        if receipt.status != "answered":
            continue
        try:
            answers = proved_answers(study, matrix, files, receipt)
        except UnprovedError as error:
            submission.unproved.append(str(error))
            continue
        reviews = reviews_of(files)
        for answer in answers:
            review = reviews.get(sha256(encode(answer)))
            fields = answer | {"manual_review": to_builtins(review)} if review else answer
            submission.answers.append(Submitted(files.cell, fields, bound=True))
    if any(cell.sandbox == "opted-out" for cell in submission.cells):
        submission.not_held_out.append("A client ran with no sandbox, so it could have read the expectations.")


def proved_answers(study: Study[Any], matrix: Matrix, files: CellFiles, receipt: Receipt) -> list[dict[str, object]]:
    """The answers, made again from the captured output. Raises UnprovedError."""
    start = receipt.start

    def require(holds: object, otherwise: str) -> None:
        if not holds:
            raise UnprovedError(f"{files.cell}: {otherwise}.")

    def stored(suffix: str, digest: str | None) -> bytes:
        path = files.path(suffix)
        require(path.is_file(), f"{path.name} is missing")
        require(sha256(data := read_bytes(path)) == digest, f"{path.name} differs from its receipt")
        return data

    require(files.started.exists(), "the record of its start is missing")
    require(files.first_receipt().start == start, "its receipt differs from the one written before the call")
    require(start.matrix_sha256 == sha256(encode(matrix)), "it belongs to another matrix, or matrix.json was edited")
    require(start.model == identity_of(start.client, start.client_version), "its model is not its client's")
    require(study.questions.keys() >= set(start.question_ids), "the pack no longer has its questions")
    prompt = study.prompt([study.questions[id_] for id_ in start.question_ids], start.condition)
    require(stored(PROMPT, start.prompt_sha256) == prompt.encode(), "this pack and bundle give another prompt")
    stored(STDERR, receipt.raw_stderr_sha256)
    reply = client_for(start.client).read(stored(STDOUT, receipt.raw_stdout_sha256))
    had_tools = start.condition == ASSISTED and study.staged
    require(reply.error is None and reply.tool_events is not None, "its output is not that of a finished call")
    require(had_tools or not reply.tool_events, "its output shows that it used a tool")
    try:
        answers = answers_from(study, start, reply.answer)
    except MalformedAnswerError as error:
        raise UnprovedError(f"{files.cell}: in its output, {error}.") from None
    require(stored(ANSWERS, receipt.answers_sha256) == written_json(answers), "its answers are not those of its output")
    return answers
