"""Look for the cause of wrong answers, trying the most precise explanations first."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

from autograder.grading.diagnosis import conditions, shapes
from autograder.grading.diagnosis.answers import RIGHT_ANSWER, changed_answers, unrelated_answers
from autograder.grading.diagnosis.arguments import Solve, changed_arguments
from autograder.grading.diagnosis.evidence import Call, Evidence
from autograder.grading.diagnosis.factors import fitting_factors, scaled, size_factors
from autograder.grading.diagnosis.guessing import FEWEST_WITNESSES, Guess, first_true
from autograder.grading.diagnosis.parts import wrong_part
from autograder.grading.diagnosis.symptoms import symptom
from autograder.grading.diagnosis.versions import Versions
from autograder.grading.result import Diagnosis


@dataclass(frozen=True)
class Finding:
    diagnosis: Diagnosis | None
    calls: list[Call]
    """Those that show it."""


def both(first: Diagnosis, second: Diagnosis) -> Diagnosis:
    """The second fault doesn't change the kind, so that all who share the first stay together."""
    return Diagnosis(first.kind, f"{first.message} There is a second fault. {second.message}")


def explain(evidence: Evidence, versions: Versions) -> Finding:
    listed = list(versions.mistakes(evidence.exercise))
    broken = [call for call in evidence.wrong if call.is_broken]
    # Quite different slips raise the same exception, or give nan, on every call.
    is_telling = len(broken) < len(evidence.calls) or evidence.probe.actual is not None
    if is_telling and (guess := first_true(listed, evidence)):
        return Finding(guess.diagnosis, evidence.wrong)
    if not broken:
        return Finding(_cause(evidence, listed, versions), evidence.wrong)
    diagnosis, showing = symptom(broken)
    if words := conditions.condition_of(showing, evidence):
        diagnosis = Diagnosis(
            diagnosis.kind, f"{diagnosis.message} This happens only when {words}."
        )
    rest = evidence.only([call for call in evidence.calls if not call.is_broken])
    if len(rest.wrong) >= FEWEST_WITNESSES:
        guesses = _guesses(rest, listed, versions)
        if guess := first_true(chain(listed, guesses), rest):
            is_one_fault = all(not call.gap(guess.answer(call)) for call in showing)
            found = guess.diagnosis if is_one_fault else both(guess.diagnosis, diagnosis)
            return Finding(found, rest.wrong)
    return Finding(diagnosis, showing)


def _cause(evidence: Evidence, listed: list[Guess], versions: Versions) -> Diagnosis | None:
    solve = partial(versions.meter.solve, evidence.exercise.name)
    if len(evidence.wrong) >= FEWEST_WITNESSES:
        if found := shapes.only_one_part(evidence) or shapes.right_answer_inside(evidence):
            return found
        if guess := first_true(_guesses(evidence, listed, versions), evidence):
            return guess.diagnosis
    if evidence.exercise.task.many_answers:
        return shapes.wrong_shape(evidence)
    return shapes.wrong_shape(evidence) or _circumstances(evidence, solve)


def _guesses(evidence: Evidence, listed: list[Guess], versions: Versions) -> Iterator[Guess]:
    exercise, tried = evidence.exercise, list(listed)
    yield from unrelated_answers(evidence)
    yield from _scaled([RIGHT_ANSWER()], evidence)
    for guess in chain(
        changed_answers(evidence),
        versions.inherited_mistakes(exercise),
        changed_arguments(evidence, partial(versions.meter.solve, exercise.name)),
        versions.mutants(exercise),
    ):
        if versions.meter.is_spent:
            return
        yield guess
        tried.append(guess)
    yield from _scaled(tried, evidence)


def _scaled(bases: Iterable[Guess], evidence: Evidence) -> Iterator[Guess]:
    sizes = list(size_factors(evidence))
    for base in bases:
        yield from (scaled(base, factor) for factor in fitting_factors(base, evidence, sizes))


def _circumstances(evidence: Evidence, solve: Solve) -> Diagnosis | None:
    """Where the answers are wrong, if not how."""
    if conditions.is_only_at_ties(evidence, solve):
        return Diagnosis(
            "ties",
            "It is wrong only at a tie, where two values that are compared are exactly equal. "
            "Reread what the task asks for there, and check `>` against `>=`.",
        )
    if name := conditions.count_cut_short(evidence, solve):
        message = (
            f"It sometimes stops early: its wrong answers are the right ones for fewer {name}."
        )
        return Diagnosis(f"stops_early:{name}", f"{message} Check what ends your loop.")
    if found := wrong_part(evidence):
        words, part = found
        guesses = chain(
            unrelated_answers(part), _scaled([RIGHT_ANSWER()], part), changed_answers(part)
        )
        guess = first_true(guesses, part) if len(part.wrong) >= FEWEST_WITNESSES else None
        how = " " + guess.message.replace("Your answer", "That", 1) if guess else ""
        return Diagnosis(f"part:{words}", f"Only {words} of your answer is ever wrong.{how}")
    if words := conditions.condition_of_entries(evidence):
        return Diagnosis(f"where:{words}", f"Your answer is wrong only where {words}.")
    if words := conditions.condition_of(evidence.wrong, evidence):
        return Diagnosis(f"when:{words.partition(', so')[0]}", f"It goes wrong only when {words}.")
    return None
