"""A clean process that has imported the libraries and nothing of the course.

Submissions run in its forks. It locks down its own view of the files once, and each fork then gives
up its system calls.
"""

import ctypes
import gc
import os
import resource
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import numpy as np

from autograder.errors import Refusal
from autograder.sandbox import limits
from autograder.sandbox.child import map_progress, prepare_child, run_child
from autograder.sandbox.interpreter import hide_other_packages, prepare_interpreter
from autograder.sandbox.libraries import Libraries
from autograder.sandbox.premises import Premises, address_space

# Forks would import these again and again; and those that need a system library can't be
# imported at all once the files are locked.
_PRELOADED = """copy dataclasses fractions numpy.ma numpy.random numpy.typing
    _sqlite3 bz2 hashlib lzma zlib"""


def main() -> None:
    folder, isolation, *listed = sys.argv[1:]
    control, premises = socket.socket(fileno=os.dup(0)), Premises(Path(folder))
    isolated = isolation == "True"
    try:
        progress = map_progress(premises.progress)
        os.chdir(premises.scratch)
        libraries = prepare_interpreter(listed)
        prepare_child(listed)
        _preload()
        with Path("/proc/self/statm").open() as usage:  # which can't be opened after lock-down
            give_up_system_calls = _lock_down(libraries, premises) if isolated else lambda: None
            hide_other_packages()
            gc.freeze()
            gc.enable()
            size = address_space(usage.read())
    except Exception as error:
        control.send(f"{'library' if isinstance(error, Refusal) else 'machine'} {error}".encode())
        return
    control.send(f"ready {size}".encode())
    allowed, fork = sorted(libraries.names), _quickest_fork(libraries)
    while (order := socket.recv_fds(control, 100, 1))[1]:
        connection = socket.socket(fileno=order[1][0])
        if (child := fork()) == 0:
            try:
                os.closerange(3, connection.fileno())
                os.closerange(connection.fileno() + 1, limits.OPEN_FILES)
                _limit_memory(0, int(order[0]))
                give_up_system_calls()
                run_child(connection, allowed, progress)
            finally:
                os._exit(1)
        connection.close()
        _attend(child, control)


def _quickest_fork(libraries: Libraries) -> Callable[[], int]:
    """`os.fork` spends a third of its time in hooks, which only other libraries than NumPy need."""
    if libraries.names != {"numpy"}:
        return os.fork
    c_fork = ctypes.PyDLL(None, use_errno=True).fork

    def fork() -> int:
        if (child := int(c_fork())) < 0:
            raise OSError(ctypes.get_errno(), "the template can't fork")
        return child

    return fork


def _attend(child: int, control: socket.socket) -> None:
    """Set the child's memory as the grader asks, until the grader is done with it or has died."""
    with suppress(OSError):
        control.send(b"%d" % child)
        while (order := control.recv(100)).isdigit():
            _limit_memory(child, int(order))
            control.send(b"done")
    os.kill(child, signal.SIGKILL)
    control.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _limit_memory(pid: int, size: int) -> None:
    """The soft limit is enough, since an isolated child can't set limits."""
    hard = resource.getrlimit(resource.RLIMIT_AS)[1]
    soft = size if hard == resource.RLIM_INFINITY else min(size, hard)
    resource.prlimit(pid, resource.RLIMIT_AS, (soft, hard))


def _preload() -> None:
    for name in _PRELOADED.split():
        with suppress(ImportError):
            import_module(name)
    np.linalg.lstsq(np.eye(2) @ np.eye(2), np.ones(2))  # BLAS takes its buffers at first use


def _lock_down(libraries: Libraries, premises: Premises) -> Callable[[], None]:
    from autograder.sandbox import lockdown
    from autograder.sandbox.view import view_of

    load_filter = lockdown.compile_filter()
    if (trial := os.fork()) == 0:
        try:
            load_filter()
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(trial, 0)[1]:
        raise OSError("this kernel refuses seccomp filters")
    readable, listable = view_of(libraries.paths)
    data = {premises.data} if premises.data.exists() else set()
    lockdown.confine_files(readable | data, listable | data, premises.scratch, premises.root)
    lockdown.limit_resources()
    return load_filter
