"""The public examples, varied. Two mistakes that agree on an example seldom agree on all of these.

A variation stays near its example, so that it is still within the exercise's domain.
"""

import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from types import FunctionType
from typing import Any

import numpy as np

from autograder.boundary.checks import body_of, names_in
from autograder.boundary.conversation import Conversation
from autograder.boundary.expectations import Expectations
from autograder.boundary.handles import Handle
from autograder.boundary.transcript import Observation
from autograder.publish.shipped.rehearsed import Rehearsed
from autograder.publish.shipped.runner import play_case


@dataclass(frozen=True)
class _Variation:
    seed: int
    grown_axis: int | None
    """A call's table gains rows or columns, and so does each argument that goes with those."""
    is_wide: bool
    """Whether numbers may also grow and change sign, in an array that has both signs."""

    def of(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        arrays = [each for each in args if _is_array(each)]
        shape = max(arrays, key=np.ndim).shape if arrays else ()
        if self.grown_axis is not None and shape[self.grown_axis :]:
            args = tuple(self._grown(each, shape[self.grown_axis]) for each in args)
        return tuple(self._scaled(each, 50 * self.seed + 7 * n) for n, each in enumerate(args))

    def _grown(self, value: Any, length: int) -> Any:
        if _is_array(value):
            axis = min(self.grown_axis or 0, value.ndim - 1)
            if value.shape[axis] == length:
                return value.take(np.arange(length + 2 + self.seed // 2) % length, axis)
        return value

    def _scaled(self, value: Any, start: int) -> Any:
        """Labels and columns of ones stay as they are."""
        if type(value) is float:
            return value * float(_fractions(1, start)[0])
        if not (_is_array(value) and value.dtype.kind == "f"):
            return value
        factors = _fractions(value.size, start).reshape(value.shape)
        if self.is_wide and not value.any():
            return (factors - 0.5).astype(value.dtype)  # a start from zero hides many slips
        if self.is_wide and value.min() < 0:
            factors = 6 * factors - 3
        is_kept = np.isin(value, (0, 1)).all(axis=0) | np.isin(value, (-1, 1)).all(axis=0)
        return np.where(is_kept, value, value * factors).astype(value.dtype)


_VARIATIONS = [
    _Variation(seed, axis, is_wide)
    for seed, (is_wide, axis) in enumerate(product((False, True), (None, 0, 1)), 1)
]


class _Varying(Conversation):
    variation: _Variation

    def use(self, handle: Handle, operation: str, args: Any, kwargs: dict[str, Any]) -> Any:
        args = self.variation.of(args) if operation == "call" else args
        return super().use(handle, operation, args, kwargs)


def varied_calls(
    check: Any, namespace: dict[str, Any], rehearsed: Rehearsed
) -> Iterator[Sequence[Observation]]:
    """The calls of a check's last case, for each variation."""
    body, (arguments, steps) = body_of(check), rehearsed.cases[check.__name__][-1]
    for variation in _VARIATIONS:
        exercise = check.marking.exercise
        talk = _Varying(rehearsed.interface, exercise, Expectations(steps), names_in(body))
        talk.variation = variation
        with warnings.catch_warnings(action="ignore"):
            transcript, _ = play_case(_lenient(body), arguments, talk, namespace)
        yield transcript.calls


def _lenient(body: FunctionType) -> FunctionType:
    """What the check expects no longer holds, and it should go on to its other calls."""
    names = body.__globals__ | {"assert_close": lambda *values, **options: None}
    return FunctionType(body.__code__, names, None, body.__defaults__, body.__closure__)


def _is_array(value: Any) -> bool:
    return type(value) is np.ndarray and value.ndim > 0 and value.size > 0


def _fractions(count: int, start: int) -> Any:
    """From 0.1 to 1, without a generator, whose draws may change with NumPy's version."""
    return 0.1 + 0.9 * (np.arange(start, start + count) ** 2 * math.sqrt(2) % 1)
