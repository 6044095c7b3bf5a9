"""How many listed mistakes a handout's checks name, and what they say of other wrong code.

Run as `python -m benchmarks.hints [ASSIGNMENT…]`. A mutant that is given a listed mistake's message
is compared with that mistake on the hidden cases, and printed if their answers differ.
"""

import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping

from autograder.audit.mutants import mutants_of
from autograder.boundary.errors import Stop
from autograder.course.assignment import Assignment, Exercise, Mistake
from autograder.course.locations import find_assignments
from autograder.course.reader import read_assignment
from autograder.course.variants import variant
from autograder.errors import Refusal
from autograder.grading.cases import record_check
from autograder.grading.rehearsal import rehearse
from autograder.publish.handout import handout_in_memory
from autograder.publish.shipped.checker import Checker
from autograder.publish.shipped.digests import bounded
from autograder.publish.shipped.handout import Handout
from autograder.values import is_close, same

Sources = Mapping[str, str]


def outcomes(assignment: Assignment, handout: Handout, exercise: Exercise) -> Iterator[str]:
    def named_in(sources: Sources) -> list[Mistake] | None:
        """None unless it fails a public check."""
        try:
            with bounded():
                module = assignment.run(sources, exercise)
                checker = Checker(vars(module) | {"In": list(sources.values())}, handout)
                report = checker.report(exercise.name)
        except (Stop, Refusal):
            return None
        named = [each for each in exercise.mistakes if report.hint == f"Hint: {each.message}"]
        return named if report.state == "failed" else None

    def sources_of(mistake: Mistake) -> Sources:
        return variant(assignment, {mistake.exercise: mistake.source})

    for mistake in exercise.mistakes:
        if (named := named_in(sources_of(mistake))) is not None:
            yield f"mistakes {'named' if mistake in named else 'misnamed' if named else 'unnamed'}"
    mutants = mutants_of(assignment, exercise.name)
    others = {each.change: {**assignment.sources, each.file: each.module} for each in mutants}
    for earlier in assignment.exercises[: assignment.exercises.index(exercise)]:
        others |= {f"{earlier.name}: {m.name}": sources_of(m) for m in earlier.mistakes[:3]}
    for change, sources in others.items():
        if (named := named_in(sources)) == []:
            yield "others unnamed"
        elif named and _agree(assignment, exercise, sources, sources_of(named[0])):
            yield "others named, and alike on hidden cases"
        elif named:
            print(f"  {exercise.name}, {change}: {named[0].message}")
            yield "others named, but unlike on hidden cases"


def _agree(assignment: Assignment, exercise: Exercise, one: Sources, other: Sources) -> bool:
    modules = [assignment.run(sources, exercise) for sources in (one, other)]
    for check in (check for check in exercise.checks if not check.public):
        rehearsal = rehearse(assignment, check, record_check(assignment, check))
        ours, theirs = (rehearsal.verdict_on(each, rehearsal.cases[::4]) for each in modules)
        for a, b in zip(ours.observations, theirs.observations, strict=False):
            both_raise = not (a.returned or b.returned)
            if not (both_raise or same(a.actual, b.actual) or is_close(a.actual, b.actual)):
                return False
    return True


def main() -> None:
    counts = Counter[str]()
    for folder in (each for name in sys.argv[1:] or [None] for each in find_assignments(name)):
        assignment = read_assignment(folder)
        handout = handout_in_memory(assignment)
        with assignment.inside(), warnings.catch_warnings(action="ignore"):
            for exercise in assignment.exercises:
                counts.update(outcomes(assignment, handout, exercise))
    for outcome, count in sorted(counts.items()):
        print(f"{count:5}  {outcome}")


if __name__ == "__main__":
    main()
