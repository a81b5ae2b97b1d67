"""The toolbox as an MCP server."""

from importlib.metadata import version
from typing import Any

import anyio.to_thread
import mcp_types as mcp
import msgspec
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ..canonical import encode
from ..errors import AskOkfError
from ..tools.tool import Setting
from ..tools.toolbox import Toolbox

_READ_ONLY = mcp.ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


def mcp_server(toolbox: Toolbox, setting: Setting) -> Server[Any]:
    async def list_tools(_context: object, _params: object) -> mcp.ListToolsResult:
        return mcp.ListToolsResult(
            tools=[
                mcp.Tool(
                    name=tool.name,
                    description=tool.description,
                    input_schema=dict(tool.input_schema),
                    output_schema=dict(tool.output_schema),
                    annotations=_READ_ONLY,
                )
                for tool in toolbox.tools.values()
            ]
        )

    def answer(params: mcp.CallToolRequestParams) -> mcp.CallToolResult:
        try:
            body = encode(toolbox.call(setting, params.name, params.arguments or {}).body)
        except AskOkfError as error:
            return mcp.CallToolResult(content=[mcp.TextContent(text=str(error))], is_error=True)
        return mcp.CallToolResult(
            content=[mcp.TextContent(text=body.decode())], structured_content=msgspec.json.decode(body)
        )

    async def call_tool(_context: object, params: mcp.CallToolRequestParams) -> mcp.CallToolResult:
        return await anyio.to_thread.run_sync(answer, params)

    return Server("ask-okf", version=version("ask-okf"), on_list_tools=list_tools, on_call_tool=call_tool)


async def serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
