"""Versions of the solution: its stub, and modules in which some exercises are written otherwise.

An exercise's source is top-level code. A method's is a `def` without indentation.
"""

import ast
import re
from collections.abc import Collection, Mapping

from autograder.course.assignment import Assignment, Mistake
from autograder.course.definitions import (
    Definition,
    bound_names,
    first_line,
    statements_of,
    used_names,
)
from autograder.course.regions import body_indent, heading


def function_source(module: str, name: str, exercises: Collection[str] = ()) -> str:
    """The text of a function, a class or a method, or of the statements that set a variable."""
    lines = module.split("\n")
    start, end, indent = _place(module, name, exercises)
    return "\n".join(line.removeprefix(indent) for line in lines[start:end])


def with_functions(module: str, sources: Mapping[str, str], exercises: Collection[str] = ()) -> str:
    """A module with other code for those of the named exercises that it defines."""
    for name, source in sources.items():
        if statements_of(module, name):
            lines, (start, end, indent) = module.split("\n"), _place(module, name, exercises)
            lines[start:end] = [line and indent + line for line in source.strip("\n").split("\n")]
            module = "\n".join(lines)
    return module


def with_mistake(module: str, mistake: Mistake) -> str:
    return with_functions(module, {mistake.exercise: mistake.source})


def variant(assignment: Assignment, sources: Mapping[str, str]) -> dict[str, str]:
    """The solution's modules by file, with other code for the named exercises."""
    modules = dict(assignment.sources)
    for name, source in sources.items():
        file = assignment.exercise(name).file
        modules[file] = with_functions(modules[file], {name: source}, assignment.names)
    return modules


def with_body(module: str, name: str, body: str) -> str:
    """A function's or method's signature and docstring above another body."""
    source = function_source(module, name)
    lines, [node] = source.split("\n"), ast.parse(source).body
    assert isinstance(node, Definition)
    indent = body_indent(lines, node)
    return "\n".join([heading(lines, node), re.sub("(?m)^", indent, body)])


def with_support(function: ast.stmt, support: list[ast.stmt]) -> str:
    """A function below the imports, helpers and constants of its file that it uses."""
    return "\n\n\n".join(map(ast.unparse, [*support_of(function, support), function]))


def support_of(function: ast.stmt, support: list[ast.stmt]) -> list[ast.stmt]:
    kept, used = list[ast.stmt](), used_names(ast.unparse(function))
    for node in reversed(support):
        aliases = node.names if isinstance(node, ast.Import | ast.ImportFrom) else []
        imported = {(alias.asname or alias.name).partition(".")[0] for alias in aliases}
        if used & (imported | bound_names(node)):
            kept.insert(0, node)
            used |= used_names(ast.unparse(node))
    return kept


def stub_function(assignment: Assignment, name: str) -> str:
    """The piece of the stub that holds an exercise. For a method, that is its class."""
    stub = assignment.stubs[assignment.exercise(name).file]
    return "\n".join(piece.text for piece in stub.pieces if name in piece.exercises)


def stub_module(assignment: Assignment) -> str:
    return assignment.stubs[assignment.main_file].text


def _place(module: str, name: str, exercises: Collection[str]) -> tuple[int, int, str]:
    """A slice of the module's lines, and their indentation."""
    nodes = statements_of(module, name, exercises)
    line = module.split("\n")[nodes[0].lineno - 1]
    indent = line[: len(line) - len(line.lstrip())]
    return first_line(nodes[0]) - 1, nodes[-1].end_lineno or 0, indent
