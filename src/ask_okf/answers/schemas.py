"""JSON Schemas made from types, so that the two cannot disagree."""

from collections.abc import Mapping
from typing import Any

import msgspec


def schema_of(kind: type) -> dict[str, Any]:
    """With no references and a type on every choice of strings, since some clients accept nothing else."""
    generated = msgspec.json.schema(kind)
    return _written_out(generated, generated["$defs"])


def _written_out(schema: dict[str, Any], definitions: Mapping[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    plain = {key: value for key, value in schema.items() if key not in ("title", "description", "prefixItems")}
    if "properties" in plain:
        plain["properties"] = {name: _written_out(each, definitions) for name, each in plain["properties"].items()}
    if "items" in plain:
        # Our only tuples of fixed length are spans, whose two items are alike.
        plain["items"] = _written_out(plain["items"] or schema["prefixItems"][0], definitions)
    return {"type": "string"} | plain
