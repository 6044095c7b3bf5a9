"""What a folder or a zip holds, listed without reading it. Nothing is ever unpacked to disk."""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from msgspec import Struct
from msgspec.structs import replace

MOST_FOLDERS_DEEP = 40
LONGEST_PATH = 1000

_CLUTTER = re.compile(
    r"""\._.* | ~\$.* | __MACOSX | __pycache__ | __zip_filename__ | (site|dist)-packages
    | node_modules | Thumbs\.db | desktop\.ini | .*-checkpoint\.(py|ipynb)
    | \.(DS_Store|OTTER_LOG|git.*|hg|svn|idea|vscode|history|hypothesis|v?env|conda|pixi|tox
        |ipynb_checkpoints|virtual_documents|Trash.*|.*cache)""",
    re.VERBOSE | re.IGNORECASE,
)
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT_PARTS = {"bin", "etc", "include", "lib", "lib64", "library", "scripts", "share"}


class Unusable(Exception):
    """The message completes a sentence that starts with the file's name."""


class Entry(Struct, frozen=True):
    path: tuple[str, ...]
    kind: Literal["file", "folder", "refused"]
    size: int = 0
    read: Callable[[], bytes] = bytes
    """Raises `Unusable`."""
    fault: str = ""
    """Why it is refused."""

    def at(self, *path: str) -> "Entry":
        return replace(self, path=path)


_LINK = "is a link, and links are never followed"
_TOO_DEEP = f"lies more than {MOST_FOLDERS_DEEP} folders deep"


def list_folder(folder: Path | str, inside: tuple[str, ...] = ()) -> Iterator[Entry]:
    with os.scandir(folder) as found:
        children = {child.name: child for child in found if not _CLUTTER.fullmatch(child.name)}
    is_environment = not _ENVIRONMENT_MARKS.isdisjoint(children)
    for name in sorted(children):
        if not (is_environment and name.lower() in _ENVIRONMENT_PARTS):
            yield from list_path(children[name].path, (*inside, name))


def list_path(location: str, path: tuple[str, ...]) -> Iterator[Entry]:
    try:
        status = os.lstat(location)
        if stat.S_ISREG(status.st_mode):
            yield Entry(path, "file", status.st_size, partial(_read_file, location, status.st_size))
        elif stat.S_ISLNK(status.st_mode):
            yield Entry(path, "refused", fault=_LINK)
        elif not stat.S_ISDIR(status.st_mode):
            yield Entry(path, "refused", fault="is a pipe or a device, not a file")
        elif len(path) > MOST_FOLDERS_DEEP:
            yield Entry(path, "refused", fault=_TOO_DEEP)
        else:
            yield Entry(path, "folder")
            yield from list_folder(location, path)
    except OSError as error:
        yield Entry(path, "refused", fault=f"can't be opened ({error.strerror})")


def _read_file(location: str, size: int) -> bytes:
    try:
        with Path(location).open("rb") as file:
            data = file.read(size + 1)
    except OSError as error:
        raise Unusable(f"can't be opened ({error.strerror})") from None
    if len(data) != size:
        raise Unusable("changed while it was being read")
    return data


def list_zip(file: IO[bytes]) -> list[Entry]:
    """Raises `Unusable`. The entries can be read for as long as `file` is open."""
    try:
        archive = ZipFile(file)
    except Exception:  # zipfile meets damage with errors of many types
        raise Unusable("is damaged, cut off or not a zip") from None
    entries = (_zipped(archive, member) for member in archive.infolist())
    return list(_without_clutter([entry for entry in entries if entry.path]))


def _zipped(archive: ZipFile, member: ZipInfo) -> Entry:
    name = member.filename[:LONGEST_PATH].replace("\\", "/")
    with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
        name = name if member.flag_bits & 0x800 else name.encode("cp437").decode("utf-8")
    path = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in path or re.match(r"/|[A-Za-z]:/", name):
        path = path if name[0] != "/" or not path else ("", *path)
        return Entry(path, "refused", fault="points outside its folder")
    if len(member.filename) > LONGEST_PATH:
        return Entry(path, "refused", fault=f"has a path of over {LONGEST_PATH:,} characters")
    if len(path) > MOST_FOLDERS_DEEP:
        return Entry(path[:MOST_FOLDERS_DEEP], "refused", fault=_TOO_DEEP)
    if stat.S_ISLNK(member.external_attr >> 16):
        return Entry(path, "refused", fault=_LINK)
    if name.endswith("/"):
        return Entry(path, "folder")
    return Entry(path, "file", member.file_size, partial(_read_member, archive, member))


def _read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise Unusable("is encrypted with a password")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack without bound
        raise Unusable("is packed with an unusual method, not as an ordinary zip")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except Exception:  # as above
        raise Unusable("is damaged in its zip") from None


def _without_clutter(entries: list[Entry]) -> Iterable[Entry]:
    """Clutter leaves its folder behind, so that a student who sent nothing else isn't lost."""
    environments = {
        entry.path[:depth]
        for entry in entries
        for depth, name in enumerate(entry.path)
        if name in _ENVIRONMENT_MARKS
    }
    for entry in entries:
        for depth, name in enumerate(entry.path):
            if _CLUTTER.fullmatch(name) or (
                name.lower() in _ENVIRONMENT_PARTS and entry.path[:depth] in environments
            ):
                if depth:
                    yield Entry(entry.path[:depth], "folder")
                break
        else:
            yield entry
