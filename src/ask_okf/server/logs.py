"""One JSON object a line on standard error. No question, passage or token is ever among the fields."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from pathlib import PurePath

_log = logging.getLogger("ask_okf")


def log(event: str, level: int = logging.INFO, **fields: object) -> None:
    _log.log(level, event, extra={"fields": fields})


def log_failure(error: BaseException) -> None:
    """Say where something failed. An unexpected error's message may quote the request, so it is left out."""
    log("unexpected_error", logging.ERROR, **_whereabouts(error))


def _whereabouts(error: BaseException) -> dict[str, object]:
    frames = traceback.extract_tb(error.__traceback__)[-8:]
    return {"error": type(error).__name__, "at": [f"{PurePath(each.filename).name}:{each.lineno}" for each in frames]}


class _Lines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        when = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line: dict[str, object] = {"time": when, "level": record.levelname.lower()}
        if record.name == _log.name:
            line |= {"event": record.msg, **getattr(record, "fields", {})}
        else:
            # Libraries quote what they could not parse. Only uvicorn's wording is known not to.
            line |= {"event": "library", "logger": record.name, "line": record.lineno}
            if record.name == "uvicorn.error":
                line["message"] = str(record.msg).strip()
            if record.exc_info and record.exc_info[1]:
                line |= _whereabouts(record.exc_info[1])
        return json.dumps({name: value for name, value in line.items() if value is not None}, separators=(",", ":"))


def start_logging() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Lines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    _log.setLevel(logging.INFO)
