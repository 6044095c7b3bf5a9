"""Where many answers are right, two functions with one fault give different answers.

If those are arrangements of whole numbers, they still share their flaws.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from autograder.grading.diagnosis.evidence import Call, Evidence, numbers


def is_arrangement(call: Call) -> bool:
    return (
        isinstance(call.expected, tuple | list)
        and call.want is not None
        and not (call.want % 1).any()
    )


def flaws_of(answers: dict[Call, Any], evidence: Evidence) -> frozenset[str]:
    """How these answers differ from the right ones in more than their order."""
    flaws = {flaw for call, answer in answers.items() for flaw in _flaws(call.expected, answer)}
    return frozenset(flaws | set(_dependence(answers, evidence)))


def _flaws(expected: Any, answer: Any) -> Iterator[str]:
    got, want = numbers(answer), numbers(expected)
    if got is None or want is None or len(answer) != len(expected):
        yield "the number of parts is wrong"
        return
    found, wanted = Counter(got.ravel().tolist()), Counter(want.ravel().tolist())
    if found.keys() - wanted.keys():
        yield "it holds values that belong in no part"
    if wanted - found:
        yield "some values are missing"
    if (found - wanted).keys() & wanted.keys():
        yield "some values appear too often"
    if isinstance(expected, tuple):
        for position, (part, model) in enumerate(zip(answer, expected, strict=True), 1):
            if abs(excess := np.size(part) - np.size(model)) > len(expected) - 1:
                yield f"part {position} is too {'large' if excess > 0 else 'small'}"
    else:
        for pair in zip(expected, answer, strict=True):
            yield from _flaws(*pair) if isinstance(pair[0], tuple) else ()


def _dependence(answers: dict[Call, Any], evidence: Evidence) -> Iterator[str]:
    """Compare neighbouring calls whose arguments differ in one place at most."""
    calls, effects = list(answers), dict[str, set[bool]]()
    for start in range(0, len(calls)):
        for first, second in list(combinations(calls[start : start + 3], 2))[:2]:
            differing = [
                name
                for index, name, _ in evidence.parameters
                if not np.array_equal(first.args[index], second.args[index])
            ]
            is_same = np.array_equal(numbers(answers[first]), numbers(answers[second]))  # type: ignore[arg-type]
            if not differing and not is_same:
                yield "the same arguments give different answers"
            elif len(differing) == 1 and not np.array_equal(first.want, second.want):
                effects.setdefault(differing[0], set()).add(is_same)
    yield from (f"{name} has no effect" for name, same in effects.items() if same == {True})
