"""The codec for SciPy's sparse arrays and matrices."""

import math
from typing import Any

from scipy import sparse

from autograder.values.codecs import LONGEST_AXIS, Codec, Spell

MOST_DENSE = 2 * 10**7
"""The entries, zeros included, of a sparse array that may be compared."""

_KINDS = {
    f"{layout}_{family}": getattr(sparse, f"{layout}_{family}")
    for layout in ("bsr", "coo", "csc", "csr", "dia", "dok", "lil")
    for family in ("array", "matrix")
}


def _name(value: Any) -> str:
    return f"{value.format}_{'array' if isinstance(value, sparse.sparray) else 'matrix'}"


def _split(value: Any) -> tuple[Any, ...]:
    """As coordinates, since that is the one layout whose indices SciPy checks."""
    entries = value.tocoo(copy=True)
    entries.sum_duplicates()
    coordinates = tuple(axis.astype(int) for axis in entries.coords)
    return _name(value), value.shape, entries.data, coordinates


def _join(parts: list[Any]) -> Any:
    name, shape, data, coordinates = parts
    if max(shape) > LONGEST_AXIS or (name[:3] in ("dia", "lil") and math.prod(shape) > MOST_DENSE):
        raise ValueError("a vast sparse array")
    return _KINDS[name](sparse.coo_array((data, coordinates), shape=shape))


def _dense(value: Any) -> Any:
    if math.prod(value.shape) > MOST_DENSE:
        raise ValueError("a sparse array that is too large to compare")
    return value.toarray()


def _literal(value: Any, spell: Spell) -> str:
    name, shape, data, coordinates = _split(value)
    entries = spell((data, coordinates))
    return f"scipy.sparse.{name}(scipy.sparse.coo_array({entries}, shape={shape}))"


def _overwrite(old: Any, new: Any) -> None:
    vars(old).update(vars(type(old)(new)))


CODECS = [
    Codec(
        "scipy.sparse",
        tuple(_KINDS.values()),
        _split,
        _join,
        _literal,
        _overwrite,
        array=_dense,
        from_array=lambda array, like: type(like)(array),
    )
]
