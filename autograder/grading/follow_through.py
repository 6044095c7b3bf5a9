"""One mistake costs marks once: a failed exercise is tried again with right earlier functions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from autograder.course.assignment import Exercise
from autograder.grading.evaluation import Evaluation, evaluate
from autograder.grading.rehearsal import Rehearsal
from autograder.grading.replay import Judge
from autograder.grading.stand_ins import StandIns
from autograder.loading.work import Work
from autograder.sandbox.sandbox import Sandbox


@dataclass
class FollowThrough:
    """Takes one submission's exercises in order, and remembers which of them failed."""

    work: Work
    sandbox: Sandbox
    judge: Judge
    stand_ins: StandIns
    wrong: set[str] = field(default_factory=set)
    hopeless: set[str] = field(default_factory=set)
    """Unwritten, endless or greedy for memory, and so not worth calling again."""

    def best_evaluation(self, exercise: Exercise, rehearsals: Sequence[Rehearsal]) -> Evaluation:
        failed = self.wrong | self.hopeless
        if failed:
            called = {name for rehearsal in rehearsals for name in rehearsal.functions}
            failed &= called | self.work.selection.names_used_by(called)
        best = self._evaluate(exercise, rehearsals, failed & self.hopeless)
        if not best.is_flawless and failed & self.wrong:
            # On a tie, the evaluation with stand-ins shows this exercise's own fault.
            best = max(self._evaluate(exercise, rehearsals, failed), best, key=_score)
        if best.flaws and best.stand_ins and not best.spoils_the_process:
            best = max(
                best, self._evaluate(exercise, rehearsals, failed, as_lists=True), key=_score
            )
        if not best.is_flawless:
            (self.hopeless if best.spoils_the_process else self.wrong).add(exercise.name)
        return best

    def _evaluate(
        self,
        exercise: Exercise,
        rehearsals: Sequence[Rehearsal],
        replaced: Collection[str],
        *,
        as_lists: bool = False,
    ) -> Evaluation:
        """`as_lists` is for code that counts on the lists that its own functions would return."""
        while True:
            was_fresh = self.sandbox.is_fresh
            offered = self.stand_ins.offer(replaced, exercise.task.time_limit, as_lists=as_lists)
            evaluation = evaluate(exercise, rehearsals, self.judge, self.sandbox, offered)
            in_doubt = evaluation.may_be_inherited and not was_fresh
            if in_doubt or evaluation.spoils_the_process:
                self.sandbox.discard()
            if not in_doubt:
                return evaluation


def _score(evaluation: Evaluation) -> float:
    return evaluation.score
