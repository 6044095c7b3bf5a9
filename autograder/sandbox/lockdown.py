"""The Linux mechanisms that isolate a submission. docs/isolation.md says what they stop."""

import ctypes
import errno
import os
import resource
import shutil
import struct
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import py_landlock
import pyseccomp
from py_landlock import AccessFs, Landlock
from pyseccomp import EQ, MASKED_EQ, Arg

from autograder.sandbox import limits

_NOBODY = 65534
_NOT_LIBRARY = ("site-packages", "dist-packages", "test", "tests", "idlelib", "config-*")
_SCRATCH_ACCESS = (
    AccessFs.READ_FILE
    | AccessFs.READ_DIR
    | AccessFs.WRITE_FILE
    | AccessFs.TRUNCATE
    | AccessFs.MAKE_REG
    | AccessFs.REMOVE_FILE
)

# Whatever isn't listed is refused, including chmod and utime, which Landlock leaves open.
_SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 close lseek dup dup2 dup3 ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir unlink unlinkat rename renameat renameat2
    mmap munmap mremap mprotect brk futex recvfrom sendto poll ppoll select pselect6
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    getpid gettid getuid geteuid getgid getegid getrandom uname sysinfo
    sched_yield sched_getaffinity exit exit_group
"""
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2


def confine_files(packages: Iterable[Path], scratch: Path) -> None:
    """From here on, this process and its forks see only Python's libraries and `scratch`."""
    standard = Path(os.__file__).parent
    extensions = [Path(entry) for entry in sys.path if entry.endswith("lib-dynload")]
    modules = [path for path in standard.iterdir() if not any(map(path.match, _NOT_LIBRARY))]
    readable = {path for path in (*modules, *extensions, *packages) if path.exists()}
    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        if os.geteuid() != 0:
            raise OSError("this kernel has no Landlock") from None
        _jail(readable, scratch)
        return
    rules = Landlock(strict=False).add_path_rule(scratch, access=_SCRATCH_ACCESS)
    rules.add_path_rule(*readable, access=AccessFs.READ_FILE)
    rules.add_path_rule(standard, *filter(Path.is_dir, readable), access=AccessFs.READ_DIR)
    rules.apply()
    os.chdir(scratch)


def _jail(readable: set[Path], scratch: Path) -> None:
    """Root's way without Landlock: become nobody, in a tree that holds a copy of the libraries.

    Changing user alone wouldn't do. An installed course is readable by all, and a Python in root's
    home by no one.
    """
    root = scratch.parent
    os.umask(0o022)
    ignored = shutil.ignore_patterns("__pycache__", *_NOT_LIBRARY)
    for path in (path for path in readable if path.name != "__pycache__"):
        copy = root / path.relative_to(path.anchor)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(
                path,
                copy,
                ignore=ignored,
                copy_function=shutil.copyfile,
                ignore_dangling_symlinks=True,
                dirs_exist_ok=True,
            )
        else:
            shutil.copyfile(path, copy)
    for folder in (root, *filter(Path.is_dir, root.rglob("*"))):
        folder.chmod(0o755)
    os.chown(scratch, _NOBODY, _NOBODY)
    os.chroot(root)
    os.chdir(f"/{scratch.name}")
    os.setgroups([])
    os.setgid(_NOBODY)
    os.setuid(_NOBODY)


def memory_taken() -> int:
    return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()


def limit_resources(memory_taken: int) -> None:
    for kind, limit in (
        (resource.RLIMIT_AS, memory_taken + limits.MEMORY),
        (resource.RLIMIT_FSIZE, limits.FILE_SIZE),
        (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        lowest = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (lowest, lowest))


def compile_filter() -> Callable[[], None]:
    """A function that takes away all system calls but harmless ones. Compiling is the slow part."""
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Arg) -> None:
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(pyseccomp.ALLOW, name, *conditions)

    for name in _SYSTEM_CALLS.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a read-only open truncate.
        allow(name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        allow(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_WRONLY))
        allow(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_RDWR))
    for command in range(4):  # F_DUPFD to F_GETFL; later ones can aim signals at other processes
        allow("fcntl", Arg(1, EQ, command))
    allow("prlimit64", Arg(2, EQ, 0))  # reading limits, not setting them

    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        rules.export_bpf(pipe)
    with os.fdopen(reading, "rb") as file:
        code = ctypes.create_string_buffer(file.read())
    prctl = ctypes.CDLL(None, use_errno=True).prctl
    prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_char_p, ctypes.c_ulong, ctypes.c_ulong]

    def load() -> None:
        program = struct.pack("HP", len(code) // 8, ctypes.addressof(code))
        if prctl(_PR_SET_NO_NEW_PRIVS, 1, None, 0, 0) or prctl(
            _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program, 0, 0
        ):
            raise OSError(ctypes.get_errno(), "this kernel refuses seccomp filters")

    return load
