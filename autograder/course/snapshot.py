"""Read an assignment from its `files`, where its folder is out of reach."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.reader import read_assignment


@contextmanager
def unpacked_assignment(name: str, files: Mapping[str, bytes]) -> Iterator[Assignment]:
    with tempfile.TemporaryDirectory(prefix="autograder-") as temporary:
        folder = Path(temporary, name)
        folder.mkdir()
        for file, data in files.items():
            (folder / Path(file).name).write_bytes(data)
        yield read_assignment(folder)
