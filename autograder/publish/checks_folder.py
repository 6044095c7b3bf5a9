"""The checks/ folder of a handout: the public checks, and copies of what runs them."""

import ast
import json
from collections.abc import Iterator
from dataclasses import asdict

from autograder.course.assignment import Assignment
from autograder.course.definitions import first_line, imported_modules
from autograder.course.interface import interface_of
from autograder.course.locations import PUBLIC_CHECKS
from autograder.errors import Refusal
from autograder.grading.cases import record_check
from autograder.grading.rehearsal import rehearse
from autograder.publish.archive import Files
from autograder.publish.copies import copy_of_module, engine_zip, importing_from, is_carried
from autograder.publish.shipped.handout import FACTS_FILE, OWN_FILES, Facts
from autograder.publish.shipped.rehearsed import FILE_NAME, Rehearsed
from autograder.publish.short_answers import sealed_answers

_INIT = '''\
"""The public checks, and what runs them. Change nothing here."""

from importlib import import_module
from pathlib import Path

__path__.append(str(Path(__file__).with_name("engine.zip")))

assert_close = import_module(".values", __name__).assert_close
check = import_module(".boundary.checks", __name__).check
unsealed = import_module(".publish.shipped.seals", __name__).unsealed

BESIDE_THE_DATA = str(Path(__file__).resolve().parents[1] / "public_checks.py")
'''

Edit = tuple[ast.expr, str]
"""Some code, and the text to put in its place."""


def checks_folder(assignment: Assignment, facts: Facts, rehearsed: Rehearsed) -> Files:
    fields = asdict(facts)
    tables = {file: fields.pop(key) for key, file in OWN_FILES.items()} | {FACTS_FILE: fields}
    texts = {
        "__init__.py": _INIT,
        "conftest.py": copy_of_module("publish/shipped/pytest_hooks.py", "."),
        PUBLIC_CHECKS: public_checks_copy(assignment),
        FILE_NAME: rehearsed.dumps(),
        **{file: json.dumps(table, indent=1) + "\n" for file, table in tables.items()},
    }
    return {file: text.encode() for file, text in texts.items()} | {"engine.zip": engine_zip()}


def otter_tests(assignment: Assignment) -> dict[str, str]:
    test = copy_of_module("publish/shipped/otter_test.py", "checks.")
    public = (check.exercise for check in assignment.checks if check.public)
    return {f"tests/{name}.py": test.replace('"EXERCISE"', json.dumps(name)) for name in public}


def rehearse_in_public(assignment: Assignment) -> Rehearsed:
    interface, cases = interface_of(assignment), {}
    for check in assignment.checks:
        if check.public:
            rehearsal = rehearse(assignment, check, record_check(assignment, check), interface)
            cases[check.name] = [(case.arguments, case.steps) for case in rehearsal.cases]
    return Rehearsed.loads(Rehearsed(interface, dict(cases)).dumps())  # which drops the values


def public_checks_copy(assignment: Assignment) -> str:
    """With short answers sealed, and with `__file__` still beside data/."""
    text = assignment.workspace.texts[PUBLIC_CHECKS]
    tree = ast.parse(text)
    for line, problem in _out_of_reach(assignment, tree):
        raise Refusal(f"{assignment.folder / PUBLIC_CHECKS}:{line}: students don't have {problem}")
    edits = list(sealed_answers(assignment, tree))
    names = {"unsealed"} if edits else set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id == "__file__":
            edits.append((node, "BESIDE_THE_DATA"))
            names.add("BESIDE_THE_DATA")
    text = _edited(text, edits)
    if names:
        lines = text.split("\n")
        code = (node for node in tree.body if not isinstance(node, ast.Expr))
        first = next(node for node in code if getattr(node, "module", "") != "__future__")
        lines.insert(first_line(first) - 1, f"from . import {', '.join(sorted(names))}")
        text = "\n".join(lines)
    return importing_from(text, ".")


def _out_of_reach(assignment: Assignment, tree: ast.Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for line, module in imported_modules(node):
                if module == "autograder" and not is_carried(getattr(node, "module", "")):
                    allowed = "`from autograder import …` and `from autograder.strategies import …`"
                    yield line, f"this package. Public checks may use {allowed}."
                elif f"{module}.py" in assignment.workspace.texts:
                    yield line, f"{module}.py. Move what the checks need of it to provided/."


def _edited(text: str, edits: list[Edit]) -> str:
    """The columns of a syntax tree count bytes."""
    lines = text.encode().split(b"\n")
    for node, new in sorted(edits, key=lambda e: (e[0].lineno, e[0].col_offset), reverse=True):
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        line = lines[first][: node.col_offset] + new.encode() + lines[last][node.end_col_offset :]
        lines[first : last + 1] = [line]
    return b"\n".join(lines).decode()
