"""Write the JSON Schemas of answers, and check against them without quoting what failed."""

from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Any

import jsonschema_rs

from ...errors import InputError

Schema = dict[str, Any]

_FAULTS = {
    "additionalProperties": "has a field that was not asked for",
    "enum": "is not one of its allowed values",
    "maxItems": "has too many items",
    "minItems": "has too few items",
    "maxLength": "is too long",
    "minLength": "is too short",
    "type": "is of the wrong type",
}


class MalformedAnswerError(InputError):
    """An answer does not fit its schema. The message names fields and rules, and never quotes the answer."""


def validator_of(schema: Schema) -> jsonschema_rs.Validator:
    """Raises ValueError for a schema that is invalid or refers to another, since scoring fetches nothing."""
    return jsonschema_rs.validator_for(schema, validate_formats=True, retriever=_never_fetch)


def _never_fetch(uri: str) -> Schema:
    raise ValueError("references to other schemas are not followed")


def check_against(validator: jsonschema_rs.Validator, value: Any) -> None:
    """Raises MalformedAnswerError."""
    try:
        errors = list(islice(validator.iter_errors(value), 8))
    except ValueError:
        raise MalformedAnswerError("the answer holds text or nesting that JSON cannot carry") from None
    # The path within the schema is the owner's wording. The path within the answer might be the model's.
    faults = [f"{'.'.join(_fields(e.evaluation_path)) or 'the answer'} {_fault(e)}" for e in errors]
    if faults:
        raise MalformedAnswerError("; ".join(dict.fromkeys(faults)))


def _fields(path: Sequence[str | int]) -> list[str]:
    return [str(name) for before, name in pairwise(path) if before == "properties"]


def _fault(error: jsonschema_rs.ValidationError) -> str:
    if isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Required):
        return f"lacks {error.kind.property}"
    rule = str(error.schema_path[-1] if error.schema_path else "false")
    return _FAULTS.get(rule, f"fails the rule `{rule}`")


def closed(**properties: Schema) -> Schema:
    """An object with exactly these fields, which is the only kind that strict structured output accepts."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def text(most: int, least: int = 1) -> Schema:
    return {"type": "string", "minLength": least, "maxLength": most}


def one_of(*choices: str) -> Schema:
    return {"type": "string", "enum": list(choices)}


def list_of(item: Schema, most: int, least: int = 0) -> Schema:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}
