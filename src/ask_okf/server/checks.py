"""What a request must be before anyone looks at who sent it: its host, origin and body."""

import asyncio
import re

from starlette.requests import Request

from .config import MAX_BODY_BYTES, MCP_PATHS, Config, host_named, is_address, is_loopback

_ASSISTANT_ORIGINS = ("https://chatgpt.com", "https://chat.openai.com")
_AUTHORITY = re.compile(r"([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?")


class Refusal(Exception):
    def __init__(self, status: int, message: str, *, retry_after: int = 0) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


def check_host(config: Config, request: Request) -> None:
    """A page can point a name of its own at this machine (DNS rebinding). It cannot do that with an IP address."""
    given = request.headers.getlist("host")
    name = host_named(given[0]) if len(given) == 1 and _AUTHORITY.fullmatch(given[0]) else ""
    known = (*config.allowed_hosts, host_named(config.origin), config.host.lower())
    if not name or not (name in known or is_loopback(name) or (is_address(name) and not is_loopback(config.host))):
        raise Refusal(403, "This Host is not allowed. The service's owner can set --public-url, or add --allow-host.")


def foreign_origin(config: Config, request: Request) -> str | None:
    """The request's Origin if it is another site's and is allowed. Raises Refusal if it is not allowed."""
    origin = ",".join(request.headers.getlist("origin")).lower()
    if not origin or origin == config.public_url or origin.partition("://")[2] == request.headers["host"].lower():
        return None
    if origin in config.allowed_origins or (origin in _ASSISTANT_ORIGINS and request.scope["path"] in MCP_PATHS):
        return origin
    raise Refusal(403, "This Origin is not allowed. The service's owner can set --public-url, or add --allow-origin.")


def check_mcp_request(request: Request) -> None:
    if request.scope["query_string"]:
        raise Refusal(400, "This address takes no query string. Remove it, and send any token as a header.")
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if request.method == "POST" and media_type != "application/json":
        raise Refusal(415, "The body must be JSON. Send it as application/json.")


async def read_body(config: Config, request: Request) -> bytes:
    """Raises Refusal, or ClientDisconnect."""
    too_large = Refusal(413, f"The request is over the limit of {MAX_BODY_BYTES >> 10} KiB. Send less.")
    if request.headers.get("content-encoding", "identity") != "identity":
        raise Refusal(415, "Compressed requests are not accepted. Send it with no Content-Encoding.")
    # A little too much is still read: a client that is cut off while it sends may never see the refusal.
    if int(request.headers.get("content-length", 0)) > 16 * MAX_BODY_BYTES:
        raise too_large
    body, size = bytearray(), 0
    try:
        async with asyncio.timeout(config.body_seconds):
            async for chunk in request.stream():
                if (size := size + len(chunk)) <= MAX_BODY_BYTES:
                    body += chunk
                elif size > 16 * MAX_BODY_BYTES:
                    break
    except TimeoutError:
        if size <= MAX_BODY_BYTES:
            raise Refusal(408, f"The request took over {config.body_seconds:g} seconds to arrive. Try again.") from None
    if size > MAX_BODY_BYTES:
        raise too_large
    return bytes(body)
