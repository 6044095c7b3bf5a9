"""Hypothesis strategies for numerical checks.

Each case is either *small* throughout (few rows, round numbers), so that a failure can be worked by
hand, or general throughout. An array takes one draw, however large it is, which keeps recording
quick.
"""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

_SMALL_SIZE = 3
_SEEDS = st.integers(0, 2**32 - 1)

small: st.SearchStrategy[bool] = st.shared(st.sampled_from([True, False, False]), key="small")
"""Whether the case being drawn is a small one."""

generators: st.SearchStrategy[np.random.Generator] = _SEEDS.map(np.random.default_rng)
"""A seeded generator, for a composite strategy that builds data of its own."""


@st.composite
def sizes(draw: st.DrawFn, least: int, most: int) -> int:
    """A count from `least` to `most`; in a small case, at most three if that is possible."""
    return draw(st.integers(least, min(most, max(least, _SMALL_SIZE)) if draw(small) else most))


@st.composite
def numbers(draw: st.DrawFn, *shape: int, low: float = -4.0, high: float = 4.0) -> Any:
    """An array of floats from `low` to `high`, or one float if no shape is given.

    In a small case they are whole numbers, or multiples of 1/2, 1/4… where the range is narrow.
    """
    generator = draw(generators)
    if draw(small):
        step = min(1.0, 2.0 ** math.floor(math.log2((high - low) / 3)))
        first, last = math.ceil(low / step), math.floor(high / step)
        values = step * generator.integers(first, last + 1, shape)
    else:
        values = generator.uniform(low, high, shape)
    return values if shape else float(values)


@st.composite
def whole_numbers(draw: st.DrawFn, *shape: int, low: int, high: int) -> NDArray[np.int64]:
    """An array of integers from `low` to `high`, both included: labels, or data with exact ties."""
    return draw(generators).integers(low, high + 1, shape)
