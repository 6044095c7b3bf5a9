"""Run the solution once, to see what of it works here and what its tests expect."""

import ast
import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from typing import Any
from unittest.mock import patch

from autograder.course.importers.flow import Flow, Statement
from autograder.course.importers.nbgrader_format import AUTOTEST
from autograder.course.importers.original import Note
from autograder.course.importers.program import Placed
from autograder.course.importers.snippets import edited, quoted, text_of
from autograder.course.workspace import Workspace
from autograder.values.outputs import plainly


@dataclass
class DryRun:
    working: list[Statement] = field(default_factory=list)
    tests: list[Placed] = field(default_factory=list)
    """With the outputs that the notebook hadn't saved."""
    notes: list[Note] = field(default_factory=list)
    written: set[str] = field(default_factory=set)
    """The names of the files that the solution wrote."""


def dry_run(flow: Flow, needed: set[Statement], tests: list[Placed], home: Workspace) -> DryRun:
    run, namespace = DryRun(), {"__name__": "solution"}
    given = set(home.home.rglob("*"))
    os.environ.setdefault("MPLBACKEND", "Agg")
    with home.entered(), _quiet():
        for index, statement in enumerate([*flow.statements, None]):
            run.tests += [_completed(t, namespace, run.notes) for t in tests if t.end == index]
            if statement and statement in needed:
                try:
                    exec(ast.unparse(statement.node), namespace)
                except (Exception, SystemExit) as error:
                    run.notes.append(_left_out(statement, error))
                else:
                    run.working.append(statement)
    run.written = {path.name for path in set(home.home.rglob("*")) - given if path.is_file()}
    return run


def is_importable(line: str, home: Workspace) -> bool:
    with home.entered(), _quiet(), suppress(Exception):
        exec(line, {})
        return True
    return False


@contextmanager
def _quiet() -> Iterator[io.StringIO]:
    with (
        redirect_stdout(io.StringIO()) as printed,
        redirect_stderr(io.StringIO()),
        patch("sys.stdin", io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield printed


def _left_out(statement: Statement, error: BaseException) -> Note:
    cause = f"{type(error).__name__}: {error}".split("\n")[0][:200]
    advice = " Install it, and import again." if isinstance(error, ModuleNotFoundError) else ""
    reason = f"Grading leaves out a statement that fails here ({cause}).{advice}"
    return Note(statement.owner.cell, reason, statement.text)


def _completed(placed: Placed, namespace: dict[str, Any], notes: list[Note]) -> Placed:
    test, tree = placed.test, ast.parse(placed.code)
    last = tree.body[-1] if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    calls = [
        n for n in ast.walk(tree) if isinstance(n, ast.Call) and ast.unparse(n.func) == AUTOTEST
    ]
    may_be_a_score = (
        test.shares_names and last and not ast.unparse(last).startswith(("print", "assert"))
    )
    if not (calls or test.shown is None or may_be_a_score):
        return placed
    values: dict[int, Any] = {}
    lines = {call.lineno: call for call in calls}
    for call in calls:
        call.args.append(ast.Constant(call.lineno))
    if last:
        tree.body[-1] = ast.parse(f"{AUTOTEST}(({ast.unparse(last)}), 0)").body[0]
    before = dict(namespace)
    namespace[AUTOTEST] = lambda value, line: values.update({line: value})
    with _quiet() as printed, suppress(Exception):  # the trial will say that the solution fails it
        exec(ast.unparse(tree), namespace)
    namespace.clear()
    namespace.update(before)
    value = values.pop(0, None)
    if test.shown is None:
        shown = plainly(repr(value)).replace("False", "True") if _is_truth(value) else repr(value)
        test = replace(test, printed=printed.getvalue(), shown=shown)
    elif not _is_truth(value) and plainly(repr(value)).replace(".", "", 1).isdigit():
        notes.append(
            Note(test.cell, "This test gave part of its points. Now it gives all or none.")
        )
        test = replace(test, shown=repr(value))
    edits = [(lines[n], _comparison(placed.code, lines[n], value)) for n, value in values.items()]
    return replace(placed, test=test, code=edited(placed.code, edits))


def _is_truth(value: Any) -> bool:
    return plainly(repr(value)) in ("True", "False")


def _comparison(code: str, call: ast.Call, value: Any) -> str:
    """nbgrader's own templates round a float to two places."""
    snippet = text_of(code, call.args[0])
    if isinstance(value, float):
        snippet, value = f"round({snippet}, 2)", round(value, 2)
    return f"assert_shows({snippet}, {quoted(plainly(repr(value)))})"
