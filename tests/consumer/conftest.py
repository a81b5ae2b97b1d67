import json
import os
import pty
import shutil
import sys

import pytest
from fake_clients import completion, fake_endpoint, fake_program
from life_course import GOLD, HONEST, write_corpus
from support import needs

_BWRAP = shutil.which("bwrap")


@pytest.fixture(scope="session")
def provider():
    with fake_endpoint(lambda _: completion("unused")) as server:
        yield server.url


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch, provider):
    """The only folder on PATH. No test can reach a real client or provider, nor anyone's home or keys."""
    for name in list(os.environ):
        foreign = name.startswith(("ANTHROPIC", "CLAUDE", "CODEX", "OPENAI"))
        if foreign or name.upper().endswith(("KEY", "TOKEN", "SECRET", "PROXY")):
            monkeypatch.delenv(name)
    for variable, folder in (("PATH", "bin"), ("HOME", "home")):
        (tmp_path / folder).mkdir()
        monkeypatch.setenv(variable, str(tmp_path / folder))
    for variable in ("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"):
        monkeypatch.setenv(variable, provider)
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "made-up-claude-token")
    monkeypatch.setenv("CODEX_API_KEY", "made-up-codex-key")
    return tmp_path / "bin"


class Lab:
    """The small life-course corpus, with two fake clients that answer honestly until told otherwise."""

    def __init__(self, root, programs, cli):
        self.root, self.programs, self.cli = root, programs, cli
        self.gold = write_corpus(root)
        self.runs = (root / GOLD).with_name("runs")
        for name in ("claude", "codex"):
            self.behave(name, "answer(honest)")

    def behave(self, name, code):
        fake_program(self.programs, name, HONEST + code)

    def eval(self, *arguments):
        return self.cli("eval", *arguments, "--root", self.root)

    def run_cell(self, *more, matrix="m", model="claude", condition="with_bundle"):
        return self.eval("run", matrix, "--model", model, "--condition", condition, "--pack", 1, *more)

    def run_all(self, matrix="m", *more):
        return self.eval("run", matrix, "--model", "claude", "--model", "codex", *more)

    def file(self, suffix, cell="claude-with_bundle-pack-1"):
        return self.runs / "m" / cell / f"{cell}{suffix}"

    def receipt(self, cell="claude-with_bundle-pack-1"):
        return json.loads(self.file(".metadata.json", cell).read_text())

    def report(self, matrix="m"):
        return json.loads(self.eval("score", self.runs / matrix, "--json").out)


@pytest.fixture
def bare_lab(tmp_path, programs, cli):
    """With no sandbox on PATH."""
    return Lab(tmp_path / "corpus", programs, cli)


@pytest.fixture
def lab(bare_lab, programs):
    (programs / "bwrap").symlink_to(needs(_BWRAP, "bubblewrap"))
    return bare_lab


@pytest.fixture
def typing(monkeypatch):
    """Put a terminal on standard input, and type at it."""
    keyboard, terminal = pty.openpty()
    with os.fdopen(terminal) as stdin, os.fdopen(keyboard, "wb", buffering=0) as keys:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield lambda text: keys.write(text.encode())
