"""Versions of the solution: its stub, and modules in which some functions are written otherwise."""

import ast
from collections.abc import Mapping

from autograder.course.assignment import Assignment, Mistake


def function_source(module: str, name: str) -> str:
    """A top-level function's text."""
    lines, node = module.split("\n"), _functions(module)[name]
    return "\n".join(lines[_first_line(node) : node.end_lineno])


def with_functions(module: str, sources: Mapping[str, str]) -> str:
    """A module with the named top-level functions replaced by other code."""
    lines = module.split("\n")
    for name, node in reversed(_functions(module).items()):
        if name in sources:
            lines[_first_line(node) : node.end_lineno] = sources[name].strip("\n").split("\n")
    return "\n".join(lines)


def with_mistake(module: str, mistake: Mistake) -> str:
    return with_functions(module, {mistake.exercise: mistake.source})


def with_body(module: str, name: str, body: str) -> str:
    """A function's signature and docstring above another body, given without indentation."""
    lines, node = module.split("\n"), _functions(module)[name]
    first = node.body[0]
    end = first.end_lineno if ast.get_docstring(node) else first.lineno - 1
    indented = [" " * first.col_offset + line for line in body.split("\n")]
    return "\n".join([*lines[node.lineno - 1 : end], *indented])


def with_support(function: ast.stmt, support: list[ast.stmt]) -> str:
    """A function below the imports, helpers and constants of its file that it uses."""
    kept = [function]
    for node in reversed(support):
        used = {each.id for part in kept for each in ast.walk(part) if isinstance(each, ast.Name)}
        named = [node, *getattr(node, "names", []), *getattr(node, "targets", [])]
        keys = ("name", "asname", "id")
        if used & {str(getattr(each, key, "")).partition(".")[0] for each in named for key in keys}:
            kept.insert(0, node)
    return "\n\n\n".join(map(ast.unparse, kept))


def stub_function(assignment: Assignment, name: str) -> str:
    return with_body(assignment.source, name, "raise NotImplementedError")


def stub_module(assignment: Assignment) -> str:
    """The solution's docstring and imports, and every exercise without its body.

    Helpers, constants and comments are left out, since they may give the solution away.
    """
    return (
        "\n\n\n".join(
            [
                stub_header(assignment),
                *(stub_function(assignment, name) for name in assignment.names),
            ]
        )
        + "\n"
    )


def stub_header(assignment: Assignment) -> str:
    lines, tree = assignment.source.split("\n"), ast.parse(assignment.source)
    kept = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    header = ""
    for node in tree.body[: bool(ast.get_docstring(tree))] + kept:
        gap = "\n" if node.lineno > 1 and not lines[node.lineno - 2].strip() else ""
        header += f"{gap}{ast.get_source_segment(assignment.source, node)}\n"
    return header.strip("\n")


def _functions(module: str) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in ast.parse(module).body if isinstance(node, ast.FunctionDef)}


def _first_line(node: ast.FunctionDef) -> int:
    return min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)]) - 1
