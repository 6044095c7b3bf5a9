"""Run the solution once, to see what of it works here and what its tests expect."""

import io
import os
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from unittest.mock import patch

from autograder.course.importers.completion import complete
from autograder.course.importers.file_tests import saved_by
from autograder.course.importers.flow import Flow, Statement, imported_names
from autograder.course.importers.original import Note, Original
from autograder.course.importers.program import Placed, needed_for
from autograder.course.importers.seeds import generator_states
from autograder.course.locations import DATA
from autograder.course.workspace import Workspace

_LONG_AGO = 10**9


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
    with home.entered(), _quiet():
        for index, statement in enumerate([*flow.statements, None]):
            for placed in (each for each in tests if each.end == index):
                start = time.process_time()
                completed = complete(placed, namespace, run.notes, original)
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
    return (text for each in flow.statements if each.has_secret for text in saved_by(each.node))


def is_importable(line: str, home: Workspace) -> bool:
    with home.entered(), _quiet(), suppress(Exception):
        exec(line, {})
        return True
    return False


@contextmanager
def _quiet() -> Iterator[None]:
    with (
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
        patch("sys.stdin", io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


def _left_out(statement: Statement, error: BaseException) -> Note:
    cause = f"{type(error).__name__}: {error}".split("\n")[0][:200]
    advice = " Install it, and import again." if isinstance(error, ModuleNotFoundError) else ""
    reason = f"Grading leaves out a statement that fails here ({cause}).{advice}"
    return Note(statement.owner.cell, reason, statement.text)
