"""Stand-ins for AI clients: programs that speak like Claude Code and Codex, and a loopback endpoint."""

import json
import sys
import textwrap
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# The system's Python is preferred because a sandbox shows /usr, and may not show this one.
PYTHON = "/usr/bin/python3" if Path("/usr/bin/python3").exists() else sys.executable
VERSIONS = {"claude": "2.1.0 (Claude Code)", "codex": "codex-cli 0.177.0"}

_COMMON = """
import json, os, sys, time
arguments = sys.argv[1:]
if arguments == ["--version"]:
    print(VERSION)
    sys.exit()
prompt = sys.stdin.buffer.read().decode()
def emit(**event): print(json.dumps(event), flush=True)
def after(flag): return arguments[arguments.index(flag) + 1]
"""
_SPEECH = {
    "claude": """
schema = json.loads(after("--json-schema"))
def tool(name="Bash", given=None):
    part = {"type": "tool_use", "name": name, "input": given or {}}
    emit(type="assistant", message={"model": "fake-claude", "content": [part]})
def finish(**fields):
    usage = {"input_tokens": 100, "output_tokens": 20, "service_tier": "standard"}
    emit(**{"type": "result", "subtype": "success", "usage": usage, "modelUsage": {"fake-claude": {}}, **fields})
def say(text): finish(result=text)
def fail(message): finish(is_error=True, result=message)
def answer(value):
    tool("StructuredOutput", value)
    finish(result="", structured_output=value)
emit(type="system", subtype="init", session_id="private-session")
""",
    "codex": """
schema = json.load(open(after("--output-schema")))
def tool(name="command_execution"):
    for stage in ("started", "completed"):
        emit(type="item." + stage, item={"id": "item_" + name, "type": name})
def say(text):
    emit(type="item.completed", item={"id": "item_0", "type": "reasoning", "text": "private-reasoning"})
    emit(type="item.completed", item={"id": "item_1", "type": "agent_message", "text": text})
    emit(type="turn.completed", usage={"input_tokens": 90, "output_tokens": 30})
def fail(message): emit(type="turn.failed", error={"message": message})
def answer(value): say(json.dumps(value))
emit(type="thread.started", thread_id="private-session")
""",
}


def fake_program(folder, name, behaviour):
    """Write a self-contained `claude` or `codex` into a folder. Make that folder the whole of PATH.

    `behaviour` is Python. It has `prompt`, `schema`, `arguments` and `after(flag)`; the modules json, os, sys and
    time; and `answer(object)`, `say(text)`, `tool(name)`, `fail(message)` and `emit(**event)`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / name
    source = f"#!{PYTHON} -IS\nVERSION = {VERSIONS[name]!r}{_COMMON}{_SPEECH[name]}{textwrap.dedent(behaviour)}\n"
    path.write_text(source, "utf-8")
    path.chmod(0o755)
    return path


def completion(answer, **message):
    """A chat completion that holds an object, or text."""
    content = answer if isinstance(answer, str) else json.dumps(answer)
    return {
        "model": "fake-model",
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"content": content, **message}}],
        "usage": {"prompt_tokens": 80, "completion_tokens": 40},
    }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(self.server.listing_status, {"object": "list", "data": []})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        response = self.server.respond(request)
        self._send(*(response if isinstance(response, tuple) else (200, response)))

    def _send(self, status, body):
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            for chunk in [json.dumps(body).encode()] if isinstance(body, dict) else body:
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass


@contextmanager
def fake_endpoint(respond):
    """Serve on loopback. `respond(request)` gives a body (an object, or chunks of bytes), or (status, body).

    The server has `url`, and the `requests` and `headers` of the calls so far.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.respond, server.requests, server.headers, server.listing_status = respond, [], [], 200
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
