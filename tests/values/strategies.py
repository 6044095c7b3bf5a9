"""Values of every type that has a codec."""

from collections import Counter, OrderedDict, deque
from importlib.util import find_spec

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

HAS_TORCH = find_spec("torch") is not None
LIBRARIES = ("numpy", "pandas", "scipy", *["torch"] * HAS_TORCH)

hashable = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-(2**80), 2**80)
    | st.floats(allow_nan=False)
    | st.text(st.characters(), max_size=5)
    | st.binary(max_size=5)
    | st.complex_numbers(allow_nan=False)
    | st.fractions(max_denominator=99)
    | st.decimals(allow_nan=False)
    | st.dates()
    | st.datetimes(timezones=st.none() | st.timezones())
    | st.timedeltas()
)
small_shapes = arrays.array_shapes(min_dims=0, min_side=0, max_dims=3, max_side=3)
dtypes = (
    arrays.scalar_dtypes()
    | arrays.unicode_string_dtypes(max_len=3)
    | arrays.byte_string_dtypes(max_len=3)
    | st.just(np.dtype([("a", "u1"), ("b", "f4", 2)]))
)
ndarrays = arrays.arrays(dtypes, small_shapes) | st.lists(hashable, max_size=3).map(
    lambda items: np.array(items, object)
)

_COLUMNS = [
    lambda n: np.arange(n) / 3,
    lambda n: np.arange(n, dtype="uint8"),
    lambda n: [f"é{i}" for i in range(n)],
    lambda n: pd.Series(["a", None, 2][:n], dtype=object).to_numpy(),
    lambda n: pd.array([1, None, 3][:n], "Int64"),
    lambda n: pd.array([True, None, False][:n], "boolean"),
    lambda n: pd.array(["x", None, "z"][:n], "string"),
    lambda n: pd.Categorical(["b", "a", None][:n], ["b", "a"], ordered=True),
    lambda n: pd.cut(np.arange(n), [-1, 0, 5]),
    lambda n: pd.date_range("2027-03-27", periods=n),
    lambda n: pd.date_range("2027-03-27", periods=n, tz="Europe/Brussels"),
    lambda n: pd.to_timedelta(np.arange(n), "h"),
    lambda n: pd.period_range("2027-01", periods=n, freq="M"),
]


@st.composite
def tables(draw):
    n = draw(st.integers(0, 3))
    columns = st.sampled_from(_COLUMNS).map(lambda make: make(n))
    index = draw(
        st.just(pd.RangeIndex(n))
        | columns.map(lambda labels: pd.Index(labels, name="key"))
        | st.just(pd.MultiIndex.from_arrays([list("aab")[:n], range(n)], names=["x", "y"]))
    )
    frame = pd.DataFrame({f"c{k}": draw(columns) for k in range(draw(st.integers(1, 3)))})
    frame = frame.set_axis(index)
    return draw(st.sampled_from([frame, frame["c0"], index]))


numbers = arrays.arrays(
    st.sampled_from(["f4", "f8", "i8", "u1", "?"]), (2, 3), elements=st.integers(0, 1)
)
sparse_arrays = st.builds(
    lambda kind, array: kind(array),
    st.sampled_from([sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.lil_matrix]),
    numbers,
)


def _tensor(array):
    import torch

    return torch.tensor(array)


values = st.recursive(
    st.one_of(
        hashable | st.floats(),
        ndarrays,
        ndarrays.filter(np.size).map(lambda array: array.flat[0]),
        tables(),
        sparse_arrays,
        numbers.map(_tensor) if HAS_TORCH else st.nothing(),
        st.sets(hashable, max_size=3) | st.frozensets(hashable, max_size=3),
        st.builds(range, st.integers(0, 4)) | st.text("ab").map(Counter),
    ),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.lists(inner, max_size=2).map(deque)
        | st.dictionaries(hashable, inner, max_size=2)
        | st.dictionaries(hashable, inner, max_size=2).map(OrderedDict)
    ),
    max_leaves=4,
)
