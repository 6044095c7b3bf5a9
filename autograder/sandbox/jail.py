"""Root's way without Landlock: become nobody, in a tree that holds only what may be read.

Changing user alone wouldn't do. An installed course is readable by all, and a Python in root's
home by no one.
"""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

_NOBODY = 65534
_FOR_COMPILERS = (".h", ".hpp", ".cuh", ".a", ".pyi")


def enter_jail(readable: Iterable[Path], scratch: Path, root: Path) -> None:
    os.umask(0o022)
    loaded = Path("/proc/self/maps").read_text(errors="replace").splitlines()
    in_memory = {line.split(maxsplit=5)[-1] for line in loaded}
    for folder, names in (each for path in readable for each in _folders(path)):
        inside = folder if folder.is_relative_to(root) else root / folder.relative_to("/")
        inside.mkdir(parents=True, exist_ok=True)
        for name in names:
            if inside == folder:
                (folder / name).chmod(0o644)
            elif not name.endswith(_FOR_COMPILERS):
                with suppress(FileNotFoundError, FileExistsError):  # a dangling link; met twice
                    _bring(f"{folder}/{name}", f"{inside}/{name}", in_memory)
    (root / "dev").mkdir(exist_ok=True)
    with suppress(PermissionError):
        os.mknod(root / "dev/null", stat.S_IFCHR, os.stat(os.devnull).st_rdev)  # noqa: PTH116
        (root / "dev/null").chmod(0o666)
    for top, _, _ in os.walk(root):
        Path(top).chmod(0o755)
    os.chown(scratch, _NOBODY, _NOBODY)
    os.chroot(root)
    os.chdir("/" / scratch.relative_to(root))
    os.setgroups([])
    os.setgid(_NOBODY)
    os.setuid(_NOBODY)


def _folders(path: Path) -> Iterator[tuple[Path, list[str]]]:
    if path.is_file():
        yield path.parent, [path.name]
    for top, _, names in os.walk(path):
        yield Path(top), names


def _bring(file: str, inside: str, in_memory: set[str]) -> None:
    """A link, if `nobody` may read it and no more. Else a copy of the same age, for `.pyc`s."""
    status = os.stat(file)  # noqa: PTH116
    if status.st_mode & 0o006 == 0o004 and _NOBODY not in (status.st_uid, status.st_gid):
        with suppress(OSError):
            return os.link(os.path.realpath(file), inside)
    with Path(inside).open("xb") as copy, Path(file).open("rb") as original:
        # A shared library that is loaded needs only its name, and PyTorch's are very large.
        if status.st_size < 2**23 or os.path.realpath(file) not in in_memory:
            shutil.copyfileobj(original, copy)
    return os.utime(inside, ns=(status.st_atime_ns, status.st_mtime_ns))
