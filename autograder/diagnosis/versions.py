"""Guesses that are other versions of the solution: listed mistakes, and mutants."""

import inspect
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import product, takewhile

import numpy as np

from autograder.course.assignment import Assignment, Exercise, Mistake
from autograder.diagnosis.arguments import Solve
from autograder.diagnosis.evidence import Call
from autograder.diagnosis.guessing import Guess
from autograder.diagnosis.metering import Meter
from autograder.diagnosis.rewrites import rewrites_of
from autograder.values import copy_of, same

_LIMITS: dict[str, list[float]] = {
    r"\b(1e-\d+|0\.0+1)\b": [10**-places for places in (*range(1, 11), 12, 15, 16, 20)],
    r"(?<![\w.])(?<!e-)(10|100)(?![\w.])": [2, 3, 4, 5, 6, 8, 10, 20, 50, 100, 1000, 10**6, 10**9],
}
"""How a tolerance or a bound is spelt in a mistake, and the others that students may choose."""


class Versions:
    def __init__(self, assignment: Assignment) -> None:
        self.meter = Meter(assignment.source)
        self._assignment = assignment
        self._described_mutants = cache(partial(_described_mutants, assignment))

    def mistakes(self, exercise: Exercise) -> Iterator[Guess]:
        for each in exercise.mistakes:
            yield self._guess(exercise, f"mistake:{each.name}", each.message, each.source)

    def mistakes_with_other_limits(self, exercise: Exercise) -> Iterator[Guess]:
        for each, (pattern, limits) in product(exercise.mistakes, _LIMITS.items()):
            support, start, function = each.source.rpartition(f"def {exercise.name}(")
            if re.search(pattern, function) and not re.search(pattern, each.message):
                for limit in limits:
                    source = support + start + re.sub(pattern, str(limit), function)
                    yield self._guess(exercise, f"mistake:{each.name}", each.message, source)

    def solver(self, exercise: Exercise, replacement: str = "") -> Solve:
        return lambda args: self.meter.call(exercise.name, copy_of(args), replacement)

    def inherited_mistakes(self, exercise: Exercise) -> Iterator[Guess]:
        """A student who doesn't call an earlier exercise may make its mistakes all over again."""
        for earlier in self._called_by(exercise):
            for each in earlier.mistakes:
                message = f"Look at the part that does the job of `{earlier.name}`. {each.message}"
                yield self._guess(exercise, f"within:{each.name}", message, each.source)

    def earlier_answers(self, exercise: Exercise) -> Iterator[Guess]:
        def compute(earlier: Exercise, call: Call) -> object:
            given = dict(zip(exercise.parameters, call.args, strict=False))
            return self.solver(earlier)(tuple(given[name] for name in earlier.parameters))

        for earlier in takewhile(lambda each: each is not exercise, self._assignment.exercises):
            if set(earlier.parameters) <= set(exercise.parameters):
                message = f"Your answer is what `{earlier.name}` returns, but another is asked for."
                yield Guess(f"like:{earlier.name}", message, partial(compute, earlier))

    def mutants(self, exercise: Exercise) -> Iterator[Guess]:
        for part in [exercise, *self._called_by(exercise)]:
            where = "" if part is exercise else f", in the part that does the job of `{part.name}`"
            for words, source in self._described_mutants(part):
                message = f"It behaves like a right function with one slip{where}: {words}."
                yield self._guess(exercise, f"mutant:{part.name}:{words}", message, source)

    def has_the_form_of(self, mistake: Mistake, call: Call) -> bool:
        """Whether a mistake gives this call's shape, and changes the arguments that it did."""
        args = copy_of(call.args)
        answer = self.meter.call(mistake.exercise, args, mistake.source)
        changed = tuple(
            position
            for position, pair in enumerate(zip(args, call.args, strict=True))
            if not same(*pair)
        )
        return changed == call.seen.changed and _axes(answer) == _axes(call.actual)

    def _guess(self, exercise: Exercise, kind: str, message: str, source: str) -> Guess:
        solve = self.solver(exercise, source)
        return Guess(kind, message, lambda call: solve(call.args))

    def _called_by(self, exercise: Exercise) -> list[Exercise]:
        """The other exercises that the solution of this one uses, directly or not."""
        functions = dict(inspect.getmembers(self._assignment.solution, inspect.isfunction))
        names, unread = set[str](), [functions[exercise.name].__code__]
        while unread:
            code = unread.pop()
            new = (functions.keys() & code.co_names) - names
            names |= new
            unread += [functions[name].__code__ for name in new]
            unread += filter(inspect.iscode, code.co_consts)
        others = reversed(self._assignment.exercises)
        return [each for each in others if each.name in names and each is not exercise]


def _described_mutants(assignment: Assignment, exercise: Exercise) -> list[tuple[str, str]]:
    """The words and the source of each."""
    return [*rewrites_of(assignment, exercise)]


def _axes(value: object) -> object:
    """The shape of an array, or of each part of a tuple, unless it holds only one number."""
    if isinstance(value, tuple):
        return list(map(_axes, value))
    array = np.asarray(value, dtype=object)
    return array.shape if array.size > 1 else ()
