"""Compare what code shows or prints with a saved output, as the tests of a notebook do."""

import ast
import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any

_NUMPY_SCALAR = re.compile(r"np\.(True|False)_|np\.(?:u?int|float|str_)\d*\(([^()]*)\)")
_TOKEN = re.compile(r"(\d+\.?\d*(?:e[-+]?\d+)?)|\w+|\S")
_LONGEST_QUOTED = 300


def assert_shows(value: Any, text: str, message: str = "") -> None:
    """Fail unless a notebook shows `value` as `text`, but for spacing and rounding errors."""
    _compare(repr(value), text, message)


@contextmanager
def assert_prints(text: str, message: str = "") -> Iterator[None]:
    with redirect_stdout(io.StringIO()) as printed:
        yield
    _compare(printed.getvalue(), text, message)


def plainly(shown: str) -> str:
    """NumPy 1 showed its scalars as Python's, and NumPy 2 doesn't."""
    return _NUMPY_SCALAR.sub(lambda found: found[1] or found[2], shown).strip()


def _compare(actual: str, expected: str, message: str) -> None:
    actual, expected = plainly(actual), plainly(expected)
    if not _reads_alike(actual, expected):
        wanted, got = (" ".join(text.split())[:_LONGEST_QUOTED] for text in (expected, actual))
        raise AssertionError(message or f"Expected `{wanted}`, but got `{got or 'nothing'}`.")


def _reads_alike(actual: str, expected: str) -> bool:
    if len(actual) > 10 * len(expected) + 1000:
        return False
    if expected.startswith("{"):  # the order of a set or a dict is free
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if ast.literal_eval(actual) == ast.literal_eval(expected):
                return True
    if expected.startswith(("'", '"')):
        return actual == expected
    ours, theirs = (list(_TOKEN.finditer(text)) for text in (expected, actual))
    return len(ours) == len(theirs) and all(map(_is_same_token, ours, theirs))


def _is_same_token(one: re.Match[str], other: re.Match[str]) -> bool:
    if one[1] and other[1] and not (one[1].isdigit() and other[1].isdigit()):
        return math.isclose(float(one[1]), float(other[1]), rel_tol=1e-9)
    return one[0] == other[0]
