"""The tools on offer, and the one way to call them."""

from collections.abc import Iterable, Mapping
from typing import Any

import jsonschema_rs

from ..errors import InputError
from . import asking
from .tool import Reply, Setting, Tool

TOOLS: tuple[Tool, ...] = (asking.ASK_OKF,)


class Toolbox:
    def __init__(self, tools: Iterable[Tool] = TOOLS) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self._validators = {name: jsonschema_rs.validator_for(dict(t.input_schema)) for name, t in self.tools.items()}

    def call(self, setting: Setting, name: str, arguments: Mapping[str, Any]) -> Reply:
        """This blocks. Raises AskOkfError, whose message is safe to show the caller."""
        if name not in self.tools:
            raise InputError(f"There is no such tool. Use one of: {', '.join(self.tools)}.")
        for error in self._validators[name].iter_errors(arguments):
            raise InputError(f"The arguments do not fit the tool's schema: {error.message[:200]}. Correct them.")
        return self.tools[name].answer(setting, arguments)
