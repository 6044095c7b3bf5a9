"""Run an author's picture on a student's functions."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from autograder.course.assignment import Assignment, Exercise
from autograder.course.declarations import Plot, Series
from autograder.grading.rehearsal import Functions, fresh
from autograder.sandbox.process import Process
from autograder.values import conform

MOST_POINTS = 500


def draw(exercise: Exercise, assignment: Assignment, process: Process) -> Plot | None:
    """None where the student's answers can't be drawn, or look the same as the right ones."""
    if exercise.picture is None:
        return None

    def call(function: str, *args: Any) -> Any:
        expected = getattr(assignment.solution, function)(*fresh(args))
        return conform(process.call_remote(function, args, {}), expected)

    try:
        with np.errstate(all="ignore"):
            plot = exercise.picture(Functions(call), assignment.solution)
            series = [_plain(each) for each in plot.series]
    except Exception:
        return None
    yours, right = ([s.x + s.y for s in series if s.style == style] for style in ("yours", "right"))
    if not all(yours) or yours == right:
        return None
    return replace(plot, series=series)


def _plain(series: Series) -> Series:
    points = np.column_stack([series.x, series.y]).astype(float)[:MOST_POINTS]
    x, y = points[(np.abs(points) < 1e12).all(axis=1)].round(4).T.tolist()
    return replace(series, x=x, y=y)
