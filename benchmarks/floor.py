"""The floor: only the time inside the students' functions, on the cases that the grader uses."""

import copy
import warnings
from contextlib import chdir, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import pytest
from hypothesis.errors import UnsatisfiedAssumption

from autograder.course.assignment import Assignment
from autograder.runs.workers import core_count
from benchmarks.classes import Modules
from benchmarks.contenders import Marking, description_of, furnish
from benchmarks.ordinary import OrdinaryCheck, OutOfTime, Student

_Cases = list[dict[str, Any]]


def floor(assignment: Assignment, modules: Modules, scratch: Path) -> Marking:
    """It is measured on one core, and divided among all."""
    furnish(assignment, scratch)
    with chdir(scratch), warnings.catch_warnings(action="ignore"), redirect_stdout(None):
        checks: dict[OrdinaryCheck, _Cases] = {
            OrdinaryCheck(*description_of(assignment, each)): [] for each in assignment.checks
        }
        for check, cases in checks.items():
            check.for_each_case(cases.append)
        seconds, passed = 0.0, {}
        for name, module in modules.items():
            names: dict[str, Any] = {}
            exec(module, names)
            outcomes = [_play(check, cases, names) for check, cases in checks.items()]
            seconds += sum(inside for inside, _ in outcomes)
            passed[name] = all(is_right for _, is_right in outcomes)
    return Marking(seconds / len(modules) / core_count(), passed)


def _play(check: OrdinaryCheck, cases: _Cases, names: dict[str, Any]) -> tuple[float, bool]:
    """Every case runs, as in grading. An endless loop counts for nothing."""
    student, is_right = Student(names), True
    for case in cases:
        before = student.seconds_inside
        try:
            with suppress(UnsatisfiedAssumption):
                check.play(student, copy.deepcopy(case))
        except OutOfTime:
            return before, False
        except (Exception, pytest.fail.Exception):
            is_right = False
    return student.seconds_inside, is_right
