import os

import pytest


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The only folder on PATH, so that no test can reach a real client, nor anyone's home or keys."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC", "CLAUDE", "CODEX", "OPENAI")) or name.endswith(("KEY", "TOKEN", "SECRET")):
            monkeypatch.delenv(name)
    for variable, folder in (("PATH", "bin"), ("HOME", "home")):
        (tmp_path / folder).mkdir()
        monkeypatch.setenv(variable, str(tmp_path / folder))
    return tmp_path / "bin"
