"""When it fails: the simplest true statement that tells some calls from the others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, permutations
from typing import Any

import numpy as np
from cachetools import LRUCache

from autograder.boundary.transcript import Observation
from autograder.diagnosis.crashes import WRONG, symptom_of
from autograder.diagnosis.evidence import Evidence
from autograder.diagnosis.likeness import frozen, numbers

FEWEST_WITNESSES = 3

_NUMBERS: Any = (int, float, np.number)
_known = LRUCache[bytes, dict[str, None]](20_000)


def conditions_of(evidence: Evidence, is_explained: bool) -> Iterator[str]:
    """Such as "fails only when `seq` is empty", for each way in which it fails."""
    functions = {call.function for call in evidence.failing}
    others = passing = [call for call in evidence.passing if call.function in functions]
    unsure = [call for call in evidence.doubtful if not call.is_free and call.differs()]
    for does, calls in evidence.symptoms.items() if len(functions) == 1 else ():
        these = [*calls, *(call for call in unsure if symptom_of(call) == does)]
        if does != WRONG or not is_explained:
            if when := _telling(these, others):
                verb = "fails" if len(evidence.symptoms) == 1 else does
                yield f"{'also ' * (others is not passing)}{verb} only when {when}"
            elif others is passing and passing[2:] and (when := _telling(passing, these)):
                yield f"is right only when {when}"
        others = [*others, *these]


def _telling(calls: Sequence[Observation], others: Sequence[Observation]) -> str:
    """One fact or two that hold of all these calls, and of hardly any of the others."""
    if len(others) < FEWEST_WITNESSES:
        return ""
    these, elsewhere = list(map(_facts, calls)), Counter(chain(*map(_facts, others)))
    here = Counter(chain(*these))
    shared = sorted((fact for fact in here if here[fact] == len(these)), key=elsewhere.__getitem__)
    if shared and not elsewhere[shared[0]]:
        return shared[0]
    unique = sorted((fact for fact in here if fact not in elsewhere), key=lambda e: -here[e])
    for second in unique[1:] if len(these) >= 2 * FEWEST_WITNESSES else ():
        if all(unique[0] in facts or second in facts for facts in these):
            return f"{unique[0]} or when {second}"
    most = min(len(these), len(others) / 3) if len(these) > FEWEST_WITNESSES else 0
    return shared[0] if shared and elsewhere[shared[0]] <= most else ""


def edges_of(call: Observation) -> list[str]:
    counts = [f"`{name}` is 0" for name, value in call.arguments.items() if type(value) is int]
    return [fact for fact in _facts(call) if fact in counts or fact.endswith("is empty")]


@lru_cache(maxsize=1000)
def _facts(call: Observation) -> dict[str, None]:
    """What is true of a call, the plainest first. A method's include those of its object."""
    given = call.arguments if call.is_standalone else call.case[0].arguments | call.arguments
    arguments = {name: value for name, value in given.items() if not callable(value)}
    omitted = [name for name in call.parameters if name not in given]
    if (key := frozen((f"{*arguments, omitted}", *arguments.values()))) not in _known:
        facts = {f"`{name}` is left to its default": True for name in omitted}
        for name, value in arguments.items():
            facts |= {f"`{name}` {fact}": holds for fact, holds in _of_one(value).items()}
        for (name, value), (second, other) in permutations(arguments.items(), 2):
            facts |= {fact.format(name, second): holds for fact, holds in _of_two(value, other)}
        _known[key] = dict.fromkeys(fact for fact in facts if facts[fact])
    return _known[key]


def _of_one(value: Any) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    if isinstance(value, _NUMBERS):
        facts = {"is 0": value == 0, "is negative": value < 0, "is 1": value == 1}
        facts |= {"is a single number": True, "is far from 0": abs(value) > 30}
    elif getattr(value, "ndim", 0) == 2:
        rows, columns = value.shape
        facts = {"is empty": not rows, "has one row": rows == 1, "has one column": columns == 1}
        facts |= {"is square": rows == columns, "has fewer rows than columns": rows < columns}
    elif (items := _items(value)) is not None:
        kind = "array" if hasattr(value, "shape") else type(value).__name__
        facts = {"is empty": not items, "has one item": len(items) == 1}
        facts["has more than two items"] = len(items) > 2
        facts["holds a value twice"] = len(set(map(repr, items))) < len(items)
        facts |= {f"is of type {kind}": True, f"is an empty {kind}": not items}
    if (values := numbers(value)) is not None and values.ndim and values.size:
        facts["isn't in rising order"] = values.ndim == 1 and (values[1:] < values[:-1]).any()
        facts |= {"holds a 0": not values.all(), "holds a negative value": values.min() < 0}
        facts["holds large values"] = np.abs(values).max() > 30
    return facts


def _of_two(value: Any, other: Any) -> Iterator[tuple[str, Any]]:
    if type(value) is type(other) is int:
        yield "`{}` equals `{}`", value == other
        yield "`{}` isn't a multiple of `{}`", other > 0 and value % other
    elif (type(value) is int or isinstance(value, str)) and (items := _items(other)):
        yield "`{}` is in `{}`", value in items
        yield "`{}` equals the first item of `{}`", value == items[0]
        yield "`{}` equals the last item of `{}`", value == items[-1]
        if type(value) is int and all(isinstance(each, _NUMBERS) for each in items):
            yield "`{}` is above everything in `{}`", value > max(items)
            yield "`{}` is below everything in `{}`", value < min(items)
            yield "`{}` is at least the length of `{}`", value >= len(items)
    elif type(value) is type(other) is np.ndarray and other.ndim == 1:
        with suppress(TypeError, ValueError):  # they have no product
            product = np.abs(value @ other)
            yield "`{} @ {}` holds 0, or a value very near it", product.min() < 1e-6
            yield "`{} @ {}` holds a value far from 0", product.max() > 30


def _items(value: Any) -> list[Any] | None:
    if isinstance(value, np.ndarray):
        return list(value.tolist()) if value.ndim == 1 else None
    is_plain = isinstance(value, list | tuple | str | set | dict)
    # `==` on an array or a table gives no single truth.
    return [frozen(e) if getattr(e, "ndim", 0) else e for e in value] if is_plain else None
