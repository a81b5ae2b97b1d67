"""What a tool is, and what it is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..store.store import Store

Schema = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Setting:
    """Where a call is being answered."""

    store: Store
    origin: str | None
    """The address at which people reach the reader's pages, with no closing slash, if there is one."""


@dataclass(frozen=True, slots=True)
class Reply:
    body: object
    """A typed value. Its canonical JSON is both the structured content and the first text block."""


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    input_schema: Schema
    output_schema: Schema
    answer: Callable[[Setting, Mapping[str, Any]], Reply]
    """Given arguments that the input schema has accepted. Raises AskOkfError, whose message the caller sees."""
