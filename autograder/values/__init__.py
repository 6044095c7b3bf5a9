"""How values are sent, compared and shown. Handouts carry this package, so it needs only NumPy."""

from autograder.values.comparison import VALUES_DIFFER, assert_close, is_close
from autograder.values.display import literal, show
from autograder.values.packer import copy_of, same
from autograder.values.placeholders import UNKNOWN, Mismatch

__all__ = [
    "UNKNOWN",
    "VALUES_DIFFER",
    "Mismatch",
    "assert_close",
    "copy_of",
    "is_close",
    "literal",
    "same",
    "show",
]
