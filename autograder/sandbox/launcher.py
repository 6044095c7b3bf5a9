"""Start and stop child processes, one at a time, each with an empty scratch folder."""

import mmap
import multiprocessing
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import autograder
from autograder.errors import Refusal
from autograder.sandbox.child import map_progress, run_child
from autograder.sandbox.interpreter import prepare_interpreter

_NO_ISOLATION = """\
Submissions can't be isolated on this machine: {reason}.
Grading needs Linux 5.13 or later with libseccomp, or root on an older Linux. On macOS or Windows,
use the project's Dockerfile or WSL 2, as its docs/isolation.md shows.
Only for code that you trust, add --no-sandbox."""

_ONE_THREAD = {f"{blas}_NUM_THREADS": "1" for blas in ("OPENBLAS", "OMP", "MKL", "BLIS")}


class Launcher(ABC):
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="autograder-"))
        self.scratch = self.folder / "root" / "scratch"
        self.scratch.mkdir(parents=True)
        (self.folder / "progress").write_bytes(bytes(mmap.PAGESIZE))
        self.progress = map_progress(self.folder / "progress")

    def start(self) -> tuple[int, socket.socket]:
        """A new child's process id, and the connection to it."""
        for leftover in self.scratch.iterdir():
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
        self.progress.cast("B")[:] = bytes(mmap.PAGESIZE)
        ours, theirs = socket.socketpair()
        with theirs:
            return self._start(theirs), ours

    @abstractmethod
    def _start(self, connection: socket.socket) -> int: ...

    @abstractmethod
    def stop(self) -> int:
        """End the child. Returns its exit code, which is minus the number of a fatal signal."""

    def close(self) -> None:
        self.progress.release()
        shutil.rmtree(self.folder, ignore_errors=True)


class ForkingLauncher(Launcher):
    """Linux: children are forks of a template process."""

    def __init__(self, libraries: Sequence[str], *, isolated: bool) -> None:
        super().__init__()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._ready = False
        paths = [*filter(None, sys.path), str(Path(autograder.__file__).parents[1])]
        needed = ("OPENBLAS_", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE")
        environment = {key: value for key, value in os.environ.items() if key.startswith(needed)}
        environment |= _ONE_THREAD | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        command = [sys.executable, "-S", "-P", "-m", "autograder.sandbox.template"]
        with theirs:
            self._template = subprocess.Popen(
                [*command, str(self.folder), str(isolated), *libraries],
                stdin=theirs.fileno(),
                env=environment | {"PYTHONPATH": os.pathsep.join(paths)},
                start_new_session=True,  # Ctrl-C is for the grader, which then cleans up
            )

    def _start(self, connection: socket.socket) -> int:
        if not self._ready:
            if (greeting := self._control.recv(1000)) != b"ready":
                reason = greeting.decode(errors="replace") or "the sandbox didn't start"
                raise Refusal(_NO_ISOLATION.format(reason=reason))
            self._ready = True
        socket.send_fds(self._control, [b"+"], [connection.fileno()])
        return int(self._control.recv(100))

    def stop(self) -> int:
        self._control.send(b"-")
        return int(self._control.recv(100))

    def close(self) -> None:
        os.killpg(self._template.pid, 9)
        self._template.wait()
        self._control.close()
        super().close()


class SpawningLauncher(Launcher):
    """Any system, for trusted code: each child is a new interpreter, with time limits only."""

    def __init__(self, libraries: Sequence[str]) -> None:
        super().__init__()
        self._libraries = libraries

    def _start(self, connection: socket.socket) -> int:
        arguments = (connection, self._libraries, self.folder)
        context = multiprocessing.get_context("spawn")
        self._child = context.Process(target=_spawned, args=arguments, daemon=True)
        self._child.start()
        return self._child.pid or 0

    def stop(self) -> int:
        self._child.kill()
        self._child.join()
        return self._child.exitcode or 0


def _spawned(connection: socket.socket, libraries: Sequence[str], folder: Path) -> None:
    prepare_interpreter(libraries)
    os.chdir(folder / "root" / "scratch")
    run_child(connection, libraries, map_progress(folder / "progress"))


def open_launcher(
    libraries: Sequence[str], *, isolated: bool, data: Path | None = None, memory: int | None = None
) -> Launcher:
    if sys.platform == "linux":
        return ForkingLauncher(libraries, isolated=isolated)
    if isolated:
        raise Refusal(_NO_ISOLATION.format(reason="it doesn't run Linux"))
    return SpawningLauncher(libraries)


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
