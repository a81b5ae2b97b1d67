"""Serve the store to AI assistants over MCP, and with --http to people too.

Each option that takes a value can also be set in the environment: --public-url as ASK_OKF_PUBLIC_URL, and so on.
Set ASK_OKF_TOKEN to require that bearer token over HTTP.
"""

import os
import re
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ...errors import InputError
from .. import options
from ..output import warn

if TYPE_CHECKING:
    from ...server.config import Config

_OPTIONS = {
    "tools": ("NAMES", "offer only these tools, separated by commas"),
    "public-url": ("URL", "the address at which people reach the service, for links and behind a proxy"),
}
_HTTP_OPTIONS = {
    "host": ("ADDRESS", "the address to listen on (default 127.0.0.1)"),
    "port": ("N", "default 8765; 0 picks a free one"),
    "workers": ("N", "processes (default 1)"),
    "allow-host": ("NAMES", "other names by which the service is reached"),
    "allow-origin": ("URLS", "other sites whose pages may call it"),
    "trusted-proxy": ("ADDRESSES", "proxies, besides loopback, whose X-Forwarded-For is believed"),
    "max-concurrent": ("N", "requests in progress in each worker (default 128)"),
    "rate-limit": ("N", "requests a minute from each client (default 6000; 0 for no limit)"),
    "redis": ("URL", "share the rate limit between workers and replicas"),
    "oauth-issuer": ("URL", "accept the JWT access tokens of this issuer"),
    "oauth-audience": ("NAME", "the audience that they must name (default: the service's address)"),
    "oauth-scope": ("SCOPES", "scopes that they must have"),
    "oauth-keys-url": ("URL", "the issuer's JWKS (default: from its metadata)"),
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--http", action="store_true", help="listen for HTTP (default: standard input and output)")
    options.add_store(parser)
    http = parser.add_argument_group("with --http")
    http.add_argument("--public", action="store_true", help="listen beyond loopback with no token or OAuth")
    for group, table in ((parser, _OPTIONS), (http, _HTTP_OPTIONS)):
        for name, (metavar, about) in table.items():
            group.add_argument(f"--{name}", dest=name, action="append", metavar=metavar, help=about)


def run(arguments: Namespace) -> None:
    if not arguments.http and (stray := [name for name in (*_HTTP_OPTIONS, "public") if getattr(arguments, name)]):
        raise InputError(f"--{stray[0]} applies only to HTTP. Add --http, or leave it out.")

    from ...server.config import Config, is_loopback
    from ...server.running import run_http, run_stdio
    from ...server.stores import Addresses

    given = _Given(arguments)
    config = _config(given, arguments.public) if arguments.http else Config(public_url=given.public_url())
    own = options.store_of(arguments).address
    # A shared service whose store is mistyped or not mounted must not pass fiction off as its owner's guidance.
    is_shared = own.startswith("s3://") or (arguments.http and (config.public_url or not is_loopback(config.host)))
    served = own if is_shared else options.store_or_demo(arguments).address
    if is_shared and options.store_of(arguments).is_empty():
        warn(f"The store at {own} is empty, so nothing is served until a bundle is built or copied there.")
    addresses = Addresses(own, None if served == own else served)
    if arguments.http:
        run_http(given.many("tools"), addresses, config, _announce)
    else:
        run_stdio(given.many("tools"), addresses, config.origin)


class _Given:
    """Options from the command line, else from the environment."""

    def __init__(self, arguments: Namespace) -> None:
        self._arguments = arguments

    def _values(self, name: str) -> list[str]:
        inherited = os.environ.get(f"ASK_OKF_{name.upper().replace('-', '_')}", "")
        # Kubernetes sets ASK_OKF_PORT to tcp://ADDRESS:PORT in every pod beside a Service that is named ask-okf.
        is_injected = name == "port" and inherited.startswith("tcp://")
        return getattr(self._arguments, name) or ["" if is_injected else inherited]

    def one(self, name: str) -> str | None:
        return self._values(name)[-1].strip() or None

    def many(self, name: str) -> list[str]:
        return re.findall(r"[^\s,]+", ",".join(self._values(name)))

    def number(self, name: str, default: int) -> int:
        try:
            return int(self.one(name) or default)
        except ValueError:
            raise InputError(f'--{name} is "{self.one(name)}". Give a whole number.') from None

    def public_url(self) -> str | None:
        from ...server.config import origin_named

        return origin_named("--public-url", url) if (url := self.one("public-url")) else None


def _config(given: _Given, public: bool) -> "Config":
    from ...server.config import Config, OAuth, host_named, origin_named

    audience, keys_url, scopes = given.one("oauth-audience"), given.one("oauth-keys-url"), given.many("oauth-scope")
    if not (issuer := given.one("oauth-issuer")) and (audience or keys_url or scopes):
        raise InputError("OAuth has no issuer, so no token would be checked. Add --oauth-issuer.")
    usual, token = Config(), os.environ.get("ASK_OKF_TOKEN")
    return Config(
        host=(given.one("host") or usual.host).strip("[]"),
        port=given.number("port", usual.port),
        public_url=given.public_url(),
        public=public,
        allowed_hosts=tuple(map(host_named, given.many("allow-host"))),
        allowed_origins=tuple(origin_named("--allow-origin", url) for url in given.many("allow-origin")),
        trusted_proxies=tuple(given.many("trusted-proxy")),
        # An empty token is refused: a secret that failed to load must not leave the service open.
        token=token and token.strip(),
        oauth=OAuth(issuer=issuer, audience=audience, keys_url=keys_url, scopes=tuple(scopes)) if issuer else None,
        workers=given.number("workers", usual.workers),
        max_concurrent=given.number("max-concurrent", usual.max_concurrent),
        rate_limit=given.number("rate-limit", usual.rate_limit),
        redis_url=given.one("redis"),
    )


def _announce(config: "Config") -> None:
    warn(f"Listening on {config.own_origin}")
    warn(f"People: {config.origin}/\nAssistants: {config.origin}/okf/mcp")
    if not config.is_private and (config.public or config.public_url):
        warn("There is no token or OAuth: anyone who can reach this address can read every bundle.")
