"""The Linux mechanisms that isolate a submission. docs/isolation.md says what they stop."""

import ctypes
import errno
import fcntl
import os
import resource
import stat
import struct
from collections.abc import Callable
from pathlib import Path

import py_landlock
import pyseccomp
from py_landlock import AccessFs, Landlock
from pyseccomp import EQ, MASKED_EQ, Arg

from autograder.sandbox import limits

_SCRATCH_ACCESS = (
    AccessFs.READ_FILE
    | AccessFs.READ_DIR
    | AccessFs.WRITE_FILE
    | AccessFs.TRUNCATE
    | AccessFs.MAKE_REG
    | AccessFs.MAKE_DIR
    | AccessFs.REMOVE_FILE
    | AccessFs.REMOVE_DIR
    | AccessFs.REFER
)

# Whatever isn't listed is refused, including chmod and utime, which Landlock leaves open.
_SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 close lseek dup dup2 dup3 ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir unlink unlinkat rmdir rename renameat renameat2
    mmap munmap mremap mprotect brk futex recvfrom sendto poll ppoll select pselect6
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause
    alarm setitimer getitimer
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    getpid gettid getuid geteuid getgid getegid getrandom uname sysinfo
    sched_yield sched_getaffinity exit exit_group
"""
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2


def confine_files(readable: set[Path], listable: set[Path], scratch: Path, root: Path) -> None:
    """From here on, this process and its forks can read only `readable`, and write in `scratch`.

    `root` is an otherwise empty folder above `scratch`, for a jail.
    """
    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        if os.geteuid() != 0:
            raise OSError("this kernel has no Landlock") from None
        from autograder.sandbox.jail import enter_jail

        enter_jail(readable, scratch, root)
        return
    rules = Landlock(strict=False).add_path_rule(scratch, access=_SCRATCH_ACCESS)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.add_path_rule(*readable, access=AccessFs.READ_FILE)
    rules.add_path_rule(*listable, access=AccessFs.READ_DIR)
    rules.apply()


def limit_resources() -> None:
    for kind, limit in (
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
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        allow(name, Arg(mode, MASKED_EQ, stat.S_IRWXU, stat.S_IRWXU))  # the grader must see inside
    # F_DUPFD to F_GETFL. Most later ones can aim signals at other processes.
    for command in (*range(4), fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", Arg(1, EQ, command))
    rules.add_rule(pyseccomp.ERRNO(errno.ENOTTY), "ioctl")  # on this, callers try another way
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
