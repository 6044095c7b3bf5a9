"""When it fails: the simplest true statement that tells the failing calls from the others."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import Any

import numpy as np
from cachetools import LRUCache

from autograder.boundary.transcript import Observation
from autograder.diagnosis.evidence import Evidence
from autograder.diagnosis.likeness import frozen
from autograder.values import same

FEWEST_WITNESSES = 3
CHANCE = 1e-3
"""How likely it may be that all the failures meet a condition by coincidence."""

_NUMBERS: Any = (int, float, np.number)
_known = LRUCache[bytes, tuple[str, ...]](20_000)


def condition_of(evidence: Evidence) -> str:
    """Such as "fails only when `seq` is empty". Empty if there is none."""
    functions = {call.function for call in evidence.failing}
    others = [call for call in evidence.passing if call.function in functions]
    if len(functions) != 1 or len(others) < FEWEST_WITNESSES:
        return ""
    failing, passing = [_facts(call) for call in evidence.failing], list(map(_facts, others))
    doubtful = [_facts(call) for call in evidence.doubtful if call.returned and call.differs()]
    failing += [] if evidence.exercise.task.many_answers else doubtful
    if facts := _cover(failing, passing):
        return f"fails only when {' or when '.join(facts)}"
    if facts := _cover(passing, failing):
        return f"is right only when {' or when '.join(facts)}"
    chances = {}
    for fact in (each for each in failing[0] if all(each in facts for facts in failing)):
        meeting, total = (
            len(failing) + sum(fact in each for each in passing),
            len(failing + passing),
        )
        if meeting <= 2 * len(failing):
            chances[fact] = math.comb(meeting, len(failing)) / math.comb(total, len(failing))
    if chances and chances[best := min(chances, key=chances.__getitem__)] < CHANCE:
        return f"fails only when {best}"
    certain = _unique(failing, passing) if len(failing) < 2 * len(passing) else []
    edge = next((fact for fact in certain if fact.endswith(("is empty", "is 0"))), "")
    return edge and f"always fails when {edge}, and on some other calls"


def _unique(these: Sequence[Sequence[str]], others: Sequence[Sequence[str]]) -> list[str]:
    elsewhere = set().union(*others)
    return list(dict.fromkeys(fact for facts in these for fact in facts if fact not in elsewhere))


def _cover(these: Sequence[Sequence[str]], others: Sequence[Sequence[str]]) -> list[str]:
    """One fact or two that hold of all these calls, and of none of the others."""
    unique = _unique(these, others)
    if not unique:
        return []
    first = max(unique, key=lambda fact: sum(fact in facts for facts in these))
    if not (rest := [facts for facts in these if first not in facts]):
        return [first]
    second = next((fact for fact in unique if all(fact in facts for facts in rest)), "")
    is_telling = len(these) >= 2 * FEWEST_WITNESSES
    return [first, second] if second and is_telling else []


def _facts(call: Observation) -> tuple[str, ...]:
    """What is true of a call, the plainest first. A method's include those of its object."""
    arguments = dict[str, Any]()
    for each in (*(() if call.is_standalone else call.earlier[:1]), call):
        arguments |= {f"`{name}`": v for name, v in each.arguments.items() if not callable(v)}
    omitted = tuple(name for name in call.parameters if name not in call.arguments)
    key = frozen((tuple(arguments.items()), omitted, call.is_free, call.expected))
    if key not in _known:
        facts = [f"`{name}` is left to its default" for name in omitted]
        facts += [f"{name} {fact}" for name, value in arguments.items() for fact in _of_one(value)]
        for (name, value), (other_name, other) in permutations(arguments.items(), 2):
            facts += [
                fact.format(name, other_name).replace("` @ `", " @ ")
                for fact in _of_two(value, other)
            ]
        _known[key] = (*facts, *(() if call.is_free else _of_the_answer(call.expected, arguments)))
    return _known[key]


def _holding(facts: dict[str, Any]) -> Iterator[str]:
    return (fact for fact, holds in facts.items() if holds)


def _of_one(value: Any) -> Iterator[str]:
    if isinstance(value, _NUMBERS):
        signs = {"is 0": value == 0, "is negative": value < 0, "is 1": value == 1}
        yield from _holding(signs | {"is a single number": True, "is far from 0": abs(value) > 30})
        return
    if getattr(value, "ndim", 0) == 2:
        rows, columns = value.shape
        shapes = {"has one row": rows == 1, "has one column": columns == 1, "is empty": not rows}
        shapes |= {"is square": rows == columns, "has fewer rows than columns": rows < columns}
        yield from _holding(shapes | {"has more than two columns": columns > 2})
    elif (items := _items(value)) is not None:
        lengths = {"is empty": not items, "has one item": len(items) == 1}
        lengths |= {"has more than two items": len(items) > 2}
        yield from _holding(
            lengths | {"holds a value twice": len(set(map(repr, items))) < len(items)}
        )
        yield f"is {'an array' if hasattr(value, 'shape') else 'a ' + type(value).__name__}"
        yield from _holding({f"is an empty {type(value).__name__}": not items})
        if len(items) > 1 and _are_numbers(items):
            rises = [first <= second for first, second in pairwise(items)]
            yield from _holding({"isn't in rising order": not all(rises)})
            yield from _holding({"holds only one value, repeated": len(set(items)) == 1})
    if _is_array(value):
        low, high = value.min(), np.abs(value).max()
        sizes = {"holds an exact 0": not value.all(), "holds a negative value": low < 0}
        yield from _holding(sizes | {"holds large values": high > 30, "is tiny": 0 < high < 0.01})
    elif isinstance(value, list | tuple) and value and _are_numbers(value):
        yield from _holding({"holds a 0": 0 in value, "holds a negative value": min(value) < 0})


def _of_two(value: Any, other: Any) -> Iterator[str]:
    items = _items(other) if isinstance(value, (*_NUMBERS, str)) else None
    if type(value) is type(other) is int:
        order = {"{0} equals {1}": value == other, "{0} is more than {1}": value > other}
        yield from _holding(order | {"{0} isn't a multiple of {1}": other > 0 and value % other})
    elif items:
        yield from _holding(
            {"{0} is in {1}": value in items, "{0} is in {1} twice or more": items.count(value) > 1}
        )
        if _are_numbers([value, *items]):
            ends = {"above": value > max(items), "below": value < min(items)}
            yield from (f"{{0}} is {side} everything in {{1}}" for side in _holding(ends))
            ends = {"first": value == items[0], "last": value == items[-1]}
            yield from (f"{{0}} equals the {end} item of {{1}}" for end in _holding(ends))
        if type(value) is int and value >= len(items):
            yield "{0} is at least the length of {1}"
    elif all(map(_is_array, (value, other))) and value.shape[-1:] == other.shape != ():
        product = np.abs(value @ other)
        facts = {"an exact 0": not product.all(), "a value far from 0": product.max() > 30}
        facts["0, or a value very near it"] = product.min() < 1e-6
        yield from (f"{{0}} @ {{1}} holds {fact}" for fact in _holding(facts))


def _of_the_answer(answer: Any, arguments: dict[str, Any]) -> Iterator[str]:
    if (
        answer is None
        or isinstance(answer, bool | np.bool_)
        or (type(answer) is int and not answer)
    ):
        yield f"the right answer is {answer}"
    for name, value in arguments.items():
        if type(value) is type(answer) and not isinstance(value, _NUMBERS) and same(value, answer):
            yield f"the right answer is {name} unchanged"


def _items(value: Any) -> list[Any] | None:
    if isinstance(value, np.ndarray):
        return list(value.tolist()) if value.ndim == 1 else None
    is_plain = isinstance(value, list | tuple | str | set | dict)
    return [e.tobytes() if isinstance(e, np.ndarray) else e for e in value] if is_plain else None


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "if" and value.size > 0


def _are_numbers(items: Sequence[Any]) -> bool:
    return all(isinstance(each, _NUMBERS) for each in items)
