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
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from autograder.boundary.randomness import seed_globally
from autograder.course.importers.flow import Flow, Statement, imported_names
from autograder.course.importers.nbgrader_format import AUTOTEST
from autograder.course.importers.original import Note, Original, Templates
from autograder.course.importers.partial_credit import in_steps
from autograder.course.importers.program import Placed, needed_for
from autograder.course.importers.seeds import generator_states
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


def dry_run(flow: Flow, tests: list[Placed], home: Workspace, original: Original) -> DryRun:
    run, namespace = DryRun(), {"__name__": "solution"}
    failed = dict[Statement, Note]()
    needed, given = needed_for(tests, flow), set(home.home.rglob("*"))
    for path in given:  # so that even a quick overwrite shows
        os.utime(path, (_LONG_AGO, _LONG_AGO))
    slowest = 0.0
    os.environ.setdefault("MPLBACKEND", "Agg")
    with home.entered(), quiet():
        for index, statement in enumerate([*flow.statements, None]):
            for placed in (each for each in tests if each.end == index):
                start = time.process_time()
                completed = _under_the_seed(placed, namespace, run.notes, original)
                seconds = max(slowest, time.process_time() - start)
                run.tests += [replace(each, seconds=seconds) for each in completed]
            if not statement or statement not in needed:
                continue
            states, start = generator_states(), time.process_time()
            try:
                exec(statement.code, namespace)
            except (Exception, SystemExit) as error:
                failed[statement] = _left_out(statement, error)
            if states == generator_states() and "seed(" not in statement.code:
                flow.drawing.discard(statement)
            if not imported_names(statement.node):
                slowest = max(slowest, time.process_time() - start)
    needed &= needed_for(tests, flow)
    run.working = [each for each in flow.statements if each in needed and each not in failed]
    run.notes += [note for each, note in failed.items() if each in needed]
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


def _under_the_seed(
    placed: Placed, namespace: dict[str, Any], notes: list[Note], original: Original
) -> list[Placed]:
    """otter also seeds the cell that runs the tests, so one that draws gets that seed."""
    seed, complete = (
        original.seed,
        partial(_completed, placed, namespace, notes, original.templates),
    )
    if not seed or seed.variable or "seed(" in placed.code:
        return complete()
    seed_globally(seed.value)
    states, completed = generator_states(), complete()
    used = [code for code, state in generator_states().items() if state != states[code]]
    lines = [code.format(seed.value) for code in used]
    return [replace(each, code="\n".join([*lines, each.code])) for each in completed]


def _completed(
    placed: Placed, namespace: dict[str, Any], notes: list[Note], templates: Templates
) -> list[Placed]:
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
        (calls[line], _comparisons(code, calls[line], value, templates, namespace))
        for line, value in values.items()
    ]
    if test.shown is None:  # nobody writes a condition that should be false
        test = replace(test, printed=printed.getvalue(), shown=re.sub("^False$", "True", shown))
    completed = replace(placed, test=test, code=edited(code, edits))
    is_credit = (
        test.shares_names and re.fullmatch(r"[\d.]+", shown) and not code.rstrip().endswith(";")
    )
    return in_steps(completed, float(shown), notes) if is_credit else [completed]


def _comparisons(
    code: str, call: ast.Call, value: Any, templates: Templates, names: dict[str, Any]
) -> str:
    snippet, kind, lines = text_of(code, call.args[0]), type(value), []
    is_atom = isinstance(call.args[0], ast.Name | ast.Attribute | ast.Call | ast.Subscript)
    name = f"{kind.__module__}.{kind.__name__}".removeprefix("builtins.")
    for template, message in templates.get(name, templates["default"]):
        right = None  # if the template fails, so does the check, and the trial says why
        with suppress(Exception):
            right = eval(template.replace("{{snippet}}", "__value"), names | {"__value": value})
        shown = template.replace("{{snippet}}", snippet if is_atom else f"({snippet})")
        said = message and f", {quoted(message.replace('{{snippet}}', snippet))}"
        lines.append(f"assert_shows({shown}, {quoted(plainly(repr(right)))}{said})")
    return f"\n{' ' * call.col_offset}".join(lines)
