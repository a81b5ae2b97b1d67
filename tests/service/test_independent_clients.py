"""The official TypeScript client and conformance suite."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from support import needs

FOLDER = Path(__file__).parent / "typescript"
OLD, NEW = "2025-11-25", "2026-07-28"
NOT_FOR_A_TOOLS_ONLY_SERVER = ("test_", "prompts/list", "resources/list", "resources/templates/list")
"""These checks call the suite's own fixture tools, or ask for prompts and resources."""


@pytest.fixture(scope="module")
def node():
    needs((FOLDER / "node_modules").exists(), "Node 22, and `npm install` in tests/service/typescript")
    return needs(shutil.which("node"), "node on PATH")


@pytest.mark.parametrize("protocol", [OLD, NEW])
def test_the_typescript_client_rebuilds_a_package(node, service, demo_store, protocol):
    package = demo_store.open().ask("😀 grant claim savings home lamp")
    got = json.loads(subprocess.check_output([node, FOLDER / "client.js", service.url, protocol, package.question]))
    assert (got["protocol"], got["whole"], got["refused"]) == (protocol, package.to_json(), True)
    assert got["package"] == json.loads(got["whole"]) and got["brief"]["context_id"] == package.context_id
    assert got["fetched"]["text"] in {record.text for record in package.passages}


@pytest.mark.parametrize(
    ("scenario", "protocol"),
    [
        *((name, OLD) for name in ("server-initialize", "ping", "tools-list", "dns-rebinding-protection")),
        *((name, NEW) for name in ("tools-list", "dns-rebinding-protection", "http-header-validation")),
        *((name, NEW) for name in ("server-stateless", "caching")),
    ],
)
def test_conformance(node, service, tmp_path, scenario, protocol):
    options = ["--url", service.url, "--scenario", scenario, "--spec-version", protocol, "-o", tmp_path]
    subprocess.run([node, FOLDER / "node_modules/.bin/conformance", "server", *options], stdout=subprocess.DEVNULL)
    (file,) = tmp_path.glob("*/checks.json")
    checks = json.loads(file.read_text())
    failures = [check.get("errorMessage", "") for check in checks if check["status"] == "FAILURE"]
    assert [text for text in failures if not any(word in text for word in NOT_FOR_A_TOOLS_ONLY_SERVER)] == []
    assert any(check["status"] == "SUCCESS" for check in checks)
