"""Look for the cause of wrong answers, trying the most precise explanations first."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, tee

from autograder.diagnosis import answers, arguments, conditions, shapes
from autograder.diagnosis.arrangements import flawed_arrangement, is_arrangement
from autograder.diagnosis.evidence import NOISE, Evidence
from autograder.diagnosis.examples import Finding
from autograder.diagnosis.factors import fitting_factors, scaled, size_factors
from autograder.diagnosis.guessing import FEWEST_WITNESSES, Guess, first_true
from autograder.diagnosis.habits import (
    HABITS,
    fits_where_steady,
    remembering,
    stopping_early,
)
from autograder.diagnosis.parts import wrong_part
from autograder.diagnosis.symptoms import symptom
from autograder.diagnosis.versions import Versions
from autograder.grading.result import Diagnosis

SLIGHT = 0.01


def both(first: Diagnosis, second: Diagnosis | None) -> Diagnosis:
    """The second fault doesn't change the kind, so that all who share the first stay together."""
    return Diagnosis(first.kind, f"{first.message} Also: {second.message}") if second else first


def explain(evidence: Evidence, versions: Versions) -> Finding:
    listed = list(versions.mistakes(evidence.exercise))
    others = versions.mistakes_with_other_limits(evidence.exercise)
    if guess := first_true(chain(listed, others), evidence):
        return Finding(guess.diagnosis, evidence.wrong)
    broken = [call for call in evidence.wrong if call.is_broken]
    if not broken:
        return Finding(_cause(evidence, listed, versions), evidence.wrong)
    if guess := first_true(versions.inherited_mistakes(evidence.exercise), evidence):
        return Finding(guess.diagnosis, evidence.wrong)
    found = symptom(broken, evidence)
    rest = evidence.only([call for call in evidence.calls if not call.is_broken])
    if len(rest.wrong) < max(FEWEST_WITNESSES, len(broken) / 3):
        return found
    if guess := first_true(listed, rest) or _best_guess(rest, listed, versions):
        is_one_fault = not any(call.gap(guess.answer(call)) for call in found.calls)
        return Finding(both(guess.diagnosis, None if is_one_fault else found.diagnosis), rest.wrong)
    is_side_effect = len(rest.wrong) > 3 * len(broken)
    return Finding(None, rest.wrong) if is_side_effect else found


def _cause(evidence: Evidence, listed: list[Guess], versions: Versions) -> Diagnosis | None:
    if is_arrangement(evidence):
        return flawed_arrangement(evidence, listed)
    solve = versions.solver(evidence.exercise)
    if len(evidence.wrong) >= FEWEST_WITNESSES:
        if found := shapes.only_one_part(evidence) or shapes.right_answer_inside(evidence):
            return found
        # An early stop is mostly rare or slight, and then rounding would seem to fit as well.
        is_faint = len(evidence.wrong) < len(evidence.calls) / 5 or _is_slight(evidence)
        if is_faint and (found := stopping_early(evidence, solve)):
            return found
        if guess := _best_guess(evidence, listed, versions):
            return guess.diagnosis
        if found := remembering(evidence):
            return found
    elif guess := first_true((s.made_in(solve) for s in arguments.plain_slips(evidence)), evidence):
        return guess.diagnosis  # these aren't fitted to the failures, so the right calls test them
    if evidence.exercise.task.many_answers:
        return shapes.wrong_shape(evidence)
    if found := shapes.wrong_shape(evidence):
        return _one_part(evidence) or found
    versions.meter.refill()
    habits = (habit(evidence, solve) for habit in HABITS)
    return next(filter(None, habits), None) or _one_part(evidence) or _circumstances(evidence)


def _is_slight(evidence: Evidence) -> bool:
    return max(call.error for call in evidence.wrong) < SLIGHT


def _best_guess(evidence: Evidence, listed: list[Guess], versions: Versions) -> Guess | None:
    if noisy := next((guess for guess in listed if fits_where_steady(guess, evidence)), None):
        return noisy
    versions.meter.refill()  # listed mistakes that never end may have used it up
    guesses, again = tee(_guesses(evidence, listed, versions))
    if guess := first_true(guesses, evidence):
        return guess
    probe = evidence.probe
    if probe.is_round:
        return None
    hopeful = (guess for guess in again if probe.gap(guess.answer(probe)) <= NOISE)
    return next((guess for guess in hopeful if fits_where_steady(guess, evidence)), None)


def _guesses(evidence: Evidence, listed: list[Guess], versions: Versions) -> Iterator[Guess]:
    """Single faults, and then pairs of them."""
    exercise, tried = evidence.exercise, list(listed)
    solve = versions.solver(exercise)
    yield from answers.unrelated_answers(evidence)
    yield from _scaled([answers.right_answer()], evidence)
    for guess in chain(
        versions.earlier_answers(exercise),
        answers.changed_answers(evidence),
        (slip.made_in(solve) for slip in arguments.plain_slips(evidence)),
        arguments.rows_missing_from_a_mean(evidence, solve),
        answers.mixed_with_arguments(evidence),
        versions.inherited_mistakes(exercise),
        versions.mutants(exercise),
        (slip.made_in(solve) for slip in arguments.remote_slips(evidence)),
    ):
        yield guess
        tried.append(guess)
    yield from _scaled(tried, evidence)
    slips = arguments.common_slips(evidence, solve)
    for mistake, guess in zip(exercise.mistakes, listed, strict=True):
        listed_slip = arguments.Slip(guess.kind, guess.message, lambda _: {})
        solve_wrongly = versions.solver(exercise, mistake.source)
        yield from (listed_slip.beside(slip).made_in(solve_wrongly) for slip in slips)
    for first, second in combinations(slips, 2):
        if first.changes(evidence.probe).keys() != second.changes(evidence.probe).keys():
            yield first.beside(second).made_in(solve)


def _scaled(bases: Iterable[Guess], evidence: Evidence) -> Iterator[Guess]:
    sizes = list(size_factors(evidence))
    for base in bases:
        yield from (scaled(base, factor) for factor in fitting_factors(base, evidence, sizes))


def _one_part(evidence: Evidence) -> Diagnosis | None:
    if not (found := wrong_part(evidence)):
        return None
    words, part = found
    guesses = chain(
        answers.unrelated_answers(part),
        _scaled([answers.right_answer()], part),
        answers.changed_answers(part),
    )
    guess = first_true(guesses, part) if len(part.wrong) >= FEWEST_WITNESSES else None
    cause = guess or shapes.wrong_shape(part)
    how = " " + re.sub("^(Your|The) answer", "That", cause.message) if cause else ""
    return Diagnosis(f"part:{words}", f"Your answer goes wrong only in {words}.{how}")


def _circumstances(evidence: Evidence) -> Diagnosis | None:
    """Where the answers are wrong, if not how."""
    if words := conditions.condition_of_entries(evidence):
        return Diagnosis(f"where:{words}", f"Your answer is wrong only where {words}.")
    if words := conditions.condition_of_values(evidence):
        return Diagnosis(f"when:{words.partition(', so')[0]}", f"It goes wrong only when {words}.")
    if _is_slight(evidence) and len(evidence.wrong) > 10:
        message = "Your answers are close, but all the wrong ones are slightly off."
        return Diagnosis("slightly_off", f"{message} Do you round, clip, or add a small number?")
    return None
