"""The package works outside the checkout, and the docs' examples run."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

from support import ROOT, write

from ask_okf.demo import MANUAL


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)[1]


def test_a_wheel_holds_everything_and_does_the_main_job(tmp_path):
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(command, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        files = (path for path in (ROOT / "src").rglob("*") if path.is_file() and "__pycache__" not in path.parts)
        assert {path.relative_to(ROOT / "src").as_posix() for path in files} <= set(wheel.namelist())
    program = "import sys, ask_okf.cli as cli; assert 'site' in cli.__file__.split('/'); cli.main(sys.argv[1:])"
    command = [sys.executable, "-c", program, "ask", "What is the savings limit?", "--json"]
    printed = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    assert json.loads(printed)["evidence_status"] == "sufficient"


def test_the_python_example_runs(tmp_path):
    shutil.copytree(MANUAL, tmp_path / "manuals")
    printed = subprocess.check_output([sys.executable, "-c", example("packages.md", "python")], cwd=tmp_path)
    assert b"sufficient []" in printed and b"paragraph 2.1" in printed


def test_the_example_questions_find_their_passages_in_the_demonstration_bundle(cli, tmp_path):
    file = write(tmp_path, {"questions.csv": example("ranking.md", "csv")}) / "questions.csv"
    assert json.loads(cli("eval", "retrieval", file, "--json").out)["measured"]["in_brief"] == 1
