"""Failures that the student's own versions of Python and the libraries may not have had."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import metadata

from autograder.loading.work import Work

_GONE = re.compile(
    r"(was|been|were) removed|is deprecated|no longer|Unable to avoid copy|Please use '\w+' instead"
)
_UNKNOWN = re.compile(r"(?:no attribute|keyword argument|import name) '(\w+)'")
_CHANGED = {
    "numpy": "bias ddof fix_imports itemset newbyteorder tostring",
    "pandas": "applymap convert_dtype delim_whitespace downcast iteritems method swapaxes",
    "scipy": "cumtrapz derivative interp2d simps trapz",
    "sklearn": "base_estimator force_all_finite get_feature_names multi_class sparse squared",
}
"""Names that recent versions have dropped, without saying so in the error."""


def version_gaps(work: Work, failed: Sequence[str], errors: Sequence[str]) -> Iterator[str]:
    libraries = work.selection.brief.libraries
    changed = {
        name for library in ("numpy", *libraries) for name in _CHANGED.get(library, "").split()
    }
    for error in errors:
        if _GONE.search(error) or changed.intersection(_UNKNOWN.findall(error)):
            cause = error.partition("\n")[0][:200].rstrip(".")
            yield f"The code may work with other versions than the grader's. {cause}."
            break
    if "pandas" in libraries and _copies_on_write():
        yield from _chained_assignments(work, failed)


@cache
def _copies_on_write() -> bool:
    return int(metadata.version("pandas").partition(".")[0]) >= 3


def _chained_assignments(work: Work, failed: Sequence[str]) -> Iterator[str]:
    selection = work.selection
    needed = {each for name in failed for each in selection.needs(selection.brief.targets[name])}
    for source in work.loaded:
        nodes = (
            node for each in source.statements if each in needed for node in ast.walk(each.node)
        )
        if line := next(filter(None, map(_chained_at, nodes)), None):
            yield (
                f"The code at {source.listing.label(line)} changes a table through one of its "
                "columns. That worked before pandas 3, and does nothing in the grader's version."
            )


def _chained_at(node: ast.AST) -> int | None:
    """The line of `table["a"].fillna(0, inplace=True)` or of `table["a"][rows] = 0`."""
    match node:
        case ast.Call(ast.Attribute(column), keywords=keywords) if _is_column(column):
            return node.lineno if any(each.arg == "inplace" for each in keywords) else None
        case ast.Subscript(ast.Attribute(column, "loc" | "iloc"), ctx=ast.Store()):
            return node.lineno if _is_column(column) else None
        case ast.Subscript(column, ctx=ast.Store()) if _is_column(column):
            is_by_label = isinstance(column, ast.Attribute) or "'" in ast.unparse(node)
            return node.lineno if is_by_label else None  # and not `X[i][j] = 0`
    return None


def _is_column(node: ast.expr) -> bool:
    if isinstance(node, ast.Attribute):
        return (
            isinstance(node.value, ast.Name)
            and node.value.id != "self"
            and node.attr not in ("at", "iat")
        )
    return isinstance(node, ast.Subscript)
