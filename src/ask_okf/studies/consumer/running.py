"""Run the cells of a matrix that have never been started."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...text import listed
from ..clients import ClientSettings
from .answer import ASSISTED, MAX_IDENTIFIER, Condition
from .calling import Caller, Cell, Spent
from .cells import CellFiles, cells_in
from .gates import Question
from .matrix import begin, matrix_for
from .models import identity_of
from .replies import run_id
from .stations import Station
from .study import Study

GOLD = "gold"

_PROVIDER_TROUBLE = ("failed", "timeout", "not_started")
_MOST_TROUBLE_IN_A_ROW = 2


class Run:
    """Making one checks the request and calls nothing. Raises InputError."""

    def __init__(
        self,
        study: Study[Any],
        folder: Path,
        models: Mapping[str, ClientSettings],
        conditions: Sequence[Condition],
        packs: Sequence[str],
    ) -> None:
        study.check()
        self._study, self._folder, self._models = study, folder, models
        parts = _parts(study, packs)
        self._gold_only = GOLD in parts
        self.matrix = matrix_for(study, folder, gold_only=self._gold_only)
        # A pack's two conditions run together, so that a run that is stopped early still has pairs.
        self.cells = [
            Cell(model, condition, part, questions)
            for part, questions in parts.items()
            for model in models
            for condition in dict.fromkeys(conditions)
        ]
        self.waiting = [cell for cell in self.cells if not CellFiles(folder, cell.name).spent]
        self.stopped: dict[str, str] = {}
        """Why a model's remaining cells were left for later."""
        for cell in self.waiting:
            self._check_cell(cell)

    def _check_cell(self, cell: Cell) -> None:
        if self._study.staged and cell.condition == ASSISTED and self._models[cell.model].kind == "openai":
            raise InputError(
                f"{cell.model} is an endpoint, which cannot read this pack's files. Use claude or codex, or build "
                "the journey projection as a bundle and start a pack for it with `ask-okf eval init`."
            )
        longest = max(len(question.id) for question in cell.questions)
        if len(run_id(self._folder.name, cell.model, cell.condition)) + longest >= MAX_IDENTIFIER:
            raise InputError("The answers' IDs would be too long. Shorten the matrix ID or the model's name.")

    def spend(self, *, sandboxed: bool, timeout_seconds: float) -> Iterator[Spent]:
        """Every model passes its preflight first, or ClientError is raised and nothing is written."""
        if not self.waiting:
            return
        stations = {
            name: Station(self._models[name], self._study, self._folder.parent, sandboxed=sandboxed)
            for name in dict.fromkeys(cell.model for cell in self.waiting)
        }
        versions = {name: station.preflight() for name, station in stations.items()}
        self._check_models(versions)
        self.matrix = begin(self._study, self._folder, gold_only=self._gold_only)
        trouble = dict.fromkeys(stations, 0)
        for cell in self.waiting:
            if cell.model in self.stopped:
                continue
            station, version = stations[cell.model], versions[cell.model]
            if station.version() != version:
                self.stopped[cell.model] = "its client was updated during the run"
                continue
            caller = Caller(
                study=self._study,
                run=self._folder,
                matrix_id=self.matrix.matrix_id,
                station=station,
                client_version=version,
                timeout_seconds=timeout_seconds,
            )
            if not (spent := caller.spend(cell)):
                continue
            # A failed cell cannot be retried, so an expired key or a used-up quota must not spend them all.
            trouble[cell.model] = trouble[cell.model] + 1 if spent.receipt.status in _PROVIDER_TROUBLE else 0
            if spent.receipt.status == "leaked":
                self.stopped[cell.model] = "it leaked its credential"
            elif trouble[cell.model] == _MOST_TROUBLE_IN_A_ROW:
                self.stopped[cell.model] = f"{_MOST_TROUBLE_IN_A_ROW} calls in a row failed"
            yield spent

    def _check_models(self, versions: Mapping[str, str]) -> None:
        """Within a matrix, one name is one model, and one model has one name."""
        starts = (files.receipt().start for files in cells_in(self._folder))
        known = {start.model_name: (start.client, start.model) for start in starts}
        for name, version in versions.items():
            present = self._models[name], identity_of(self._models[name], version)
            if known.setdefault(name, present) != present:
                raise InputError(
                    f"The settings or client version of {name} have changed since this matrix began. "
                    "Restore them, or choose a new matrix ID."
                )
            if len(twins := [other for other, (_, model) in known.items() if model.id == present[1].id]) > 1:
                raise InputError(f"{' and '.join(twins)} are the same model. Give each a matrix of its own.")


def _parts(study: Study[Any], packs: Sequence[str]) -> Mapping[str, Sequence[Question]]:
    if GOLD in packs:
        if set(packs) != {GOLD}:
            raise InputError("The gold questions are in the numbered packs too. Ask for one kind or the other.")
        return {GOLD: study.gold_questions}
    names = [f"pack-{pack.removeprefix('pack-')}" for pack in packs]
    for pack, name in zip(packs, names, strict=True):
        if name not in study.parts:
            numbers = listed(name.removeprefix("pack-") for name in study.parts)
            raise InputError(f"There is no pack {pack}. Choose gold, or from {numbers}.")
    return {name: study.parts[name] for name in names or study.parts}
