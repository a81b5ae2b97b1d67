"""Serve the store to AI assistants over MCP."""

from argparse import ArgumentParser, Namespace

from .. import options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--http", action="store_true", help="listen on loopback (default: standard input and output)")
    parser.add_argument("--port", type=int, default=8765, metavar="N", help="default 8765")
    options.add_store(parser)


def run(arguments: Namespace) -> None:
    import anyio
    import uvicorn

    from ...server.app import http_app
    from ...server.protocol import mcp_server, serve_stdio
    from ...tools.tool import Setting
    from ...tools.toolbox import Toolbox

    store = options.store_or_demo(arguments)
    if arguments.http:
        app = http_app(Toolbox(), Setting(store, f"http://127.0.0.1:{arguments.port}"))
        uvicorn.run(app, host="127.0.0.1", port=arguments.port, access_log=False)
    else:
        anyio.run(serve_stdio, mcp_server(Toolbox(), Setting(store, None)))
