"""Open a question pack with the profile that its `schema` names."""

from pathlib import Path
from typing import Any

from .life_course.formats import GOLD_SCHEMA
from .life_course.study import LifeCourseStudy
from .reading import read_yaml
from .study import Study


def open_study(root: Path, pack: Path, *, schema: Path | None = None) -> Study[Any]:
    """Raises InputError."""
    file = read_yaml(pack)
    named = file.value.get("schema") if isinstance(file.value, dict) else None
    if named == GOLD_SCHEMA:
        return LifeCourseStudy(root.resolve(), file, schema)
    raise file.error("$.schema", f"A question pack starts with `schema: {GOLD_SCHEMA}`.")
