"""How values are sent, compared and shown. Handouts carry this package, so it needs only NumPy."""

from autograder.values.comparison import (
    VALUES_DIFFER,
    Mismatch,
    assert_close,
    check,
    conform,
    is_close,
    shape_remark,
    show,
)

__all__ = [
    "VALUES_DIFFER",
    "Mismatch",
    "assert_close",
    "check",
    "conform",
    "is_close",
    "shape_remark",
    "show",
]
