"""A new assignment, for tests to edit as an author would."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from autograder.course.starting import start_assignment


@dataclass(frozen=True)
class Draft:
    folder: Path

    def edit(self, file, old, new):
        path = self.folder / file
        text = path.read_text(encoding="utf-8")
        assert text.count(old) == 1
        path.write_text(text.replace(old, new), encoding="utf-8")
        return path

    def append(self, file, text):
        with (self.folder / file).open("a", encoding="utf-8") as stream:
            stream.write(text)


@pytest.fixture
def draft(tmp_path, monkeypatch):
    """`spread`, with a fixed seed, in a course that is the current directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)
    return Draft(start_assignment("spread"))
