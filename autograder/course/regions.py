"""The parts of a solution between `# BEGIN SOLUTION` or `# BEGIN GIVEN` and their `# END`."""

import ast
import re
from itertools import groupby
from pathlib import Path

from autograder.course.definitions import first_line, tree_of
from autograder.errors import Refusal

_MARKER = re.compile(r"\s*#+\s*(BEGIN|END) +(SOLUTION|GIVEN)\b", re.IGNORECASE)


class Regions:
    """A module's text, and the numbers of the lines in each kind of region."""

    def __init__(self, path: Path, source: str) -> None:
        self.path, self.source = path, source
        self.lines, self.tree = source.split("\n"), tree_of(source)
        self.solution, self.given, self._markers = set[int](), set[int](), set[int]()
        opened: dict[str, int] = {}
        for number, line in enumerate(self.lines, 1):
            if not (marker := _MARKER.match(line)):
                continue
            self._markers.add(number)
            begins, kind = marker[1].upper() == "BEGIN", marker[2].upper()
            if begins == (kind in opened):
                missing = f"# {'END' if begins else 'BEGIN'} {kind}"
                raise Refusal(f"{path}:{number}: `{missing}` is missing above this line.")
            if begins:
                opened[kind] = number
            else:
                region = self.solution if kind == "SOLUTION" else self.given
                region.update(range(opened.pop(kind), number + 1))
        for kind, number in opened.items():
            raise Refusal(f"{path}:{number}: `# END {kind}` is missing below this line.")
        self._markers |= {n for n, line in enumerate(self.lines, 1) if line.startswith("# %%")}

    def has_gaps(self, node: ast.stmt) -> bool:
        """Whether a statement is starter code around a solution."""
        return node.lineno not in self.solution and not self.solution.isdisjoint(lines_of(node))

    def is_given(self, node: ast.stmt) -> bool:
        return node.lineno in self.given and self.solution.isdisjoint(lines_of(node))

    def starter(self, node: ast.stmt) -> str:
        """A statement's text, with a gap for each solution in it."""
        is_function = isinstance(node, ast.FunctionDef)
        gap = f"{'raise NotImplementedError' if is_function else '...'}  # your code here"
        kept = []
        for is_solution, numbers in groupby(lines_of(node), self.solution.__contains__):
            lines = [self.lines[number - 1] for number in numbers if number not in self._markers]
            code = next((line for line in lines if line.strip()[:1] not in ("", "#")), "")
            kept += [re.sub(r"\S.*", gap, code)] if is_solution else lines
        text = "\n".join(kept)
        try:
            ast.parse(f"if True:\n{text}" if node.col_offset else text)
        except SyntaxError:
            line = min(self.solution.intersection(lines_of(node)), default=node.lineno)
            raise Refusal(f"{self.path}:{line}: put whole statements between markers.") from None
        return text

    def emptied(self, node: ast.FunctionDef) -> str:
        indent = body_indent(self.lines, node)
        return f"{heading(self.lines, node)}\n{indent}raise NotImplementedError"

    def given_comments(self, node: ast.stmt) -> list[str]:
        """The comments and empty lines above a statement, as far as they are given."""
        comments: list[str] = []
        for number in range(first_line(node) - 1, 0, -1):
            line = self.lines[number - 1]
            if number not in self.given or number in self._markers or line.strip()[:1] not in "#":
                break
            comments.insert(0, line)
        return comments


def lines_of(node: ast.stmt) -> range:
    return range(first_line(node), (node.end_lineno or node.lineno) + 1)


def heading(lines: list[str], node: ast.FunctionDef | ast.ClassDef) -> str:
    """A definition's decorators, signature and docstring."""
    first = node.body[0]
    above = lines[first_line(node) - 1 : first_line(first) - 1]
    if ast.get_docstring(node) is not None:
        end = first.end_lineno or first.lineno
        last = lines[end - 1].encode()[: first.end_col_offset].decode()
        return "\n".join([*above, *lines[first.lineno - 1 : end - 1], last])
    if start := lines[first_line(first) - 1].encode()[: first.col_offset].decode().rstrip():
        return "\n".join([*above, start])  # the body is on the signature's line
    while above[-1].strip()[:1] in "#":  # comments on the body
        above.pop()
    return "\n".join(above)


def body_indent(lines: list[str], node: ast.FunctionDef | ast.ClassDef) -> str:
    start = lines[node.body[0].lineno - 1][: node.body[0].col_offset]
    return " " * (node.col_offset + 4) if start.strip() else start
