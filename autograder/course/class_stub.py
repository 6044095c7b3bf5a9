"""The stub of a class that is an exercise, or that has some among its methods."""

import ast
from collections.abc import Collection, Iterator, Mapping

from autograder.course.definitions import Definition, bound_names
from autograder.course.regions import Regions, body_indent, heading


def class_stub(module: Regions, node: ast.ClassDef, exercises: Collection[str]) -> str:
    is_starter = node.lineno not in module.solution and (
        module.has_gaps(node) or node.name not in exercises
    )
    members = node.body[ast.get_docstring(node) is not None :]
    kept: dict[ast.stmt, str] = {}
    for member in members:
        is_asked = any(f"{node.name}.{name}" in exercises for name in bound_names(member))
        if text := _member_stub(module, member, is_asked=is_asked, is_starter=is_starter):
            kept[member] = text
    while is_starter and (helpers := list(_needed(module, members, kept))):
        kept |= {helper: module.starter(helper) for helper in helpers}
    text, shown = heading(module.lines, node), [member for member in members if member in kept]
    for above, member in zip([node.body[0], *shown], shown, strict=False):
        is_apart = isinstance(member, Definition) or isinstance(above, Definition | ast.Expr)
        text += ("\n\n" if is_apart and member is not above else "\n") + kept[member]
    is_bare = not shown and len(members) == len(node.body)
    return f"{text}\n{body_indent(module.lines, node)}..." if is_bare else text


def _member_stub(module: Regions, member: ast.stmt, *, is_asked: bool, is_starter: bool) -> str:
    """Empty if it is left out, as a helper is: its name starts with one `_`."""
    if module.has_gaps(member) or (module.is_given(member) and not is_asked):
        return module.starter(member)
    is_helper = any(name[0] == "_" and not name.endswith("__") for name in bound_names(member))
    if is_helper and not is_asked:
        return ""
    is_field = isinstance(member, ast.AnnAssign)
    if (is_starter or is_field) and not is_asked and member.lineno not in module.solution:
        return module.starter(member)
    return module.emptied(member) if isinstance(member, ast.FunctionDef) else ""


def _needed(
    module: Regions, members: list[ast.stmt], kept: Mapping[ast.stmt, str]
) -> Iterator[ast.stmt]:
    nodes = (node for text in kept.values() for node in ast.walk(ast.parse(f"if True:\n{text}")))
    used = {getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes}
    for member in members:
        if (
            member not in kept
            and used & bound_names(member)
            and member.lineno not in module.solution
        ):
            yield member
