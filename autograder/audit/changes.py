"""What a mutant may put in a node's place."""

import ast
from collections.abc import Iterator

from autograder.course.assignment import Assignment, Exercise
from autograder.diagnosis.edits import calling, edits_of
from autograder.diagnosis.trees import but, descendants

_SHORT_LIST = 5
_TABLE_STEPS = {
    *("abs", "clip", "drop", "drop_duplicates", "dropna", "fillna", "head", "lower", "query"),
    *("rename", "replace", "round", "sort_values", "strip", "unique", "upper"),
}
_TABLE_NEIGHBOURS = [
    {"idxmax", "idxmin"},
    {"nlargest", "nsmallest"},
    {"head", "tail"},
    {"nunique", "count"},
    {"std", "var"},
]


def changes_in(
    part: ast.stmt, exercise: Exercise, assignment: Assignment
) -> Iterator[tuple[ast.AST, ast.AST, ast.AST]]:
    """A node, what to put there, and the code around it that tells the author which it is."""
    stored = _stored_names(part)
    for parent, node in descendants(ast.Module([part], [])):
        if exercise.kind == "variable" and _is_typed_in(node, parent):
            continue
        shown = parent if isinstance(node, ast.Constant | ast.Slice) else node
        yield from ((node, new, shown) for new in edits_of(node, parent, assignment.names))
        if node in stored:
            yield node, ast.Constant(1), stored[node]
        if isinstance(node, ast.Call) and "pandas" in assignment.outline.libraries:
            yield from ((node, new, node) for new in _table_changes(node))


def _is_typed_in(node: ast.AST, parent: ast.AST) -> bool:
    """A long list is data. A change to its first entry says all that there is to say."""
    entries = getattr(parent, "elts", [])
    is_later_entry = len(entries) > _SHORT_LIST and node is not entries[0]
    return is_later_entry or len(getattr(node, "elts", [])) > _SHORT_LIST


def _stored_names(part: ast.stmt) -> dict[ast.AST, ast.Assign]:
    """Like the `k` of `self.k = k`, each with its statement. A class may ignore its argument."""
    stored: dict[ast.AST, ast.Assign] = {}
    for node in ast.walk(part):
        if isinstance(node, ast.Assign) and ast.unparse(node).startswith("self."):
            values = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
            stored |= {value: node for value in values if isinstance(value, ast.Name)}
    return stored


def _table_changes(call: ast.Call) -> Iterator[ast.AST]:
    """Work on a table is a chain of methods, with few operators or numbers to get wrong."""
    if not isinstance(call.func, ast.Attribute):
        return
    name, table = call.func.attr, call.func.value
    if name in _TABLE_STEPS and ast.unparse(table) not in ("np", "pd"):
        yield table.value if isinstance(table, ast.Attribute) and table.attr == "str" else table
    for neighbours in _TABLE_NEIGHBOURS:
        yield from (calling(call, other) for other in neighbours - {name} if name in neighbours)
    for keyword in call.keywords:
        if keyword.arg in ("ascending", "how", "keep", "normalize", "subset"):
            yield but(call, keywords=[each for each in call.keywords if each is not keyword])
