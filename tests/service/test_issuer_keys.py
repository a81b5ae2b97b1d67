"""How an issuer's keys are fetched and kept, on a clock that the test moves."""

import asyncio
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from ask_okf.server import oauth
from ask_okf.server.config import OAuth

KEYS = {name: ec.generate_private_key(ec.SECP256R1()) for name in ("old", "new")}


@pytest.fixture
def issuer(monkeypatch):
    state = SimpleNamespace(published="old", status=200, fetches=0, now=10.0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.fetches += 1
            key = jwt.algorithms.ECAlgorithm.to_jwk(KEYS[state.published].public_key(), as_dict=True)
            self.send_response(state.status)
            self.end_headers()
            self.wfile.write(json.dumps({"keys": [key | {"kid": state.published}]}).encode())

    def admits(key, named=True):
        claims = {"iss": address, "aud": "guidance", "exp": time.time() + 600}
        token = jwt.encode(claims, KEYS[key], "ES256", {"kid": key} if named else None)
        return asyncio.run(checker.verify_token(token)) is not None

    monkeypatch.setattr(oauth, "time", SimpleNamespace(monotonic=lambda: state.now))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        checker = oauth.Issuer(OAuth(issuer=address, audience="guidance", keys_url=address), "")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        state.admits = admits
        yield state
        server.shutdown()


def test_a_new_key_is_learnt_and_an_unknown_one_does_not_flood_the_issuer(issuer):
    assert issuer.admits("old") and not any(issuer.admits("new") for _ in range(5)) and issuer.fetches == 1
    issuer.published, issuer.now = "new", issuer.now + 6
    assert issuer.admits("new") and not issuer.admits("old")


def test_a_key_that_is_no_longer_published_stops_working(issuer):
    assert issuer.admits("old")
    issuer.published, issuer.now = "new", issuer.now + 301
    assert not issuer.admits("old")


def test_an_only_key_need_not_be_named(issuer):
    assert issuer.admits("old", named=False) and not issuer.admits("new", named=False)


def test_keys_outlast_a_short_outage_and_not_a_long_one(issuer):
    assert issuer.admits("old")
    issuer.status, issuer.now = 503, issuer.now + 600
    assert issuer.admits("old")
    with pytest.raises(oauth.IssuerUnavailableError):
        issuer.admits("new")
    issuer.now += 3_600
    with pytest.raises(oauth.IssuerUnavailableError):
        issuer.admits("old")
    issuer.status, issuer.now = 200, issuer.now + 6
    assert issuer.admits("old")
