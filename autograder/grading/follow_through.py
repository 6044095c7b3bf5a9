"""Give each exercise its fairest evaluation.

One mistake costs marks once, so a failed exercise is tried again with right earlier ones. And no
guess of the loader's costs any, so it is then tried in the submission's other readings. If it
still lacks something that it may have had at home, a person is told.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from autograder.boundary.errors import Raised
from autograder.course.assignment import Exercise
from autograder.grading.evaluation import Evaluation
from autograder.grading.examiner import Examiner
from autograder.grading.stand_ins import Help
from autograder.grading.verdict import stopped
from autograder.loading.readings import Reading
from autograder.loading.work import Work
from autograder.sandbox.program import Program


@dataclass
class FollowThrough:
    """Takes one submission's exercises in order, and remembers how each of them went."""

    examiner: Examiner
    work: Work
    public_only: bool = False
    right: dict[str, Evaluation] = field(default_factory=dict)
    wrong: set[str] = field(default_factory=set)
    """In the first reading, which is the one that later exercises start from."""
    hopeless: set[str] = field(default_factory=set)
    """Unwritten, endless or greedy for memory, and so not worth calling again."""
    doubts: list[str] = field(default_factory=list)
    _is_wanting: bool = False
    """Whether a doubt says so already. The first cause is usually the only one."""
    _misread: set[str] = field(default_factory=set)
    """Right in another reading. They may be stood in for, but that is no credit to report."""
    _unaided: dict[str, Evaluation] = field(default_factory=dict)

    def run(self, only: Collection[str] = ()) -> Iterator[tuple[Exercise, Evaluation | None]]:
        """An exercise that isn't written has no evaluation. The examiner must hold the program."""
        attempted = {
            exercise: self.work.attempts(exercise.name)
            for exercise in self.examiner.assignment.exercises
            if exercise.name in (only or [exercise.name])
            and self.examiner.rehearsals_of(exercise, public_only=self.public_only)
        }
        # Each change of program runs the analysis again, so the variables are read in one go.
        for exercise in attempted:
            if attempted[exercise] and exercise.kind == "variable":
                self._unaided[exercise.name] = self._evaluate(exercise, self.work.program, ())
        for exercise in attempted:
            if attempted[exercise]:
                best = self._in_the_best_reading(exercise)
                if not self._misread.isdisjoint(best.stand_ins):
                    best = replace(best, stand_ins=tuple(sorted({*best.stand_ins} - self._misread)))
                yield exercise, best
            else:
                self.hopeless.add(exercise.name)
                yield exercise, None

    def _in_the_best_reading(self, exercise: Exercise) -> Evaluation:
        best = self._in_reading(exercise, self.work.first_reading)
        if best.is_flawless:
            self.right[exercise.name] = best
            return best
        failed = self.hopeless if best.spoils_the_process else self.wrong
        best = self._in_further_readings(exercise, best)
        failed.add(exercise.name)
        return best

    def _in_further_readings(self, exercise: Exercise, best: Evaluation) -> Evaluation:
        name, doubtful = exercise.name, []

        def readings() -> Iterator[Reading]:
            yield from self.work.readings(name)
            if self.work.want(name, _errors(best)):
                yield from self.work.whole_readings(name)

        for reading in readings():
            other = self._in_reading(exercise, reading)
            if reading.doubt:
                doubtful.append((other.merit, reading.doubt))
            elif other.is_flawless or _with_answers(other) > _with_answers(best):
                best, self.work.adopted[name] = other, reading
            if best.is_flawless:
                self._misread.add(name)
                break
        self.doubts += [doubt for merit, doubt in doubtful if merit > best.merit][:1]
        if best.flaws and not self._is_wanting and (want := self.work.want(name, _errors(best))):
            self._is_wanting = True
            self.doubts.append(want)
        return best

    def _in_reading(self, exercise: Exercise, reading: Reading) -> Evaluation:
        evaluation = self._with_the_best_help(exercise, reading.program)
        if use := self.work.forbidden_use(exercise.name, reading.place):
            verdict = stopped(exercise.name, use.message)
            return Evaluation(exercise, dict.fromkeys(evaluation.verdicts, verdict))
        return evaluation

    def _with_the_best_help(self, exercise: Exercise, program: Program) -> Evaluation:
        failed = self._used_by(exercise, self.wrong | self.hopeless)
        if exercise.kind == "variable":
            is_first = program is self.work.program
            own = (
                self._unaided[exercise.name] if is_first else self._evaluate(exercise, program, ())
            )
            if own.is_flawless or not failed:
                return own
            return max(self._evaluate(exercise, program, failed), own, key=_merit)
        best = self._with_or_without(exercise, program, failed)
        if best.flaws and best.stand_ins and not best.spoils_the_process:
            best = max(best, self._evaluate(exercise, program, failed, as_lists=True), key=_merit)
        if best.flaws and not best.spoils_the_process and (more := self._unlike(exercise, failed)):
            best = max(best, self._evaluate(exercise, program, failed | more), key=_merit)
        return best

    def _with_or_without(
        self, exercise: Exercise, program: Program, failed: set[str]
    ) -> Evaluation:
        """Most code that builds on a wrong exercise fails on every case, and passes with help."""
        alone = partial(self._evaluate, exercise, program, failed & self.hopeless)
        if not failed & self.wrong:
            return alone()
        if (own := alone(is_hasty=True)).is_flawless:
            return own
        if (helped := self._evaluate(exercise, program, failed)).is_flawless:
            return helped
        # On a tie, the evaluation with stand-ins shows this exercise's own fault.
        return max(helped, alone() if own.flaws and not own.halt else own, key=_merit)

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
        return self.work.uses(called).intersection(candidates)

    def _evaluate(
        self,
        exercise: Exercise,
        program: Program,
        replaced: Collection[str],
        *,
        as_lists: bool = False,
        is_hasty: bool = False,
    ) -> Evaluation:
        values = self.examiner.stand_ins.values_of(replaced)
        if self.public_only:  # the student sees this result at once, and a value is an answer
            replaced, values = set(replaced) - values.keys(), {}
        help_ = Help(replaced, self.hopeless, as_lists, self.work.with_values(program, values))
        return self.examiner.evaluate(
            exercise, help_, public_only=self.public_only, is_hasty=is_hasty
        )


def _errors(evaluation: Evaluation) -> list[Raised]:
    calls = (flaw.observation for flaw in evaluation.flaws)
    return [call.actual for call in calls if call and type(call.actual) is Raised]


def _merit(evaluation: Evaluation) -> tuple[float, int]:
    return evaluation.merit


def _with_answers(evaluation: Evaluation) -> tuple[tuple[float, int], bool]:
    """On a tie, answers show more than a crash does."""
    return evaluation.merit, not any(verdict.raised for verdict in evaluation.verdicts.values())
