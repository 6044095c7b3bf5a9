"""The versions that a notebook was written for. Under others, its own tests may fail."""

import re
from importlib.metadata import packages_distributions, version
from pathlib import Path

from autograder.course.importers.original import Note
from autograder.files import decode

_FILES = ("requirements.txt", "environment.yml")
_PIN = re.compile(r"(?m)^[ -]*([\w.-]+) *[=~]=? *(\d+\.\d+)")


def other_versions(notebook: Path, libraries: list[str]) -> list[Note]:
    """From the nearest file that pins any, up to the course's folder."""
    paths = (folder / name for folder in notebook.absolute().parents[:3] for name in _FILES)
    for path in filter(Path.is_file, paths):
        if not (pins := dict(_PIN.findall(decode(path.read_bytes()).lower()))):
            continue
        packages = packages_distributions()
        others = [
            f"{name} {pins[name]} (here {version(name)})"
            for library in libraries
            for name in map(str.lower, packages.get(library, ())[:1])
            if name in pins and not f"{version(name)}.".startswith(f"{pins[name]}.")
        ]
        reason = f"{path.name} asks for {', '.join(others)}. More tests may carry over with those."
        return [Note(0, reason)] if others else []
    return []
