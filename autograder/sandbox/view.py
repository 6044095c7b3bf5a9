"""Which files a submission may read: Python's libraries, less any course that lies among them."""

import os
import sys
import zoneinfo
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

_GRADER = Path(__file__).resolve().parents[1]
_NOT_STANDARD = ("site-packages", "dist-packages", "test", "idlelib", "config-", "__pycache__")


def view_of(libraries: Iterable[Path]) -> tuple[set[Path], set[Path]]:
    """The files and folders that may be read, and the folders that may be listed."""
    standard = Path(os.__file__).parent
    modules = [path for path in standard.iterdir() if not path.name.startswith(_NOT_STANDARD)]
    extensions = [Path(entry) for entry in sys.path if entry.endswith("lib-dynload")]
    readable = {*modules, standard / "__pycache__", *extensions, *_time_zones()}
    listable = {standard, *(path for path in readable if path.parent != standard)}
    for path in libraries:
        if parts := list(_without_secrets(path)):
            readable.update(parts)
            listable.add(path)
    return set(filter(Path.exists, readable)), set(filter(Path.is_dir, listable))


def _time_zones() -> list[Path]:
    if system := [Path(folder) for folder in zoneinfo.TZPATH if Path(folder).is_dir()]:
        return system
    spec = find_spec("tzdata")
    return [Path(spec.origin).parent] if spec and spec.origin else []


def _without_secrets(library: Path) -> Iterator[Path]:
    """A folder is granted whole or not at all, so one that holds a secret is granted piecemeal."""
    real = library.resolve()
    if real.is_relative_to(_GRADER):
        return
    secrets = {_GRADER, *_courses_in(real)}

    def parts(path: Path) -> Iterator[Path]:
        if not any(secret.is_relative_to(path.resolve()) for secret in secrets):
            yield path
        elif path.resolve() not in secrets:
            for entry in path.iterdir():
                if not entry.is_symlink():  # a grant would be for its target
                    yield from parts(entry)

    yield from parts(library)


def _courses_in(library: Path) -> Iterator[Path]:
    """A course's folder also holds submissions and grades. It may be a package's folder too."""
    for top, _, files in os.walk(library):
        if "assignment.toml" in files:
            assignment = Path(top)
            yield assignment
            if assignment.parent.name == "reference":
                yield assignment.parent
                if (course := assignment.parents[1]) != library:
                    yield course
