"""The one grading path. The command line, otter, the audit and a cluster all come through here."""

import traceback
from collections.abc import Collection
from contextlib import ExitStack

from msgspec.structs import replace

from autograder.course.assignment import Assignment, Exercise
from autograder.diagnosis.diagnoser import Diagnoser
from autograder.errors import Refusal
from autograder.grading import explanations
from autograder.grading.cases import Cases
from autograder.grading.doubts import about_answers, about_code
from autograder.grading.evaluation import Evaluation
from autograder.grading.examiner import Examiner
from autograder.grading.follow_through import FollowThrough
from autograder.grading.pictures import draw
from autograder.grading.result import Answer, ExerciseResult, Result, Status
from autograder.grading.verdict import CheckFault
from autograder.intake.submission import NOTHING_HANDED_IN, Submission
from autograder.loading.answers import read_answer
from autograder.loading.listing import Unreadable
from autograder.loading.work import Work, read_work


class Grader(ExitStack):
    """Grades one submission after another. Close it, or use it in a `with`."""

    def __init__(self, assignment: Assignment, cases: Cases, *, isolated: bool = True) -> None:
        super().__init__()
        self.assignment = assignment
        self.examiner = self.enter_context(Examiner(assignment, cases, isolated=isolated))
        self._diagnoser = Diagnoser(assignment, self.examiner.rehearsals)

    def grade(
        self, submission: Submission, *, public_only: bool = False, only: Collection[str] = ()
    ) -> Result:
        """Whatever the submission holds, there is a result.

        With `public_only`, no hidden case comes near the student's code, so that all of the result
        may be shown at once. With `only`, just those exercises are graded.
        """
        if submission.problem == NOTHING_HANDED_IN:
            return _zeros(self.assignment, submission.student, "missing", submission.problem)
        try:
            if submission.problem:
                raise Unreadable(submission.problem)
            work = read_work(submission.files, self.assignment)
            progress = FollowThrough(self.examiner, work, public_only)
            with self.examiner.holding(work.program):
                exercises = [
                    self._exercise_result(each, evaluation, work)
                    for each, evaluation in progress.run(only)
                ]
            return self._result(submission, work, exercises, progress.doubts)
        except Unreadable as problem:
            return _zeros(self.assignment, submission.student, "unreadable", str(problem))
        except Refusal:
            raise
        except CheckFault as fault:
            return error_result(self.assignment, submission.student, f"A check broke: {fault}")
        except Exception:
            return error_result(self.assignment, submission.student, traceback.format_exc(-3))

    def _exercise_result(
        self, exercise: Exercise, evaluation: Evaluation | None, work: Work
    ) -> ExerciseResult:
        if not evaluation:
            return explanations.unwritten(exercise, work)
        result = explanations.marks_of(evaluation, work, self.assignment)
        if not result.failure:
            return result
        explained = self._diagnoser.explain(result, evaluation, work)
        return replace(explained, picture=draw(self.examiner, evaluation))

    def _result(
        self, submission: Submission, work: Work, exercises: list[ExerciseResult], doubts: list[str]
    ) -> Result:
        questions = self.assignment.outline.questions
        answers = tuple(
            Answer(each.name, read_answer(each, work.sources, self.assignment))
            for each in questions
        )
        doubts = [*submission.doubts, *work.doubts, *doubts]
        doubts += about_code(work, exercises, self.examiner.sandbox.loading_errors)
        doubts += about_answers(work, self.assignment, questions, answers)
        if (budget := self.examiner.budget).has_cut_off:
            doubts.append(
                f"Grading was cut off when the code had run for {budget.seconds:g} seconds."
            )
        return Result(
            student=submission.student,
            status="flagged" if doubts else "graded",
            score=round(sum(exercise.score for exercise in exercises), 2) + 0.0,
            max_score=self.assignment.points,
            exercises=tuple(exercises),
            message=" ".join(doubts),
            graded_file=work.sources[0].listing.file,
            skipped=explanations.skipped_in(work, self.examiner.sandbox.loading_errors),
            questions=answers,
        )


def _zeros(assignment: Assignment, student: str, status: Status, message: str) -> Result:
    zeros = tuple(ExerciseResult(each.name, 0.0, each.points) for each in assignment.exercises)
    return Result(student, status, 0.0, assignment.points, zeros, message)


def error_result(assignment: Assignment, student: str, message: str) -> Result:
    return Result(student, "error", None, assignment.points, (), message.strip())
