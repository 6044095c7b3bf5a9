"""One student's entries → their modules and notebooks, or the reason why there are none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from io import BytesIO

from autograder.files import decode
from autograder.intake.entries import Entry, Unusable, list_zip
from autograder.intake.names import CODE, printable

MEGABYTE = 1_000_000
MOST_CODE_BYTES = 50 * MEGABYTE
"""Of one module or notebook, with its outputs."""
MOST_BYTES = 200 * MEGABYTE
"""Of all the code and all the zips of one submission. Other files are never read."""
MOST_ZIPPED_FILES = 50_000
MOST_ZIPS_DEEP = 4

_OTHER_ARCHIVE = re.compile(r"\.(rar|7z|tar|tgz|tar\.\w+)$", re.IGNORECASE)
_MAYBE_CODE = re.compile(r"(^[^.]*|\.(txt|text|json|py3|pyw))$", re.IGNORECASE)
_LOOKS_LIKE_CODE = re.compile(r'^def \w+\(|"cell_type"', re.MULTILINE)


@dataclass
class Contents:
    files: dict[str, bytes] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    """A sentence for each thing that was refused and could have held work."""
    others: list[Entry] = field(default_factory=list)

    @property
    def problem(self) -> str:
        if self.files:
            return ""
        if self.faults:
            return " ".join(self.faults[:3])
        if not self.others:
            return "The submission is empty."
        more = f" and {len(self.others) - 3} more" if len(self.others) > 3 else ""
        names = ", ".join(_quoted(entry) for entry in self.others[:3])
        return f"There is no `.py` file or notebook, only {names}{more}."

    def keep(self, entry: Entry, data: bytes) -> None:
        name = printable("/".join(entry.path))
        if self.files.get(name, data) != data:
            name = f"copy {len(self.files)}/{name}"
        self.files[name] = data


def unpack(entries: Sequence[Entry]) -> Contents:
    unpacker = _Unpacker()
    unpacker.take(entries, depth=0)
    if not unpacker.contents.files:
        unpacker.take_renamed()
    return unpacker.contents


def is_zip(entry: Entry) -> bool:
    return entry.kind == "file" and entry.path[-1].lower().endswith(".zip")


class _Unpacker:
    def __init__(self) -> None:
        self.contents = Contents()
        self.bytes_left = MOST_BYTES
        self.files_left = MOST_ZIPPED_FILES

    def take(self, entries: Sequence[Entry], depth: int) -> None:
        # Code first: a big zip of data must not use up the allowance.
        for entry in sorted(entries, key=lambda entry: (is_zip(entry), entry.path)):
            try:
                self._take(entry, depth)
            except Unusable as fault:
                self.contents.faults.append(f"{_quoted(entry)} {fault}.")

    def take_renamed(self) -> None:
        """Code or a zip that lost its suffix."""
        for entry in self.contents.others[:20]:
            if _MAYBE_CODE.search(entry.path[-1]):
                try:
                    data = self._read(entry, MOST_CODE_BYTES)
                    if data.startswith(b"PK\3\4"):
                        self._take_zip(entry, data, MOST_ZIPS_DEEP - 1)
                    elif _LOOKS_LIKE_CODE.search(decode(data[:MEGABYTE])):
                        self.contents.keep(entry, data)
                except Unusable as fault:
                    self.contents.faults.append(f"{_quoted(entry)} {fault}.")

    def _take(self, entry: Entry, depth: int) -> None:
        if entry.kind == "folder":
            return
        if entry.kind == "refused":
            raise Unusable(entry.fault)
        if is_zip(entry) or CODE.search(entry.path[-1]):
            data = self._read(entry, MOST_BYTES if is_zip(entry) else MOST_CODE_BYTES)
            if is_zip(entry) or data.startswith(b"PK\3\4"):
                self._take_zip(entry, data, depth)
            else:
                self.contents.keep(entry, data)
        elif _OTHER_ARCHIVE.search(entry.path[-1]):
            raise Unusable("is an archive of another kind than `.zip`, so it wasn't opened")
        else:
            self.contents.others.append(entry)

    def _take_zip(self, entry: Entry, data: bytes, depth: int) -> None:
        if depth == MOST_ZIPS_DEEP:
            raise Unusable(f"lies more than {MOST_ZIPS_DEEP} zips deep")
        # Each file has a header that starts so. Counting them is far quicker than listing them.
        self.files_left -= data.count(b"PK\1\2")
        if self.files_left < 0:
            raise Unusable(f"takes the submission over {MOST_ZIPPED_FILES:,} files")
        members = list_zip(BytesIO(data))
        for member in members:
            if member.kind == "refused":
                raise Unusable(f"was refused: in it, {_quoted(member)} {member.fault}")
        self.take([member.at(*entry.path, *member.path) for member in members], depth + 1)

    def _read(self, entry: Entry, most: int) -> bytes:
        if entry.size > most:
            raise Unusable(f"is larger than {most // MEGABYTE} MB")
        if entry.size > self.bytes_left:
            raise Unusable(f"takes the submission over {MOST_BYTES // MEGABYTE} MB")
        self.bytes_left -= entry.size
        return entry.read()


def _quoted(entry: Entry) -> str:
    name = printable("/".join(entry.path)).replace("`", "'")
    return f"`{name}`" if len(name) <= 120 else f"`…{name[-120:]}`"
