"""Run an author's picture on a student's functions."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from autograder.boundary.conversation import Conversation, NoAnswer
from autograder.boundary.errors import Garbled
from autograder.boundary.expectations import Expectations, Steps
from autograder.course.declarations import Plot, Series
from autograder.grading.evaluation import Evaluation
from autograder.grading.examiner import Examiner
from autograder.grading.solution import Solution, solve
from autograder.grading.stand_ins import Help
from autograder.sandbox.process import connect_case
from autograder.sandbox.watch import Halt

MOST_POINTS = 500


def draw(examiner: Examiner, evaluation: Evaluation) -> Plot | None:
    """None where the student's answers can't be drawn, or look the same as the right ones."""
    exercise, interface = evaluation.exercise, examiner.interface
    if not evaluation.flaws or evaluation.spoils_the_process or not exercise.picture:
        return None
    solution = Solution(exercise.solution, interface, is_seeded=False)
    talk = Conversation(interface, exercise.name, Expectations(Steps(()), partial(solve, solution)))
    try:
        connect_case(talk, examiner.begin(exercise, Help(evaluation.stand_ins))[0].exchange)
        with np.errstate(all="ignore"):
            plot = exercise.picture(talk.student, solution)
            series = [_plain(each) for each in plot.series]
    except (Halt, Garbled):
        examiner.sandbox.discard()
        return None
    except (Exception, NoAnswer):
        return None
    finally:
        talk.close()
    yours, right = ([s.x + s.y for s in series if s.style == style] for style in ("yours", "right"))
    if not all(yours) or yours == right:
        return None
    return replace(plot, series=series)


def _plain(series: Series) -> Series:
    points = np.column_stack([series.x, series.y]).astype(float)[:MOST_POINTS]
    x, y = points[(np.abs(points) < 1e12).all(axis=1)].round(4).T.tolist()
    return replace(series, x=x, y=y)
