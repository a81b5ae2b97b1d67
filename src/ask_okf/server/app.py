"""The HTTP application."""

from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from ..tools.tool import Setting
from ..tools.toolbox import Toolbox
from .protocol import mcp_server


def http_app(toolbox: Toolbox, setting: Setting) -> Starlette:
    security = TransportSecuritySettings(allowed_hosts=["127.0.0.1:*", "localhost:*"])
    manager = StreamableHTTPSessionManager(
        mcp_server(toolbox, setting), stateless=True, json_response=True, security_settings=security
    )
    endpoint = StreamableHTTPASGIApp(manager)

    def health(_request: Request) -> JSONResponse:
        return JSONResponse({"service": "ask-okf", "ready": True, "bundles": setting.store.served_bundles()})

    routes = [Route("/okf/mcp", endpoint), Route("/mcp", endpoint), Route("/health", health)]
    return Starlette(routes=routes, lifespan=lambda _app: manager.run())
