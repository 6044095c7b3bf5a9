"""The files that grading reads of an assignment's folder."""

from collections.abc import Iterator
from pathlib import Path

from autograder.course.locations import DATA, HIDDEN_DATA, LESSON, OUTLINE_FILE, PROVIDED
from autograder.errors import Refusal

MOST_FILES = 10_000
MOST_MEGABYTES = 500


def read_files(folder: Path) -> dict[str, bytes]:
    """By relative path."""
    paths = {}
    size = 0
    for path in _paths(folder):
        paths[path.relative_to(folder).as_posix()] = path
        size += path.stat().st_size
        if len(paths) > MOST_FILES or size > MOST_MEGABYTES * 2**20:
            raise Refusal(
                f"{folder} holds more than {MOST_FILES:,} files or {MOST_MEGABYTES} MB. "
                "Every worker and every gradebook keeps a copy, so grade on a sample of the data."
            )
    return {name: path.read_bytes() for name, path in paths.items()}


def _paths(folder: Path) -> Iterator[Path]:
    yield folder / OUTLINE_FILE
    yield from filter(_counts, [*sorted(folder.glob("*.py")), *folder.glob(LESSON)])
    for name in (DATA, HIDDEN_DATA, PROVIDED):
        if (folder / name).is_dir():
            yield from _below(folder / name, ())


def _below(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Links are followed, since assignments may share data, but not in a circle."""
    if folder.resolve() in above:
        return
    for path in filter(_counts, sorted(folder.iterdir())):
        if path.is_dir():
            yield from _below(path, (*above, folder.resolve()))
        elif path.is_file():
            yield path
        else:
            raise Refusal(f"{path} is a broken link, or no ordinary file. Mend it or remove it.")


def _counts(path: Path) -> bool:
    return not path.name.startswith((".", "__pycache__", "Thumbs.db"))
