"""Edit pieces of Python as text, so that their comments and layout stay."""

import ast
import re
from collections.abc import Iterable
from itertools import accumulate

from autograder.course.definitions import first_line


def edited(code: str, edits: Iterable[tuple[ast.expr | ast.stmt, str]]) -> str:
    """With other text in place of some nodes, none of which holds another."""
    data = code.encode()  # columns count bytes
    starts = [0, *accumulate(len(line) + 1 for line in data.split(b"\n"))]
    for node, text in sorted(edits, key=lambda edit: (-edit[0].lineno, -edit[0].col_offset)):
        start = starts[node.lineno - 1] + node.col_offset
        end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
        data = data[:start] + text.encode() + data[end:]
    return data.decode()


def text_of(code: str, node: ast.AST) -> str:
    """An expression that spans lines gets brackets, so that it may stand anywhere."""
    text = ast.get_source_segment(code, node) or ""
    try:
        ast.parse(text)
    except SyntaxError:
        return f"({text})"
    return text


def indented(code: str) -> str:
    inside = _lines_inside_strings(ast.parse(code))
    lines = enumerate(code.split("\n"), 1)
    return "\n".join(
        line if n in inside or not line.strip() else f"    {line}" for n, line in lines
    )


def body_of(code: str, function: ast.FunctionDef) -> str:
    first, lines = function.body[0], code.split("\n")
    if first.lineno == function.lineno:
        return "\n".join(map(ast.unparse, function.body))
    start = first_line(first)
    while lines[start - 2].lstrip().startswith("#"):
        start -= 1
    inside, indent = _lines_inside_strings(function), rf"^[ \t]{{0,{first.col_offset}}}"
    return "\n".join(
        lines[number - 1] if number in inside else re.sub(indent, "", lines[number - 1])
        for number in range(start, (function.end_lineno or 0) + 1)
    )


def quoted(text: str) -> str:
    """A string's literal, in double quotes where it can be."""
    literal = repr(text)
    return f'"{literal[1:-1]}"' if '"' not in text else literal


def _lines_inside_strings(tree: ast.AST) -> set[int]:
    strings = (node for node in ast.walk(tree) if isinstance(node, ast.Constant | ast.JoinedStr))
    return {n for each in strings for n in range(each.lineno + 1, (each.end_lineno or 0) + 1)}
