"""Run the solution once, to see what of it works here and what its tests expect."""

import ast
import io
import os
import re
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from autograder.course.importers.flow import Flow, Statement, imported_names
from autograder.course.importers.nbgrader_format import AUTOTEST
from autograder.course.importers.original import Note
from autograder.course.importers.program import Placed, needed_for
from autograder.course.importers.snippets import edited, quoted, text_of
from autograder.course.locations import DATA
from autograder.course.workspace import Workspace
from autograder.values.outputs import plainly

_LONG_AGO = 10**9
_SAVES = re.compile(r"\b(save\w*|dump|to_\w+|tofile)$")


@dataclass
class DryRun:
    working: list[Statement] = field(default_factory=list)
    tests: list[Placed] = field(default_factory=list)
    """With the outputs that the notebook hadn't saved."""
    notes: list[Note] = field(default_factory=list)
    written: set[str] = field(default_factory=set)
    """The names of the files that the solution writes, even if a copy was there before."""


def dry_run(flow: Flow, tests: list[Placed], home: Workspace) -> DryRun:
    run, namespace = DryRun(), {"__name__": "solution"}
    needed, given = needed_for(tests, flow), set(home.home.rglob("*"))
    for path in given:  # so that even a quick overwrite shows
        os.utime(path, (_LONG_AGO, _LONG_AGO))
    slowest = 0.0
    os.environ.setdefault("MPLBACKEND", "Agg")
    with home.entered(), quiet():
        for index, statement in enumerate([*flow.statements, None]):
            for placed in (each for each in tests if each.end == index):
                start = time.process_time()
                completed = _completed(placed, namespace, run.notes)
                seconds = max(slowest, time.process_time() - start)
                run.tests.append(replace(completed, seconds=seconds))
            if not statement or statement not in needed:
                continue
            start = time.process_time()
            try:
                exec(ast.unparse(statement.node), namespace)
            except (Exception, SystemExit) as error:
                run.notes.append(_left_out(statement, error))
            else:
                run.working.append(statement)
            if not imported_names(statement.node):
                slowest = max(slowest, time.process_time() - start)
    written = _written(home, flow)
    run.written = {path.name for path in written}
    for path in (each for each in written if each in given):
        if (file := path.relative_to(home.home)).is_relative_to(DATA):
            reason = f"Students get `{file.as_posix()}`, though the notebook writes it."
            run.notes.append(Note(0, reason))
    return run


def _written(home: Workspace, flow: Flow) -> list[Path]:
    saved = {home.home / name for name in _saved_by_solutions(flow)}
    return [
        path
        for path in sorted(filter(Path.is_file, home.home.rglob("*")))
        if path.stat().st_mtime != _LONG_AGO or {path, path.with_suffix("")} & saved
    ]


def _saved_by_solutions(flow: Flow) -> Iterator[str]:
    """A statement that only saves a file isn't run, since no name depends on it."""
    for node in (n for each in flow.statements if each.has_secret for n in ast.walk(each.node)):
        if isinstance(node, ast.Call):
            arguments = [*node.args, *(each.value for each in node.keywords)]
            texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
            if _SAVES.search(ast.unparse(node.func)) or {"w", "wb"}.intersection(texts):
                yield from texts


def is_importable(line: str, home: Workspace) -> bool:
    with home.entered(), quiet(), suppress(Exception):
        exec(line, {})
        return True
    return False


@contextmanager
def quiet() -> Iterator[io.StringIO]:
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
    """Run a test, and write in the values that it leaves to the solution."""
    test, code, tree = placed.test, placed.code, ast.parse(placed.code)
    last = tree.body[-1] if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    calls = {
        node.lineno: node
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) == AUTOTEST
    }
    for line, call in calls.items():
        call.args.append(ast.Constant(line))
    if last:
        tree.body[-1] = ast.parse(f"{AUTOTEST}(({ast.unparse(last)}), 0)").body[0]
    values, before = dict[int, Any](), dict(namespace)
    namespace[AUTOTEST] = lambda value, line: values.update({line: value})
    with quiet() as printed, suppress(Exception, SystemExit):  # the trial reports a failure
        exec(ast.unparse(tree), namespace)
    namespace.clear()
    namespace.update(before)
    shown = plainly(repr(values.pop(0, None)))
    edits: list[tuple[ast.expr | ast.stmt, str]] = [
        (calls[line], _comparison(code, calls[line], value)) for line, value in values.items()
    ]
    if test.shown is None:  # nobody writes a condition that should be false
        test = replace(test, printed=printed.getvalue(), shown=re.sub("^False$", "True", shown))
    elif last and test.shares_names and re.fullmatch(r"[\d.]+", shown):
        notes.append(Note(test.cell, "This test gave part of its points. Now it is all or none."))
        edits.append((last, f"assert ({text_of(code, last)}) >= {shown}"))
    return replace(placed, test=test, code=edited(code, edits))


def _comparison(code: str, call: ast.Call, value: Any) -> str:
    """nbgrader's own templates round a float to two places."""
    snippet = text_of(code, call.args[0])
    if isinstance(value, float):
        snippet, value = f"round({snippet}, 2)", round(value, 2)
    return f"assert_shows({snippet}, {quoted(plainly(repr(value)))})"
