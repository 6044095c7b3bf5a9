"""Bring a folder of generated files up to date, and destroy nothing that a person wrote."""

import hashlib
from contextlib import suppress
from pathlib import Path

from autograder.errors import Refusal
from autograder.files import decode, write_whole
from autograder.publish.archive import Files, files_under

MANIFEST = ".generated"
"""The digest and the path of every file that the last build wrote."""


def refresh(folder: Path, files: Files) -> None:
    present, generated = files_under(folder), _generated(folder)
    untouched = {name for name, data in present.items() if _entry(name, data) in generated}
    changed = {name: data for name, data in files.items() if present.get(name) != data}
    if in_the_way := sorted(changed.keys() & present.keys() - untouched):
        raise Refusal(
            f"{folder} is generated, but someone wrote or edited {', '.join(in_the_way)} there. "
            "Carry over to reference/ what you want to keep, move that away, and build again."
        )
    for name, data in changed.items():
        write_whole(folder / name, data)
    for name in untouched - files.keys():
        (folder / name).unlink()
        with suppress(OSError):  # a folder that holds anything else stays
            (folder / name).parent.rmdir()
    entries = [f"{_entry(name, data)}\n" for name, data in sorted(files.items())]
    write_whole(folder / MANIFEST, "".join(entries).encode())


def _generated(folder: Path) -> set[str]:
    path = folder / MANIFEST
    return set(decode(path.read_bytes()).split("\n")) if path.is_file() else set()


def _entry(name: str, data: bytes) -> str:
    """Line ends don't count, since git may change them on Windows."""
    digest = hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
    return f"{digest[:16]}  {name}"
