"""What the command-line clients have in common."""

import os
import re
import shutil
import tempfile
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path

from . import process
from .interface import Call, Capture, Client, ClientError, Workspace

_VERSION_SECONDS = 60
_VERSION = re.compile(r"^[\w ().+-]{0,40}\d+\.\d+[\w ().+-]{0,60}$", re.MULTILINE)


class ProgramClient(Client):
    name: str
    """The program's name on PATH."""

    @abstractmethod
    def arguments(self, call: Call, workspace: Workspace, scratch: Path) -> list[str]:
        """What follows the program's name. Files that it refers to are written in `scratch`."""

    def program(self, environment: Mapping[str, str]) -> Path:
        if os.name != "posix":
            raise ClientError(f"{self.name} can be run in a study only on Linux or macOS. Use WSL, or an endpoint.")
        if not (found := shutil.which(self.name, path=environment.get("PATH", ""))):
            raise ClientError(f"{self.name} is not on PATH. Install it and sign in, or choose another client.")
        return Path(found).resolve()

    def version(self, workspace: Workspace) -> str:
        command = [str(self.program(workspace.environment)), "--version"]
        remedy = f"Check that `{self.name} --version` works."
        try:
            capture = process.run(command, b"", workspace, _VERSION_SECONDS, 1 << 16)
        except OSError as error:
            raise ClientError(f"{self.name} cannot be started: {error.strerror}. {remedy}") from None
        if capture.cut_short == "interrupted":
            raise KeyboardInterrupt
        found = _VERSION.search(capture.stdout.decode(errors="replace"))
        if capture.exit_code != 0 or not found:
            raise ClientError(f"{self.name} did not report its version. {remedy}")
        return found[0].strip()

    def _capture(self, call: Call, workspace: Workspace) -> Capture:
        program = self.program(workspace.environment)
        # Inside the workspace, since a sandbox shows nothing else.
        with tempfile.TemporaryDirectory(prefix=".call-", dir=workspace.folder, ignore_cleanup_errors=True) as scratch:
            command = [str(program), *self.arguments(call, workspace, Path(scratch).absolute())]
            return process.run(command, call.prompt.encode(), workspace, call.timeout_seconds, call.max_output_bytes)
