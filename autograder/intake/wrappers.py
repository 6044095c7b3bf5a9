"""Tells a folder or a zip that wraps a whole class from a class of one student."""

import re
from collections import Counter
from contextlib import suppress
from io import BytesIO
from itertools import islice

from autograder.intake.contents import MOST_BYTES, is_zip, unpack
from autograder.intake.entries import Entry, Unusable, list_zip
from autograder.intake.names import printable, stem
from autograder.intake.ownership import (
    Sorted,
    Tops,
    by_top,
    holds_work,
    is_file,
    is_nobodys,
    sort_entries,
)

_MOST_WRAPPERS = 6
_MOST_DRAFTS = 5


def find_class(entries: list[Entry], assignment: str, zip_stem: str | None) -> Sorted:
    """Look into each lone folder or zip in turn, and take the first level that holds a class."""
    tops = by_top(entries)
    level = outermost = sort_entries(tops)
    beside: list[str] = []
    for depth in range(_MOST_WRAPPERS):
        names = [name for name in tops if not is_nobodys(name, tops[name])]
        if level.system != "folder" or len(names) != 1 or not (inside := _inside(tops[names[0]])):
            break
        tops, beside = inside, beside + level.ignored
        level = sort_entries(tops)
        # A file named after the assignment is one student's, unless it is a stub left in a class.
        is_named = any(_is_named(name, assignment) and is_file(tops[name]) for name in tops)
        if is_named and level.system == "folder" and _most_alike(level) <= _MOST_DRAFTS:
            break
        # People zip a folder of students, but a folder with one folder in it may be as it seems.
        is_zipped_class = zip_stem is not None and (
            sum(map(holds_work, tops.values())) > 1 or (depth == 0 and names[0] == zip_stem)
        )
        if level.system != "folder" or is_zipped_class or _most_alike(level) > 1:
            outermost = Sorted(level.system, level.attempts, beside + level.ignored)
    return Sorted(outermost.system, outermost.attempts, [*map(printable, outermost.ignored)])


def _inside(entries: list[Entry]) -> Tops:
    if not is_file(entries):
        return by_top(entry.at(*entry.path[1:]) for entry in entries if entry.path[1:])
    with suppress(Unusable):
        if is_zip(entries[0]) and entries[0].size <= MOST_BYTES:
            return by_top(list_zip(BytesIO(entries[0].read())))
    return {}


def _is_named(file: str, assignment: str) -> bool:
    return re.sub(r" ?\(\d+\)$", "", stem(file)).lower() == assignment.lower()


def _most_alike(level: Sorted) -> int:
    """How many define one function. Students do, and the modules of one project don't."""
    definers: Counter[bytes] = Counter()
    for attempts in islice(level.attempts.values(), 10):
        files = unpack(attempts[""].entries).files
        definers.update({*re.findall(rb"\bdef (?!main\b|_)(\w+)\(", b"\n".join(files.values()))})
    return max(definers.values(), default=0)
