"""A clean process that has imported NumPy and nothing of the course. Submissions run in its forks.

It locks down its own view of the files once, and each fork then gives up its system calls.
"""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import numpy as np

from autograder.sandbox import limits
from autograder.sandbox.child import map_progress, run_child
from autograder.sandbox.interpreter import prepare_interpreter

# Forks would import these again and again; and those that need a system library can't be
# imported at all once the files are locked.
_PRELOADED = "copy ctypes dataclasses fractions hashlib numpy.ma numpy.random numpy.typing zlib"


def main(control: socket.socket, folder: Path, isolated: bool, libraries: list[str]) -> None:
    try:
        progress = map_progress(folder / "progress")
        packages = _import_libraries(libraries)
        prepare_interpreter(libraries)
        give_up_system_calls = _lock_down(packages, folder / "root" / "scratch", isolated)
    except Exception as error:
        control.send(str(error).encode())
        return
    allowed = sorted({*libraries, *packages})
    gc.freeze()
    control.send(b"ready")
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        connection = socket.socket(fileno=descriptors[0])
        if (child := os.fork()) == 0:
            try:
                os.closerange(3, connection.fileno())
                os.closerange(connection.fileno() + 1, limits.OPEN_FILES)
                give_up_system_calls()
                run_child(connection, allowed, progress)
            finally:
                os._exit(1)
        connection.close()
        with suppress(OSError):
            control.send(str(child).encode())
            control.recv(1)  # the grader is done with the child, or has died
        os.kill(child, signal.SIGKILL)
        control.send(str(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])).encode())


def _import_libraries(libraries: list[str]) -> dict[str, Path]:
    """Import what submissions may use. Returns where those packages and their dependencies are."""
    before = set(sys.modules) - {"numpy"}
    for name in libraries:
        import_module(name)
    names = {name.partition(".")[0] for name in set(sys.modules) - before}
    for name in _PRELOADED.split():
        with suppress(ImportError):
            import_module(name)
    np.linalg.lstsq(np.eye(2) @ np.eye(2), np.ones(2))  # BLAS takes its buffers at first use
    files = {name: getattr(sys.modules.get(name), "__file__", None) for name in names}
    paths = {name: Path(file) for name, file in files.items() if file}
    return {
        name: path.parent if path.stem == "__init__" else path
        for name, path in paths.items()
        if name not in sys.stdlib_module_names
    }


def _lock_down(packages: dict[str, Path], scratch: Path, isolated: bool) -> Callable[[], None]:
    os.chdir(scratch)
    if not isolated:
        return lambda: None
    from autograder.sandbox import lockdown

    load_filter = lockdown.compile_filter()
    if (trial := os.fork()) == 0:
        try:
            load_filter()
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(trial, 0)[1]:
        raise OSError("this kernel refuses seccomp filters")
    taken = lockdown.memory_taken()
    lockdown.confine_files(packages.values(), scratch)
    lockdown.limit_resources(taken)
    return load_filter


if __name__ == "__main__":
    main(socket.socket(fileno=os.dup(0)), Path(sys.argv[1]), sys.argv[2] == "True", sys.argv[3:])
