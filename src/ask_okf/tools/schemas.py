"""JSON Schemas for tools, in the plain form that every client accepts."""

from typing import Any

import msgspec

from .tool import Schema


def closed(properties: Schema, *required: str) -> Schema:
    """An input schema. Some clients reject unions and nullable types, so `properties` must have none."""
    return {"type": "object", "additionalProperties": False, "required": list(required), "properties": properties}


def integer(least: int, most: int, description: str) -> Schema:
    return {"type": "integer", "minimum": least, "maximum": most, "description": description}


def schema_of(kind: type) -> Schema:
    """The output schema of a typed value, with no references, since not every client resolves them."""
    (root,), parts = msgspec.json.schema_components([kind], ref_template="{name}")

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return [inlined(each) for each in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inlined({k: v for k, v in parts[node["$ref"]].items() if k not in ("title", "description")})
        return {key: inlined(value) for key, value in node.items() if key != "default"}

    schema: Schema = inlined(root)
    return schema
