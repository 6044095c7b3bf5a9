"""A source notebook → an assignment's files, with only the checks that its solution passes."""

import ast
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from msgspec import structs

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
from autograder.course.importers.original import Manual, Note, Original, Test, Tested, Text
from autograder.course.importers.program import read_program
from autograder.course.importers.requirements import other_versions
from autograder.course.importers.texts import (
    check_names,
    checks_text,
    lesson_text,
    notes_text,
    outline_text,
)
from autograder.course.importers.translation import Translation, translate
from autograder.course.locations import HIDDEN_CHECKS, LESSON, OUTLINE_FILE, PUBLIC_CHECKS
from autograder.course.reader import assignment_from
from autograder.course.workspace import Workspace
from autograder.errors import Refusal

NOTES_FILE = "LEFT_OUT.md"

Trial = Callable[[Assignment], Mapping[str, str]]
"""Grades the solution. Gives the checks that it fails, by name, each with the reason."""

_OUT_OF_SIGHT = "a check can't see the files and plots that students make"
_RUNS_AN_ANSWER = "it could run a student's answer as code, outside the sandbox"
_EVALUATES = re.compile(
    r"(builtins\.)?(eval|exec)|(\w*pickle|dill|marshal)\.loads|yaml\.(unsafe_)?load|(.*\.)?sympify"
)
_NOTHING_MADE = "the solution makes nothing for it to test"
_NOTEBOOK_TOOLS = {"IPython", "ipywidgets", "nbgrader", "otter", "pip", "pytest", "requests"}


@dataclass(frozen=True)
class Conversion:
    assignment: Assignment
    files: dict[str, bytes]
    notes: list[Note]
    tests: int
    """The notebook's cells of tests."""
    carried: int
    """Those of which nothing is left out."""


def convert(notebook: Path, folder: Path, seed: int, trial: Trial) -> Conversion:
    """Nothing is written to `folder`."""
    original, support = read_original(notebook)
    flow, tests = read_program(original)
    home = Workspace(folder, {OUTLINE_FILE: b"", **support.files})
    run = dry_run(flow, tests, home, original)
    notes = [*original.notes, *support.notes, *run.notes]
    checks = [translate(placed, flow) for placed in run.tests]
    for check in checks:  # one import that fails mustn't take all checks with it
        check.imports = {line for line in check.imports if is_importable(line, home)}
    libraries = _libraries(flow, home)
    top = {
        "title": _title(original, folder.name),
        "seed": seed,
        "cell_seed": original.seed and structs.asdict(original.seed),
        "libraries": libraries,
    }
    cells = {t.cell for part in original.parts if isinstance(part, Tested) for t in part.tests}
    omitted = {check: _OUT_OF_SIGHT for check in checks if _looks_elsewhere(check, run.written)}
    omitted |= {check: _RUNS_AN_ANSWER for check in checks if _runs_an_answer(check)}
    while True:
        drafts = drafts_of([each for each in checks if each not in omitted], run.working, flow)
        names = check_names(drafts)
        omitted = {check: _NOTHING_MADE for check in checks if check not in names} | omitted
        advice = other_versions(notebook, libraries) if omitted else []
        listed = _in_order([*notes, *advice, *_omissions(omitted)])
        if cells and not drafts:
            lines = "".join(f"\n  {note}" for note in listed[:10])
            raise Refusal(f"No test of {notebook} carries over, so nothing was written.{lines}")
        texts = _texts(folder.name, top, original, drafts, run.working, flow)
        texts |= {NOTES_FILE: notes_text(notebook.name, listed)} if listed else {}
        files = support.files | {file: text.encode() for file, text in texts.items()}
        assignment = assignment_from(folder, files)
        if not (failures := trial(assignment)):
            kept, lost = ({each.placed.test.cell for each in some} for some in (names, omitted))
            return Conversion(assignment, files, listed, len(cells), len(kept - lost))
        for check in (check for check, name in names.items() if name in failures):
            omitted[check] = f"the solution fails it here ({failures[names[check]].rstrip('. :')})"


def _texts(
    name: str,
    top: dict[str, object],
    original: Original,
    drafts: list[Draft],
    working: list[Statement],
    flow: Flow,
) -> dict[str, str]:
    questions = _question_names(original, drafts)
    from_tests = [each for each in working if isinstance(each.owner, Test)]
    return {
        OUTLINE_FILE: outline_text(top, drafts, questions),
        f"{name}.py": solution_text(str(top["title"]), working, drafts),
        PUBLIC_CHECKS: checks_text(drafts, flow.statements, public=True),
        HIDDEN_CHECKS: checks_text(drafts, flow.statements, public=False),
        LESSON: lesson_text(original.parts, drafts, questions, from_tests),
    }


def _looks_elsewhere(check: Translation, written: set[str]) -> bool:
    """It would find what the solution left behind, and so pass for everybody."""
    code = "\n".join([check.body, *(each.text for each in check.helpers)])
    asks_nobody = not check.reads and check.imports and re.search(r"(?i)plot|fig|file", code)
    sees_plots = re.search(r"\b(gca|gcf|get_fignums)\(", code)
    unread = written.difference(check.placed.tested.writes)
    return bool(asks_nobody or sees_plots) or any(name in code for name in unread)


def _runs_an_answer(check: Translation) -> bool:
    """Checks run in the grader, so `eval(student.formula)` would too."""
    trees = [ast.parse(check.body), *(each.node for each in check.helpers)]
    return any(
        _EVALUATES.fullmatch(ast.unparse(node.func))
        and not all(isinstance(each, ast.Constant) for each in node.args[:1])
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
    )


def _omissions(omitted: Mapping[Translation, str]) -> Iterator[Note]:
    """One for each cell, though it may have become several checks."""
    for cell in {check.placed.test.cell for check in omitted}:
        own = [check for check in omitted if check.placed.test.cell == cell]
        points = round(sum(check.placed.test.points for check in own), 2)
        worth = f" Its question is worth {points:g} less." if points else ""
        main = max(own, key=lambda check: check.placed.test.points)
        yield Note(cell, f"This test is left out: {omitted[main]}.{worth}", main.placed.test.code)


def _in_order(notes: list[Note]) -> list[Note]:
    return sorted(dict.fromkeys(notes), key=lambda note: note.cell)


def _title(original: Original, name: str) -> str:
    texts = "\n".join(part.text for part in original.parts if isinstance(part, Text) and part.cell)
    headings = re.findall(r"(?m)^# +(.*\w.*)", re.sub(r"(?s)```.*?```|<.*?>|[*`]", "", texts))
    return str(headings[0]).strip(" #") if headings else name.replace("_", " ").capitalize()


def _libraries(flow: Flow, home: Workspace) -> list[str]:
    """All that students could use before: what the notebook and its modules import."""
    trees: list[ast.AST] = [each.node for each in flow.statements]
    for file in home.texts:
        with suppress(Refusal):
            trees.append(home.parse(file))
    names = {"numpy", *(module for tree in trees for _, module in imported_modules(tree))}
    names -= {*sys.stdlib_module_names, *_NOTEBOOK_TOOLS, *home.names}
    return sorted(name for name in names if (spec := find_spec(name)) and spec.origin)


def _question_names(original: Original, drafts: list[Draft]) -> dict[Manual, str]:
    names: dict[Manual, str] = {}
    for manual in (part for part in original.parts if isinstance(part, Manual)):
        name = f"written_{len(names) + 1}" if is_random(manual.name) else manual.name
        names[manual] = identifier(name, [*names.values(), *(draft.name for draft in drafts)])
    return names
