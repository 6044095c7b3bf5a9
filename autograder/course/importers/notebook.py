"""Open a source notebook, tell which tool it is for, and refuse what is no source."""

import json
import re
import warnings
from pathlib import Path
from typing import Any

import nbformat

from autograder.course.importers.file_tests import asked_files, read_from_variables
from autograder.course.importers.nbgrader_format import is_nbgrader, is_release, read_nbgrader
from autograder.course.importers.nbgrader_settings import Settings, settings_for
from autograder.course.importers.original import (
    Code,
    Malformed,
    Manual,
    Note,
    Original,
    Part,
    Tested,
    Text,
)
from autograder.course.importers.otter_format import is_otter, read_otter
from autograder.course.importers.support import Support, support_of
from autograder.errors import Refusal
from autograder.files import decode

_GIVE_THE_SOURCE = "Give the source notebook, the one with the solutions that you wrote."
_GAP = re.compile(r"(#.*|pass|raise NotImplementedError.*|(return |.* = )?\.\.\.)?")


def read_original(path: Path) -> tuple[Original, Support]:
    """Its text has the paths that its files get."""
    cells = _cells(path)
    try:
        original = _read(path, cells)
        asked = asked_files(original, path.parent)
        support = support_of(original, cells, path.parent, asked)
        for number, cell in enumerate(cells, 1):
            cell.source = support.moved(cell.source)
            support.detach(number, cell)
        original = _read(path, cells)
        read_from_variables(original, asked)
    except Malformed as slip:
        raise Refusal(f"{path}, cell {slip.args[0]}: {slip.args[1]}.") from None
    has_tests = any(isinstance(part, Tested) for part in original.parts)
    if not has_tests and not any(isinstance(part, Manual) for part in original.parts):
        raise Refusal(
            f"{path} has nothing to grade: no tests, and no question that a person marks."
        )
    if has_tests and not any(map(_has_a_solution, original.parts)):
        raise Refusal(f"{path} has tests, but no solutions. {_GIVE_THE_SOURCE}")
    return original, support


def _has_a_solution(part: Part) -> bool:
    if not isinstance(part, Code):
        return False
    lines = part.text.split("\n")
    return not all(_GAP.fullmatch(lines[number - 1].strip()) for number in part.secret)


def _cells(path: Path) -> list[Any]:
    if not path.is_file():
        raise Refusal(f"There is no notebook {path}.")
    try:
        with warnings.catch_warnings(action="ignore"):
            content = json.loads(decode(path.read_bytes()))
            version = nbformat.versions[content["nbformat"]]
            book = nbformat.convert(version.to_notebook_json(content), 4)
        for cell in book.cells:
            cell.source = re.sub("\r\n?", "\n", cell.source).encode(errors="replace").decode()
            cell.setdefault("outputs", [])
            if cell.cell_type not in ("code", "markdown", "raw"):
                cell.cell_type = "markdown"
        language = book.metadata.get("kernelspec", {}).get("language", "python")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Refusal(f"{path} isn't a Jupyter notebook, or it is damaged.") from None
    if not str(language).lower().startswith("python"):
        raise Refusal(f"{path} is a notebook in {language}. Only Python can be graded.")
    return list(book.cells)


def _added(key: str, number: int, settings: Settings, notes: list[Note]) -> list[Part]:
    """The cells that nbgrader puts above or below every notebook of a course."""
    try:
        cells = _cells(settings.root / name) if (name := settings.texts[key]) else []
    except Refusal as refusal:
        notes.append(Note(0, f"The {key} is left out. {refusal}"))
        return []
    return [
        Code(number, each.source, each.source)
        if each.cell_type == "code"
        else Text(number, each.source)
        for each in cells
    ]


def _read(path: Path, cells: list[Any]) -> Original:
    text = "\n".join(cell.source for cell in cells)
    if is_otter(cells):
        return read_otter(cells, path.parent)
    if is_nbgrader(cells) and not is_release(cells, settings := settings_for(path)):
        original = read_nbgrader(cells, settings)
        original.parts[:0] = _added("header", 0, settings, original.notes)
        original.parts += _added("footer", len(cells) + 1, settings, original.notes)
        if path.absolute().parent.parent.name == "source":  # nbgrader hands out the whole folder
            original.files = [each.name for each in path.parent.iterdir()]
        return original
    if is_nbgrader(cells):
        raise Refusal(
            f"{path} is nbgrader's version for students, without the solutions. {_GIVE_THE_SOURCE}"
        )
    if re.search(r"(?m)^```\s*BEGIN QUESTION", text):
        raise Refusal(
            f"{path} is in the old format that otter dropped in version 5. "
            "Convert it with otter 4's `python -m otter.assign.v0.convert`, and import the result."
        )
    if re.search(r"otter\.Notebook\(|grader\.check\(", text):
        raise Refusal(
            f"{path} was written by `otter assign`, without the solutions and tests. "
            f"{_GIVE_THE_SOURCE}"
        )
    raise Refusal(
        f"{path} is a source notebook neither of otter nor of nbgrader: it has no raw cell "
        "`# BEGIN QUESTION`, and no cell that nbgrader grades."
    )
