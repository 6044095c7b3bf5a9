"""Where many answers are right, two functions with one fault give different answers.

If those are arrangements of whole numbers into parts, they still share their flaws.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, combinations, pairwise
from typing import Any

import numpy as np

from autograder.diagnosis.evidence import Call, Evidence
from autograder.diagnosis.guessing import Guess, holds
from autograder.grading.result import Diagnosis

Groups = list[list[list[int]]]

SLACK = 2
"""By how much rounding may change the size of a part."""

_PERMUTED = "Going by their sizes, its parts are in the wrong order."
_UNEVEN = "Its parts aren't of the sizes that are asked for."
_EVERYTHING = "A part that should be empty holds every value, as a slice from −0 does."
_SHARED = "share values: take each part from what the others leave"
_UNSEEDED = "arguments give another answer each time"


def is_arrangement(evidence: Evidence) -> bool:
    expected = evidence.probe.expected
    return evidence.exercise.task.many_answers and holds(_is_of_whole_numbers, expected)


def _is_of_whole_numbers(value: Any) -> bool:
    return isinstance(value, tuple | list) and all(
        np.asarray(part).dtype.kind == "i" for group in _groups(value, value) for part in group
    )


def flawed_arrangement(evidence: Evidence, listed: list[Guess]) -> Diagnosis | None:
    if not all(holds(_has_its_parts, call) for call in evidence.calls):
        return Diagnosis("parts", _miscount(evidence))
    flaws = _flaws(lambda call: call.actual, evidence)
    for guess in listed if flaws else ():
        # Where parts overlap, chance decides by how much.
        like_sizes = partial(_has_like_sizes, guess, 0.2 * any(_SHARED in each for each in flaws))
        is_alike = all(holds(like_sizes, call) for call in reversed(evidence.calls))
        if is_alike and _gravest(_flaws(guess.answer, evidence)) == _gravest(flaws):
            return guess.diagnosis
    words = " ".join(flaws)
    remark = _pattern_of_sizes(evidence) if _UNEVEN in flaws else ""
    return Diagnosis(f"flaws:{words}", words + remark) if flaws else None


def _pattern_of_sizes(evidence: Evidence) -> str:
    answers = [_groups(call.actual, call.expected) for call in evidence.calls]
    if max(map(len, answers)) > 1:
        is_one = all(group == groups[0] for groups in answers for group in groups)
        return " All its items are the same, as when a loop reuses one." * is_one
    sizes = np.concatenate([_sizes(call.actual, call) for call in evidence.calls])
    totals = sizes.sum(1, keepdims=True)
    if (np.abs(sizes - totals * sizes.sum(0) / totals.sum()) <= SLACK + totals / 50).all():
        return " Each always gets the same share, as if that were fixed in your code."
    for i, j in combinations(range(sizes.shape[1]), 2):
        if np.abs(sizes[:, i] - sizes[:, j]).max() <= 1:
            return f" Parts {i + 1} and {j + 1} are always of one size."
    return ""


def _miscount(evidence: Evidence) -> str:
    for excess, words in ((-1, "too few"), (1, "too many")):
        if all(holds(partial(_has_excess, excess), call) for call in evidence.calls):
            return f"Your answer always has one item {words}. Check where you start and stop."
    return "Your answer doesn't have the parts that are asked for. Count them in the example."


def _has_excess(excess: int, call: Call) -> bool:
    return len(call.actual) == len(call.expected) + excess


def _gravest(flaws: list[str]) -> list[str]:
    """A fault is the same one whether or not its shuffle is seeded."""
    return [flaw for flaw in flaws if _UNSEEDED not in flaw] or flaws


def _values(part: Any) -> Any:
    return np.asarray(part).ravel().tolist()


def _groups(answer: Any, expected: Any, read: Callable[[Any], Any] = _values) -> Groups:
    """An answer is one group of parts, or a list of such groups."""
    groups = answer if isinstance(expected[0], tuple | list) else [answer]
    return [list(map(read, group)) for group in groups]


def _has_its_parts(call: Call) -> bool:
    got, want = (_groups(each, call.expected) for each in (call.actual, call.expected))
    return call.got is not None and list(map(len, got)) == list(map(len, want))


def _sizes(answer: Any, call: Call) -> Any:
    return np.array(sorted(_groups(answer, call.expected, np.size)))


def _has_like_sizes(guess: Guess, share: float, call: Call) -> bool:
    got, other = _sizes(call.actual, call), _sizes(guess.answer(call), call)
    return bool(got.shape == other.shape and np.abs(got - other).max() <= SLACK + share * got.sum())


def _flaws(answer_to: Callable[[Call], Any], evidence: Evidence) -> list[str]:
    """How some answers differ from the right ones in more than their order."""
    answers = {call: _groups(answer_to(call), call.expected) for call in evidence.calls}
    models = {call: _groups(call.expected, call.expected) for call in evidence.calls}
    flaws = {flaw for call in answers for flaw in _flaws_of_one(answers[call], models[call])}
    if any(_SHARED in flaw for flaw in flaws):  # the others follow from it
        flaws -= {_UNEVEN, _PERMUTED, _EVERYTHING}
    flaws -= {_PERMUTED} if _UNEVEN in flaws else set()
    flaws -= {_UNEVEN} if _EVERYTHING in flaws else set()
    if _steps(answers, sorted) <= {1} and min(_steps(models, list), default=0) < 0:
        return sorted({*flaws, "Each part is a block of neighbours: shuffle before you cut."})
    return sorted({*flaws, *(_changes(answers) or _idle_arguments(answers, models, evidence))})


def _flaws_of_one(groups: Groups, models: Groups) -> Iterator[str]:
    for group, model in zip(groups, models, strict=True):
        wanted = set().union(*model)
        found = Counter(chain.from_iterable(map(set, group)))
        if found.keys() - wanted:
            yield "It holds values that belong in no part."
        elif wanted - found.keys():
            yield "Some values end up in no part."
        if any(len(set(part)) < len(part) for part in group):
            yield "A part holds the same value more than once."
        elif found.total() > len(found):
            yield from _overlaps(group, model)
    yield from _flaws_across(groups, models)
    got, want = (np.array(sorted(list(map(len, g)) for g in each)) for each in (groups, models))
    if np.abs(got - want).max() > (SLACK if len(groups) == 1 else 0):
        is_permuted = np.abs(np.sort(got) - np.sort(want)).max() <= (len(groups) == 1) * SLACK
        yield _PERMUTED if is_permuted else _UNEVEN


def _overlaps(group: list[list[int]], model: list[list[int]]) -> Iterator[str]:
    total = sum(map(len, model))
    if any(len(right) < 2 < len(part) == total for part, right in zip(group, model, strict=True)):
        yield _EVERYTHING
        return
    for (i, part), (j, other) in combinations(enumerate(group, 1), 2):
        if set(part) & set(other):
            yield f"Parts {i} and {j} {_SHARED}."


def _flaws_across(groups: Groups, models: Groups) -> Iterator[str]:
    """Where a part holds each value in just one of the groups, as a rule and not by chance."""
    for position in range(len(models[0])) if len(models) > 2 else ():
        found, once = (Counter(chain(*(g[position] for g in each))) for each in (groups, models))
        if once.total() == len(once) and once.keys() - found.keys():
            yield f"Some values are never in part {position + 1}."
        if once.total() == len(once) and found.total() > len(found):
            yield f"Some values are in part {position + 1} more than once."


def _steps(answers: dict[Call, Any], order: Callable[[list[int]], list[int]]) -> set[int]:
    parts = (part for groups in answers.values() for group in groups for part in group)
    return {after - before for part in parts for before, after in pairwise(order(part))}


def _changes(answers: dict[Call, Groups]) -> list[str]:
    """Compare calls whose arguments are the same."""
    alike: dict[str, list[str]] = {}
    for call, groups in answers.items():
        alike.setdefault(repr(call.args), []).append(repr(groups))
    differ = [len(set(each)) > 1 for each in alike.values() if len(each) > 1]
    which = "The same" if all(differ) else "Certain"
    return [f"{which} {_UNSEEDED}."] if any(differ) else []


def _idle_arguments(
    answers: dict[Call, Any], models: dict[Call, Any], evidence: Evidence
) -> Iterator[str]:
    """Compare neighbouring calls whose arguments differ in one place."""
    effects: dict[str, set[bool]] = {}
    for first, second in pairwise(answers):
        differing = [
            name
            for index, name, _ in evidence.parameters
            if not np.array_equal(first.args[index], second.args[index])
        ]
        if len(differing) == 1 and models[first] != models[second]:
            effects.setdefault(differing[0], set()).add(answers[first] != answers[second])
    yield from (f"{name} has no effect." for name in effects if not any(effects[name]))
