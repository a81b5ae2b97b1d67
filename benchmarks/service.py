"""A brief over HTTP beside a do-nothing tool on the same SDK, then 64 clients at once. Everything is on loopback."""

import http.client
import json
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from statistics import median

import psutil
from measuring import ASK_OKF, DATA, json_lines, print_table, scratch

from ask_okf import Store

CLIENTS, CALLS = 64, 20_000
META = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
HEADERS = {
    "Content-Type": "application/json",
    "Accept": "application/json, text/event-stream",
    "MCP-Protocol-Version": "2026-07-28",
    "Mcp-Method": "tools/call",
    "Mcp-Name": "ask_okf_brief",
}


def serve_nothing(port):
    import mcp_types as mcp
    import uvicorn
    from mcp.server.lowlevel import Server

    async def call_tool(_context, _params):
        return mcp.CallToolResult(content=[mcp.TextContent(text="{}")], structured_content={})

    server = Server("nothing", on_call_tool=call_tool, get_tool_input_schema=lambda _name: {"type": "object"})
    uvicorn.run(server.streamable_http_app(stateless_http=True, json_response=True), port=port, log_level="error")


@contextmanager
def running(*command):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([*map(str, command), str(port)], stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield port, psutil.Process(process.pid)
        finally:
            process.terminate()


def call(connection, question):
    params = {"name": "ask_okf_brief", "arguments": {"question": question}, "_meta": META}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).encode()
    started = time.perf_counter()
    connection.request("POST", "/mcp", body, HEADERS)
    response = connection.getresponse()
    return response.status, response.read(), time.perf_counter() - started


def one_connection(ports, questions):
    connections = [http.client.HTTPConnection("127.0.0.1", port) for port in ports]
    times = [[], []]
    for start in range(0, 1_000, 50):
        for connection, taken in zip(connections, times, strict=True):
            for status, body, seconds in (call(connection, each) for each in questions[start : start + 50]):
                assert status == 200 and "structuredContent" in json.loads(body)["result"], body
                taken.append(seconds * 1_000)
    brief, nothing = map(median, times)
    print_table(
        ["Brief, ms", "Do-nothing tool, ms", "Ratio"], [f"{brief:.2f}", f"{nothing:.2f}", f"{brief / nothing:.1f}"]
    )


def crowd(port, process, expected):
    local, questions, memory = threading.local(), list(expected), []

    def one(number):
        if not hasattr(local, "connection"):
            local.connection = http.client.HTTPConnection("127.0.0.1", port)
        status, body, _ = call(local.connection, question := questions[number % len(questions)])
        if number % (CALLS // 4) == CALLS // 4 - 1:
            memory.append(f"{process.memory_info().rss / 1e6:.0f}")
        right = status == 200 and json.loads(body)["result"]["structuredContent"]["context_id"] == expected[question]
        return "correct" if right else "429" if status == 429 else "wrong"

    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        outcomes = Counter(pool.map(one, range(CALLS)))
    rate = f"{CALLS / (time.perf_counter() - started):.0f}"
    print_table(
        ["Correct", "429", "Wrong", "Calls a second", "MB after each quarter"],
        [outcomes["correct"], outcomes["429"], outcomes["wrong"], rate, ", ".join(memory)],
    )


def main():
    store = Store(scratch())
    snapshot = store.build([DATA / "obliqa/corpus.jsonl"], bundle="obliqa")
    questions = [row["question"] for row in json_lines(DATA / "obliqa/questions.jsonl")]
    # All the clients have one address, so the limit for each client would refuse most of the work being measured.
    ours = [*ASK_OKF, "serve", "--http", "--rate-limit", 1_000_000, "--store", store.address, "--port"]
    with running(*ours) as (port, process), running(sys.executable, __file__) as (other, _):
        one_connection([port, other], questions)
        crowd(port, process, {question: snapshot.ask(question).context_id for question in questions})


if __name__ == "__main__":
    serve_nothing(int(sys.argv[1])) if sys.argv[1:] else main()
