"""Check the flags that studies give Claude Code and Codex against each program's own help.

npm install --prefix clients @anthropic-ai/claude-code @openai/codex
python scripts/check_client_flags.py clients/node_modules/.bin

The programs run under bubblewrap, with an empty home and no network, and call no model.
"""

import os
import re
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from ask_okf.studies.clients import Call, ClientSettings, Workspace, client_for

CLIENTS = {
    ClientSettings(kind="claude", model="m", effort="low", max_budget_usd=1): ["--help"],
    ClientSettings(kind="codex", model="m", effort="low"): ["exec", "--help"],
}
CHOICES = ("--output-format", "--permission-mode", "--sandbox")


def output_of(program, *arguments):
    with tempfile.TemporaryDirectory() as home:
        sandbox = ["bwrap", "--unshare-net", "--ro-bind", "/", "/", "--dev", "/dev", "--bind", home, home]
        environment = {"HOME": home, "PATH": os.environ["PATH"]}
        command = [*sandbox, "--chdir", home, program, *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True, timeout=60).stdout


def unknown_to(program, settings, scratch):
    call = Call(system="Answer.", prompt="", schema={})
    given = client_for(settings).arguments(call, Workspace(scratch, {}), scratch)
    known = set(re.findall(r"[\w-]+", output_of(program, *CLIENTS[settings])))
    wanted = {word for word in given if re.match(r"--?\w", word)}
    wanted |= {value for flag, value in pairwise(given) if flag in CHOICES}
    features = {value for flag, value in pairwise(given) if flag == "--disable"}
    if features:
        # Codex also refuses here any setting that it does not know.
        overrides = [word for pair in pairwise(given) if pair[0] == "-c" for word in pair]
        known |= {line.split()[0] for line in output_of(program, *overrides, "features", "list").splitlines() if line}
    return sorted((wanted | features) - known), len(wanted | features)


def main(folder):
    failed = False
    for settings in CLIENTS:
        program = Path(folder).absolute() / settings.kind
        with tempfile.TemporaryDirectory() as scratch:
            unknown, count = unknown_to(program, settings, Path(scratch))
        verdict = f"does not know {', '.join(unknown)}" if unknown else f"knows all {count} flags, values and features"
        print(output_of(program, "--version").strip(), verdict)
        failed |= bool(unknown)
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
