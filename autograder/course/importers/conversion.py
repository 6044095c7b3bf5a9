"""A source notebook → an assignment's files, with only the checks that its solution passes."""

import ast
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.definitions import imported_modules
from autograder.course.importers.dry_run import dry_run, is_importable
from autograder.course.importers.exercises import (
    Draft,
    drafts_of,
    identifier,
    is_random,
    solution_text,
)
from autograder.course.importers.flow import Flow, Statement
from autograder.course.importers.notebook import read_original
from autograder.course.importers.original import Code, Manual, Note, Original, Test, Tested, Text
from autograder.course.importers.program import Placed, read_program
from autograder.course.importers.texts import (
    check_names,
    checks_text,
    lesson_text,
    notes_text,
    outline_text,
)
from autograder.course.importers.translation import Translation, translate
from autograder.course.locations import HIDDEN_CHECKS, OUTLINE_FILE, PUBLIC_CHECKS
from autograder.course.reader import assignment_from
from autograder.course.workspace import Workspace
from autograder.errors import Refusal

NOTES_FILE = "LEFT_OUT.md"

Trial = Callable[[Assignment], Mapping[str, str]]
"""Grades the solution. Gives the checks that it fails, by name, each with the reason."""

_NOTEBOOK_TOOLS = {"IPython", "ipywidgets", "nbgrader", "otter", "pip", "pytest", "requests"}


@dataclass(frozen=True)
class Conversion:
    assignment: Assignment
    files: dict[str, bytes]
    notes: list[Note]
    tests: int
    """In the notebook."""


def convert(notebook: Path, folder: Path, seed: int, trial: Trial) -> Conversion:
    """Nothing is written to `folder`."""
    original, support = read_original(notebook)
    flow, tests = read_program(original)
    home = Workspace(folder, {OUTLINE_FILE: b"", **support.files})
    run = dry_run(flow, _needed(flow, tests), tests, home)
    notes = [*original.notes, *support.notes, *run.notes]
    checks = [translate(placed, flow) for placed in run.tests]
    for check in checks:  # one import that fails mustn't take all checks with it
        check.imports = {line for line in check.imports if is_importable(line, home)}
    blind = [check for check in checks if _looks_elsewhere(check, run.written)]
    reason = "This test is left out: a check can't see the files and plots that students make."
    notes += [_omission(check.placed, reason) for check in blind]
    checks = [check for check in checks if check not in blind]
    title = _title(original, folder.name)
    top = {"title": title, "seed": seed, "libraries": _libraries(flow, home)}
    from_tests = [each for each in run.working if isinstance(each.owner, Test)]
    count = sum(len(part.tests) for part in original.parts if isinstance(part, Tested))
    while True:
        drafts = drafts_of(checks, run.working, flow)
        questions = _question_names(original, drafts)
        names = check_names(drafts)
        reason = "This test is left out: the solution makes nothing for it to test."
        notes += [_omission(check.placed, reason) for check in checks if check not in names]
        if count and not drafts:
            listed = "".join(f"\n  cell {note.cell}: {note.reason}" for note in sorted(notes)[:10])
            raise Refusal(
                f"{notebook} has no test that carries over, so nothing was written.{listed}"
            )
        texts = {
            OUTLINE_FILE: outline_text(top, drafts, questions),
            f"{folder.name}.py": solution_text(title, run.working, drafts),
            PUBLIC_CHECKS: checks_text(drafts, flow.statements, public=True),
            HIDDEN_CHECKS: checks_text(drafts, flow.statements, public=False),
            "lesson.md": lesson_text(original.parts, drafts, questions, from_tests),
        }
        files = support.files | {file: text.encode() for file, text in texts.items()}
        assignment = assignment_from(folder, files)
        failures = trial(assignment)
        if not failures:
            break
        checks = [check for check, name in names.items() if name not in failures]
        notes += [
            _omission(
                check.placed,
                f"This test is left out, since the solution fails it here ({failures[name].rstrip('. :')}).",
            )
            for check, name in names.items()
            if name in failures
        ]
    notes = sorted(dict.fromkeys(notes), key=lambda note: note.cell)
    files |= {NOTES_FILE: notes_text(notebook.name, notes).encode()} if notes else {}
    return Conversion(assignment, files, notes, count)


def _needed(flow: Flow, tests: list[Placed]) -> set[Statement]:
    """The tested questions' solutions, and all that they and the tests lean on."""
    wanted = {
        (name, placed.end)
        for placed in tests
        for name in placed.uses
        if not (binder := flow.binder(name, placed.end))
        or isinstance(binder.owner, Code)
        or name in flow.imported
    }
    for index, each in enumerate(flow.statements, 1):
        is_tested = any(p.tested.first_cell <= each.owner.cell < p.tested.cell for p in tests)
        if (
            each.has_secret
            and is_tested
            and isinstance(each.owner, Code)
            and each.owner.starter is not None
        ):
            wanted |= {(name, index) for name in flow.changes[each]}
    return flow.needed(wanted)


def _looks_elsewhere(check: Translation, written: set[str]) -> bool:
    """It would find what the solution left behind, and so pass for everybody."""
    code = "\n".join([check.body, *(each.text for each in check.helpers)])
    asks_nobody = not check.reads and check.imports and re.search(r"(?i)plot|fig|file", code)
    sees_plots = re.search(r"\b(gca|gcf|get_fignums)\(", code)
    return bool(asks_nobody or sees_plots) or any(name in code for name in written)


def _omission(placed: Placed, reason: str) -> Note:
    test = placed.test
    worth = f" Its question is worth {test.points:.2g} less." if test.points else ""
    return Note(test.cell, f"{reason}{worth}", test.code)


def _title(original: Original, name: str) -> str:
    texts = "\n".join(part.text for part in original.parts if isinstance(part, Text))
    heading = re.search(r"(?m)^# +(.*\w.*)", re.sub(r"(?s)```.*?```", "", texts))
    return (
        re.sub(r"<.*?>|[*`]", "", heading[1]).strip(" #")
        if heading
        else name.replace("_", " ").capitalize()
    )


def _libraries(flow: Flow, home: Workspace) -> list[str]:
    """All that students could use before: what the notebook and its modules import."""
    trees: list[ast.AST] = [each.node for each in flow.statements]
    for file in home.texts:
        with suppress(Refusal):
            trees.append(home.parse(file))
    names = {"numpy", *(module for tree in trees for _, module in imported_modules(tree))}
    names -= {*sys.stdlib_module_names, *_NOTEBOOK_TOOLS, *(Path(file).stem for file in home.texts)}
    return sorted(name for name in names if (spec := find_spec(name)) and spec.origin)


def _question_names(original: Original, drafts: list[Draft]) -> dict[Manual, str]:
    names: dict[Manual, str] = {}
    for manual in (part for part in original.parts if isinstance(part, Manual)):
        name = f"written_{len(names) + 1}" if is_random(manual.name) else manual.name
        names[manual] = identifier(name, [*names.values(), *(draft.name for draft in drafts)])
    return names
