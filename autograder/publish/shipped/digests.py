"""A digest of wrong answers, by which the checks know a mistake without holding its code."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from hashlib import blake2b
from types import FrameType
from typing import Any

import numpy as np

from autograder.boundary.errors import Raised, Stop, is_library
from autograder.boundary.transcript import Observation
from autograder.publish.shipped.rehearsed import Rehearsed
from autograder.publish.shipped.runner import Outcome
from autograder.publish.shipped.variations import varied_calls
from autograder.values.codecs import codec_for
from autograder.values.entries import numbers_of
from autograder.values.placeholders import UNKNOWN, is_opaque

BITS = 24
"""Of each number. The rest may differ between two machines, or two ways to write one formula."""

NEGLIGIBLE = 1e-11
MOST_LINES = 300_000


def failure_digest(exercise: str, outcome_of: Callable[[Any], Outcome], checks: list[Any]) -> str:
    """Of how an exercise's checks fail, and those of the other exercises that they call."""
    own = [outcome_of(check) for check in checks if check.marking.exercise == exercise]
    called = {exercise, *(call.exercise for outcome in own for call in outcome.calls)}
    return _digest(outcome_of(check).calls for check in checks if check.marking.exercise in called)


def variations_digest(checks: list[Any], namespace: dict[str, Any], rehearsed: Rehearsed) -> str:
    """Of the answers on variations of some checks. Empty if the code takes too long on those."""
    try:
        with bounded():
            return _digest(calls for c in checks for calls in varied_calls(c, namespace, rehearsed))
    except Stop:
        return ""


@contextmanager
def bounded() -> Iterator[None]:
    """Raises `Stop` in code that may never end. It counts lines, so that all machines agree."""
    lines = iter(range(MOST_LINES))

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        if event == "call" and _is_trusted(frame.f_globals.get("__name__") or ""):
            return None
        if next(lines, None) is None:
            raise Stop
        return count

    usual = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(usual)


@cache
def _is_trusted(module: str) -> bool:
    return is_library(module) or module.partition(".")[0] == __name__.partition(".")[0]


def _digest(cases: Iterable[Sequence[Observation]]) -> str:
    return blake2b(repr(list(map(_events, cases))).encode(), digest_size=6).hexdigest()


def _events(calls: Sequence[Observation]) -> list[Any]:
    """What came back, whatever its containers. A value that is read again counts once."""
    events: list[Any] = []
    for call in calls:
        event = call.function, _outline(call.actual), call.changed, _outline(call.in_place)
        if call.operation != "getattr" or event not in events:
            events.append(event)
    return events


def _outline(value: Any) -> Any:
    if isinstance(value, Raised):
        return value.error
    if is_opaque(value) or value is UNKNOWN:
        return "an object"
    codec = codec_for(type(value))
    if codec and codec.compared:
        return _outline(codec.compared(value))
    if isinstance(value, dict):
        return sorted((repr(_outline(key)), _outline(item)) for key, item in value.items())
    if isinstance(value, set | frozenset):
        return sorted(repr(_outline(item)) for item in value)
    if (numbers := numbers_of(value)) is not None:
        return numbers.shape, _rounded(numbers.real), numbers.imag.any() and _rounded(numbers.imag)
    if np.iterable(value) and not isinstance(value, str | bytes):
        return [_outline(item) for item in value]
    return str(value)


def _rounded(numbers: Any) -> bytes:
    """Scaled first, since round numbers would lie just where rounding goes either way."""
    with np.errstate(all="ignore"):
        scaled = np.nan_to_num(numbers.astype(float).ravel() / math.pi, nan=math.e * 1e300)
        fraction, exponent = np.frexp(np.where(np.abs(scaled) < NEGLIGIBLE, 0, scaled))
    return np.array([np.floor(fraction * 2**BITS), exponent], dtype="<i8").tobytes()
