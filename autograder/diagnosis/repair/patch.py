"""Turn a draft back into text, with the student's own layout wherever it is unchanged."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import pairwise
from typing import Any

from autograder.diagnosis.repair.drafts import Draft
from autograder.diagnosis.repair.slips import Slip, are_certain
from autograder.diagnosis.trees import but, rebuilt
from autograder.grading.result import Edit, Place
from autograder.loading.listing import Listing
from autograder.loading.statements import first_line

_COMPOUND = (ast.If, ast.For, ast.While, ast.With, ast.FunctionDef, ast.ClassDef)


class Patch:
    def __init__(self, listing: Listing, statements: Sequence[ast.stmt]) -> None:
        self._listing = listing
        self._originals = ast.Module(list(statements), [])
        tree = rebuilt(self._originals, {})
        for copy, original in zip(ast.walk(tree), ast.walk(self._originals), strict=True):
            if isinstance(copy, ast.stmt):
                vars(copy)["origin"] = original  # edits carry it along
        self.start = Draft(tree)

    def texts(self, tree: ast.Module) -> Iterator[tuple[ast.stmt, str, bool]]:
        """Each top-level statement, its text, and whether it has changed."""
        for node in tree.body:
            yield node, "\n".join(self._lines(node, "")), not _is_unchanged(node)

    def edits(self, tree: ast.Module, slips: Sequence[Slip]) -> Iterator[Edit]:
        old = [
            (number, line.removeprefix(self._indent(node)))
            for node in self._originals.body
            for number, line in enumerate(self._source(node), first_line(node))
            if _is_code(line)
        ]
        new = [
            line for _, text, _ in self.texts(tree) for line in text.split("\n") if _is_code(line)
        ]
        matcher = SequenceMatcher(None, [_bare(e) for _, e in old], list(map(_bare, new)), False)
        hunks = [each[1:] for each in matcher.get_opcodes() if each[0] != "equal"]
        # What goes in after the last line is shown with that line.
        hunks = [(i - 1, j, k - 1, m) if i == len(old) else (i, j, k, m) for i, j, k, m in hunks]

        def distance(hunk: tuple[int, ...], line: float) -> float:
            numbers: list[float] = [number for number, _ in old[hunk[0] : hunk[1]]]
            return min(abs(each - line) for each in numbers or [old[hunk[0]][0] - 0.5])

        words, is_certain = defaultdict[tuple[int, ...], list[str]](list), are_certain(slips)
        for slip in slips:
            words[min(hunks, key=partial(distance, line=slip.line))].append(
                slip.words if is_certain else slip.deed
            )
        # Lines that only move along with a change are shown with it.
        starts = [0, *[n for n, hunk in enumerate(hunks) if hunk in words][1:], len(hunks)]
        for run in (hunks[start:end] for start, end in pairwise(starts)):
            (i, _, k, _), (_, j, _, m) = run[0], run[-1]
            first = old[i][0]
            before = self._listing.lines[first - 1 : old[j - 1][0]] if j > i else []
            place = Place(self._listing.file, first, self._listing.label(first))
            said = ", and ".join(dict.fromkeys(each for hunk in run for each in words[hunk]))
            said = said if is_certain else f"the repair {said}"
            yield Edit(place, said, "\n".join(before), "\n".join(new[k:m]))

    def _lines(self, node: Any, indent: str, keyword: str = "if") -> list[str]:
        origin: Any = getattr(node, "origin", None)
        if _is_unchanged(node) and self._owns_its_lines(origin):
            lines = self._moved(self._source(origin), origin, indent)
        elif not isinstance(node, _COMPOUND):
            lines = [indent + line for line in ast.unparse(node).split("\n")]
        else:
            lines, inner = self._head(node, origin, indent)
            lines += self._block(node.body, inner)
            match getattr(node, "orelse", []):
                case [ast.If() as other] if isinstance(node, ast.If) and self._is_elif(other, node):
                    lines += self._lines(other, indent, "elif")
                case [_, *_] as block:
                    lines += [f"{indent}else:", *self._block(block, inner)]
        if isinstance(node, ast.If):
            lines[0] = re.sub("(el)?if", keyword, lines[0], count=1)
        return lines

    def _block(self, block: list[Any], indent: str) -> list[str]:
        lines = []
        for node in block:
            above = (
                self._listing.lines[: first_line(node.origin) - 1] if "origin" in vars(node) else []
            )
            count = next((n for n, line in enumerate(reversed(above)) if _is_code(line)), 0)
            remarks = (
                above[len(above) - count :]
                if self._owns_its_lines(vars(node).get("origin"))
                else []
            )
            lines += [line.strip() and indent + line.strip() for line in remarks]
            lines += self._lines(node, indent)
        return lines

    def _head(self, node: Any, origin: Any, indent: str) -> tuple[list[str], str]:
        """The lines above a body, and the body's indentation."""
        lines, step = [indent + line for line in _head_of(node).split("\n")], "    "
        if isinstance(origin, _COMPOUND) and self._owns_its_lines(first := origin.body[0]):
            step = self._indent(first).removeprefix(self._indent(origin)) or step
            if _head_of(node) == _head_of(origin):
                own = self._listing.lines[first_line(origin) - 1 : first_line(first) - 1]
                lines = self._moved(list(filter(_is_code, own)), origin, indent)
        return lines, indent + step

    def _is_elif(self, node: Any, above: Any) -> bool:
        origin = getattr(node, "origin", None)
        was_inside = origin in getattr(vars(above).get("origin"), "orelse", ())
        return not was_inside or self._source(origin)[0].lstrip().startswith("elif")

    def _moved(self, lines: list[str], origin: ast.stmt, indent: str) -> list[str]:
        old = self._indent(origin)
        return [line and indent + line.removeprefix(old) for line in lines]

    def _owns_its_lines(self, origin: Any) -> bool:
        if origin is None:
            return False
        rest = self._source(origin)[-1].encode()[origin.end_col_offset :].strip()
        return len(self._indent(origin)) == origin.col_offset and rest[:1] in b"#"

    def _source(self, origin: Any) -> list[str]:
        return self._listing.lines[first_line(origin) - 1 : origin.end_lineno]

    def _indent(self, origin: ast.stmt) -> str:
        line = self._listing.lines[origin.lineno - 1]
        return line[: len(line) - len(line.lstrip())]


def _is_unchanged(node: Any) -> bool:
    return "origin" in vars(node) and ast.dump(node) == ast.dump(node.origin)


def _head_of(node: Any) -> str:
    return ast.unparse(but(node, body=[ast.Pass()], orelse=[])).rpartition("\n")[0]


def _is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def _bare(line: str) -> str:
    return re.sub(r"\s*(#[^'\"]*)?$", "", line)
