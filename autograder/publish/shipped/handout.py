"""What the checks know of the assignment. `build` writes it into the JSON files in checks/."""

import json
import sys
from contextlib import chdir
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from autograder.publish.shipped.rehearsed import FILE_NAME, Rehearsed

FACTS_FILE = "assignment.json"
OWN_FILES = {"hints": "hints.json", "versions": "versions.json"}
"""These facts have a file to themselves."""

Hints = dict[str, dict[str, dict[str, str]]]
"""What to say: by exercise, by digest of the answers, and by that of the answers on variations."""


@dataclass(frozen=True)
class Facts:
    name: str
    exercises: dict[str, dict[str, Any]]
    """For each, in order: its `kind`, the `names` that it sets, and what it `forbids`."""
    libraries: list[str]
    """What graded code may import besides the standard library and your own files."""
    provided: list[str]
    packages: dict[str, str]
    """What to install for each module that the notebook imports."""
    data: list[str]
    hints: Hints | None
    """None if they are off."""
    versions: dict[str, Any]
    """The grader's `releases`, and the `names` that its modules have."""


@dataclass(frozen=True)
class Handout:
    folder: Path
    facts: Facts
    rehearsed: Rehearsed
    checks: list[Any]

    def checks_of(self, exercise: str) -> list[Any]:
        return [check for check in self.checks if check.marking.exercise == exercise]


@cache
def this_handout() -> Handout:
    package = __name__.partition(".")[0]
    checks = Path(sys.modules[package].__file__ or "").resolve().parent

    def read(file: str) -> Any:
        return json.loads((checks / file).read_bytes())

    facts = Facts(**read(FACTS_FILE), **{key: read(file) for key, file in OWN_FILES.items()})
    rehearsed = Rehearsed.loads((checks / FILE_NAME).read_bytes().decode())
    if str(checks.parent) not in sys.path:
        sys.path.insert(0, str(checks.parent))
    with chdir(checks.parent):
        module = import_module(f"{package}.public_checks")
    return Handout(
        checks.parent, facts, rehearsed, [vars(module)[name] for name in rehearsed.cases]
    )
