"""A short answer in a public check is sealed: only an answer that is right, or nearly, opens it."""

import ast
import math
from collections.abc import Iterator
from hashlib import shake_128
from numbers import Real
from typing import Any

import numpy as np

WIDTHS = [16.0**power for power in range(-10, 10)]
"""A number opens a seal from at least the seal's width away."""

_OPENED = b"answer: "


def seal(literal: Any, salt: str, width: float = 1.0) -> str:
    text = _OPENED + ascii(literal).encode()
    text += b" " * (-len(text) % 24)  # so that its length says little
    key = _cell(literal, width) if isinstance(literal, Real) else words(literal)
    return f"{salt}:{_masked(text, salt + key).hex()}"


def unsealed(sealed: str, answer: Any) -> Any:
    salt, _, digits = sealed.rpartition(":")
    for key in _keys(answer):
        text = _masked(bytes.fromhex(digits), salt + key)
        if text.startswith(_OPENED):
            return ast.literal_eval(text.removeprefix(_OPENED).decode())
    raise AssertionError("This isn't the right answer.")


def _keys(answer: Any) -> Iterator[str]:
    yield words(answer)
    try:
        number = float(np.asarray(answer, dtype=float).item())
        yield from [_cell(number, width, step) for width in WIDTHS for step in (-1, 0, 1)]
    except (TypeError, ValueError, OverflowError):
        return


def _cell(number: Any, width: float, step: int = 0) -> str:
    return f"{width} {math.floor(number / width) + step}"


def words(value: Any) -> str:
    """Case, spaces and order are for the check to judge."""
    if isinstance(value, str) or not np.iterable(value):
        return str(value).strip().casefold().removesuffix(".0")
    return ",".join(sorted(set(map(words, value))))


def _masked(data: bytes, key: str) -> bytes:
    mask = shake_128(key.encode(errors="replace")).digest(len(data))
    return bytes(one ^ other for one, other in zip(data, mask, strict=True))
