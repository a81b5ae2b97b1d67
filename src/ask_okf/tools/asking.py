"""The tool that returns a whole package, and the arguments that every tool about a package shares."""

from collections.abc import Mapping
from typing import Any

from ..delivery.replay import Replayed, replay
from ..package import BUDGET_RANGES, Budget
from ..store.log import BUNDLE_PATTERN
from .tool import Reply, Schema, Setting, Tool

PACKAGE_ARGUMENTS: Schema = {
    "question": {"type": "string", "minLength": 1, "maxLength": 2_000, "pattern": r"^[\s\S]*\S[\s\S]*$"},
    "bundle": {"type": "string", "pattern": BUNDLE_PATTERN},
    "version": {"type": "string", "pattern": "^[0-9a-f]{40}$"},
    "engine_id": {"type": "string", "pattern": "^urn:okf:context-engine:sha256:[0-9a-f]{64}$"},
    "context_id": {"type": "string", "pattern": "^urn:sha256:[0-9a-f]{64}$"},
    "budget": {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            name: {"type": "integer", "minimum": least, "maximum": most}
            for name, (least, most) in BUDGET_RANGES.items()
        },
    },
}


def package_for(setting: Setting, arguments: Mapping[str, Any]) -> Replayed:
    snapshot = setting.store.served(arguments.get("bundle"), arguments.get("version"))
    budget = Budget(**{name: int(limit) for name, limit in arguments.get("budget", {}).items()})
    return replay(
        snapshot,
        arguments["question"],
        budget,
        context_id=arguments.get("context_id"),
        engine_id=arguments.get("engine_id"),
    )


ASK_OKF = Tool(
    "ask_okf",
    "Get the whole evidence package for a question.",
    {"type": "object", "additionalProperties": False, "required": ["question"], "properties": PACKAGE_ARGUMENTS},
    {"type": "object"},
    lambda setting, arguments: Reply(package_for(setting, arguments).package),
)
