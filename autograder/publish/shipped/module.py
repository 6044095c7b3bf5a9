"""Run your module as a notebook is run: statement by statement, and on past one that fails."""

import __future__

import ast
import sys
import traceback
from contextlib import chdir
from dataclasses import replace
from types import ModuleType
from typing import Any

from autograder.course.definitions import set_names
from autograder.publish.shipped.checker import Checker
from autograder.publish.shipped.handout import Handout
from autograder.publish.shipped.report import Report
from autograder.publish.shipped.runner import Outcome


class Unreadable(Exception):
    """The message is the whole explanation."""


class CheckedModule:
    """A variable is checked where the next exercise starts, since its name may be used again."""

    def __init__(self, handout: Handout) -> None:
        self._handout, self._path = handout, handout.folder / f"{handout.facts.name}.py"
        module = sys.modules[self._path.stem] = ModuleType(self._path.stem)
        module.__file__ = str(self._path)
        self._namespace = vars(module)
        self._reports: dict[str, Report] = {}
        self._errors: list[str] = []
        with chdir(handout.folder):
            self._load()
        self._checker = Checker(self._namespace, handout)

    def outcome(self, check: Any) -> Outcome:
        exercise = check.marking.exercise
        if exercise not in self._reports:
            return self._checker.outcome(check)
        return self._reports[exercise].outcomes[self._handout.checks_of(exercise).index(check)][1]

    def report(self, exercise: str) -> Report:
        if exercise not in self._reports:
            self._reports[exercise] = self._checker.report(exercise)
        report = self._reports[exercise]
        return replace(report, warnings=[*self._errors, *report.warnings])

    def _load(self) -> None:
        try:
            tree = ast.parse(self._path.read_bytes(), self._path)
            flags = (
                compile(tree, self._path, "exec").co_flags & __future__.annotations.compiler_flag
            )
        except (SyntaxError, ValueError, OSError) as error:
            reason = "".join(traceback.format_exception_only(error))
            raise Unreadable(
                f"Python can't load {self._path.name}, so nothing was checked.\n{reason}"
            ) from None
        unstarted, variables = dict(self._handout.facts.exercises), list[str]()
        for node in tree.body:
            names = set_names(node)
            starting = [
                name
                for name, exercise in unstarted.items()
                if names & {each.partition(".")[0] for each in exercise["names"]}
            ]
            if starting:
                checker = Checker(self._namespace, self._handout)
                self._reports |= {name: checker.report(name) for name in variables}
                variables = [name for name in starting if unstarted.pop(name)["kind"] == "variable"]
            self._run(node, flags)

    def _run(self, node: ast.stmt, flags: int) -> None:
        try:
            exec(compile(ast.Module([node], []), self._path, "exec", flags), self._namespace)
        except NotImplementedError:
            return
        except (Exception, SystemExit) as error:
            self._errors.append(
                f"Warning: line {node.lineno} of {self._path.name} raised "
                f"{type(error).__name__}: {error}"
            )
