"""Start and stop child processes, one at a time, each with a fresh scratch folder."""

import math
import mmap
import os
import socket
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import autograder
from autograder.errors import Refusal
from autograder.sandbox import limits
from autograder.sandbox.child import map_progress
from autograder.sandbox.premises import Premises, address_space
from autograder.sandbox.threads import ONE_WORKER

ENVIRONMENT = ONE_WORKER | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}

_TEMPLATE = "import gc; gc.disable(); from autograder.sandbox.template import main; main()"
"""Imports leave little garbage, and looking for it is much of their time."""

_NO_ISOLATION = """\
Submissions can't be isolated on this machine: {reason}.
Grading needs Linux 5.13 or later with libseccomp, or root on an older Linux. On macOS or Windows,
use the project's Dockerfile or WSL 2, as its docs/isolation.md shows.
Only for code that you trust, add --no-sandbox."""


class Launcher(ABC):
    start_up_seconds = 0.0
    """The processor time that the child took before it was given any code."""
    most_resident = math.inf
    """Bytes that the watch must hold the child to, where the system doesn't."""

    def __init__(
        self, libraries: Sequence[str] = (), data: Path | None = None, memory: int | None = None
    ) -> None:
        self._libraries = libraries
        self._most_memory = max(memory or 0, limits.default_memory(libraries)) * limits.MEGABYTE
        self.premises = Premises(Path(tempfile.mkdtemp(prefix="autograder-")))
        self.premises.furnish(data)
        self.progress = map_progress(self.premises.progress)

    def start(self) -> tuple[int, socket.socket]:
        """A new child's process id, and the connection to it."""
        self.progress.cast("B")[:] = bytes(mmap.PAGESIZE)
        self._is_narrowed = False
        ours, theirs = socket.socketpair()
        with theirs:
            return self._start(theirs), ours

    def limit_memory(self, megabytes: int | None) -> None:
        """The child may take this much more than it has, up to the most that any exercise may."""
        more = (megabytes or limits.default_memory(self._libraries)) * limits.MEGABYTE
        if self._is_narrowed or more < self._most_memory:
            self._is_narrowed = True
            self._limit_memory(more)

    @abstractmethod
    def _start(self, connection: socket.socket) -> int: ...

    def _limit_memory(self, more: int) -> None:
        raise NotImplementedError

    @abstractmethod
    def stop(self) -> int:
        """End the child. Returns its exit code, which is minus the number of a fatal signal."""

    def close(self) -> None:
        self.progress.release()
        self.premises.remove()


class ForkingLauncher(Launcher):
    """Linux: children are forks of a template process."""

    def __init__(
        self, libraries: Sequence[str], data: Path | None, memory: int | None, *, isolated: bool
    ) -> None:
        super().__init__(libraries, data, memory)
        self._isolated = isolated
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._ceiling = 0
        paths = [*filter(None, sys.path), str(Path(autograder.__file__).parents[1])]
        needed = ("OPENBLAS_", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE")
        environment = {key: value for key, value in os.environ.items() if key.startswith(needed)}
        command = [sys.executable, "-S", "-P", "-c", _TEMPLATE]
        with theirs:
            self._template = subprocess.Popen(
                [*command, str(self.premises.folder), str(isolated), *libraries],
                stdin=theirs.fileno(),
                env=environment | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(paths)},
                start_new_session=True,  # Ctrl-C is for the grader, which then cleans up
            )

    def _start(self, connection: socket.socket) -> int:
        self._ceiling = self._ceiling or self._template_size() + self._most_memory
        self.premises.tidy(is_data_protected=self._isolated)
        socket.send_fds(self._control, [b"%d" % self._ceiling], [connection.fileno()])
        self._child = int(self._control.recv(100))
        return self._child

    def _template_size(self) -> int:
        """Wait until it is ready."""
        outcome, _, detail = self._control.recv(2000).decode(errors="replace").partition(" ")
        if outcome == "library":
            raise Refusal(detail)
        if outcome != "ready":
            raise Refusal(_NO_ISOLATION.format(reason=detail or "the sandbox didn't start"))
        return int(detail)

    def _limit_memory(self, more: int) -> None:
        held = address_space(Path(f"/proc/{self._child}/statm").read_text())
        self._control.send(b"%d" % min(held + more, self._ceiling))
        self._control.recv(100)

    def stop(self) -> int:
        self._control.send(b"stop")
        return int(self._control.recv(100))

    def close(self) -> None:
        os.killpg(self._template.pid, 9)
        self._template.wait()
        self._control.close()
        super().close()


def open_launcher(
    libraries: Sequence[str], *, isolated: bool, data: Path | None = None, memory: int | None = None
) -> Launcher:
    """Children find a copy of `data` as `data/`. `memory` is the largest `memory_limit`."""
    if sys.platform == "linux":
        return ForkingLauncher(libraries, data, memory, isolated=isolated)
    if isolated:
        raise Refusal(_NO_ISOLATION.format(reason="it doesn't run Linux"))
    from autograder.sandbox.spawner import SpawningLauncher

    return SpawningLauncher(libraries, data, memory)


def require_isolation() -> None:
    """Refuse, with the reason, unless this machine can isolate a submission."""
    launcher = open_launcher((), isolated=True)
    try:
        launcher.start()[1].close()
    finally:
        launcher.close()


def can_isolate() -> bool:
    """For trusted code, which is isolated where that is possible."""
    try:
        require_isolation()
    except Refusal:
        return False
    return True
