"""In the sandbox: tell an error that the sandbox caused in a library from a student's own."""

import errno
import os
import sys
import traceback

from autograder.sandbox.interpreter import importable

OBSTACLE = "SandboxObstacle"
"""The name under which such an error is reported."""

_REFUSALS = [os.strerror(code) for code in (errno.EPERM, errno.EACCES, errno.EROFS, errno.EAGAIN)]
_SIGNS = (*_REFUSALS, "can't start new thread", "name resolution", "No usable temporary directory")
_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/", sys.prefix, sys.base_prefix)


def is_obstacle(error: BaseException | None) -> bool:
    """Whether an allowed library was refused a file, a package, a thread or a system call."""
    for _ in range(10):  # libraries wrap errors, and a chain may be a ring
        if error is None:
            break
        if isinstance(error, ImportError) and "cannot open shared object" in str(error):
            return True
        if _is_refusal(error) and _raiser(error) in importable:
            return True
        error = error.__cause__ or error.__context__
    return False


def _is_refusal(error: BaseException) -> bool:
    if isinstance(error, FileNotFoundError):  # which is how a jail refuses
        return str(error.filename).startswith(_SYSTEM)
    return isinstance(error, ModuleNotFoundError) or any(sign in str(error) for sign in _SIGNS)


def _raiser(error: BaseException) -> str:
    """The package of the innermost code that isn't Python's or the grader's."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    packages = [str(frame.f_globals.get("__name__")).partition(".")[0] for frame in frames]
    others = [name for name in packages if name not in {*sys.stdlib_module_names, "autograder"}]
    return others[-1] if others else ""
