"""Make an output folder ours for one run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.errors import Refusal
from autograder.gradebook.book import Gradebook
from autograder.gradebook.storage.database import FILE_NAME


def is_started(folder: Path) -> bool:
    """Refuses a folder that holds someone else's grades."""
    if (folder / "grades.csv").exists() and not (folder / FILE_NAME).exists():
        raise Refusal(f"{folder} holds a grades.csv that isn't from here. Choose another --out.")
    return (folder / FILE_NAME).exists()


@contextmanager
def claim(folder: Path, assignment: str) -> Iterator[Gradebook]:
    """Refuses a folder that another run is using, or that holds another assignment."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(timeout=0.5)  # the workers of a killed run take a moment to go
    except Timeout:
        raise Refusal(f"Another run is grading into {folder}. Wait for it to end.") from None
    try:
        with Gradebook(folder, create=True) as book:
            if not book.is_empty and book.about.name != assignment:
                raise Refusal(
                    f"{folder} holds the grades of {book.about.name}, not of {assignment}. "
                    "Give each assignment an --out folder of its own."
                )
            for partial in (*folder.glob(".*.partial"), *folder.glob("results/.*.partial")):
                partial.unlink()
            yield book
    finally:
        lock.release()
