"""One mistake costs marks once: a failed exercise is tried again with right earlier ones."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from autograder.course.assignment import Exercise
from autograder.grading.evaluation import Evaluation
from autograder.grading.examiner import Examiner
from autograder.grading.stand_ins import Help
from autograder.loading.work import Work


@dataclass
class FollowThrough:
    """Takes one submission's exercises in order, and remembers how each of them went."""

    examiner: Examiner
    work: Work
    public_only: bool = False
    right: dict[str, Evaluation] = field(default_factory=dict)
    wrong: set[str] = field(default_factory=set)
    hopeless: set[str] = field(default_factory=set)
    """Unwritten, endless or greedy for memory, and so not worth calling again."""

    def run(self, only: Collection[str] = ()) -> Iterator[tuple[Exercise, Evaluation | None]]:
        """An exercise that isn't written has no evaluation. The examiner must hold the program."""
        for exercise in self.examiner.assignment.exercises:
            has_checks = self.examiner.rehearsals_of(exercise, public_only=self.public_only)
            if (only and exercise.name not in only) or not has_checks:
                continue
            if self.work.attempts(exercise.name):
                yield exercise, self._best_evaluation(exercise)
            else:
                self.hopeless.add(exercise.name)
                yield exercise, None

    def _best_evaluation(self, exercise: Exercise) -> Evaluation:
        failed = self._used_by(exercise, self.wrong | self.hopeless)
        best = self._evaluate(exercise, failed & self.hopeless)
        if not best.is_flawless and failed & self.wrong:
            # On a tie, the evaluation with stand-ins shows this exercise's own fault.
            best = max(self._evaluate(exercise, failed), best, key=_merit)
        if best.flaws and best.stand_ins and not best.spoils_the_process:
            best = max(best, self._evaluate(exercise, failed, as_lists=True), key=_merit)
        if best.flaws and not best.spoils_the_process and (more := self._unlike(exercise, failed)):
            best = max(best, self._evaluate(exercise, failed | more), key=_merit)
        if best.is_flawless:
            self.right[exercise.name] = best
        else:
            (self.hopeless if best.spoils_the_process else self.wrong).add(exercise.name)
        return best

    def _unlike(self, exercise: Exercise, failed: set[str]) -> set[str]:
        """Right exercises that may still be to blame, since they differ from the solution's.

        Some are less exact. Others expect a cache of their own design, and now get a stand-in's.
        """
        used = self._used_by(exercise, self.right)
        if any(self.examiner.interface.terms[name].many_answers for name in failed):
            return used
        return {name for name in used if self.right[name].is_rough}

    def _used_by(self, exercise: Exercise, candidates: Collection[str]) -> set[str]:
        if not candidates:
            return set()
        rehearsals = self.examiner.rehearsals_of(exercise, public_only=self.public_only)
        called = {exercise.name}.union(*(each.exercises for each in rehearsals))
        tops = {name.partition(".")[0] for name in called}
        used = tops | self.work.selection.names_used_by(tops)
        return {name for name in candidates if name.partition(".")[0] in used}

    def _evaluate(
        self, exercise: Exercise, replaced: Collection[str], *, as_lists: bool = False
    ) -> Evaluation:
        help_ = Help(replaced, self.hopeless, as_lists)
        return self.examiner.evaluate(exercise, help_, public_only=self.public_only)


def _merit(evaluation: Evaluation) -> tuple[float, int]:
    return evaluation.merit
