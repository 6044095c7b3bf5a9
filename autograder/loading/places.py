"""Where an exercise's question ends in a student's file."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.loading.brief import Brief, Target
from autograder.loading.source import Source

_HEADING = re.compile(r"<!-- exercise: (\S+) -->")


class Places:
    """Of one file. A place is the number of the last line above it."""

    def __init__(self, source: Source, brief: Brief) -> None:
        self._source, self._brief = source, brief
        self._end = len(source.listing.lines)
        self._starts = defaultdict[str, list[int]](list)
        self._checks = defaultdict[str, list[int]](list)
        self._bindings = defaultdict[str, list[int]](list)
        self._note_cells()
        self._note_comments()
        self._note_statements()

    def marks(self, target: Target) -> list[int]:
        """Where the handout, or the student, checks the exercise."""
        return _lines(self._checks, target.marks)

    def of_variable(self, target: Target) -> list[int]:
        """Its own place first, and then others that the student may fairly have meant."""
        marks = self.marks(target)
        start = min(
            _lines(self._starts, target.marks) or marks[:1] or self._settings(target.names),
            default=self._end,
        )
        ends = self._ends(target, start)
        if first_set := self._settings(target.names)[:1]:
            marks = [mark for mark in marks if mark >= first_set[0]]
        if not marks:
            return [*ends, self._end] if not _lines(self._starts, target.marks) else ends
        own = max((mark for mark in marks if mark <= ends[0]), default=marks[0])
        return [own, *(line for line in (*marks, ends[0]) if line > own)]

    def start(self, target: Target, place: int) -> int:
        """The last line above its question: where another exercise was last checked."""
        others = {m for each in self._brief.targets.values() for m in each.marks} - target.marks
        first = min([place, *_lines(self._starts, target.marks)])
        return max((line for line in _lines(self._checks, others) if line < first), default=0)

    def _ends(self, target: Target, start: int) -> list[int]:
        """Before the next question, which may begin above the first line that sets its names."""
        targets = list(self._brief.targets.values())
        later = [t for t in targets[targets.index(target) + 1 :] if not t.marks & target.marks]
        names = {name for each in later for name in each.names}.difference(target.names)
        marks = {mark for each in later for mark in each.marks}
        listing = self._source.listing
        heading = min((n for n in _lines(self._starts, marks) if n > start), default=self._end + 1)
        setting = min((n for n in self._settings(names) if n > start), default=self._end + 1)
        check = min((n for n in _lines(self._checks, marks) if n > start), default=self._end + 1)
        if heading <= min(setting, check):
            return [heading - 1]
        # A later question that only changes this one's names shows by its check alone.
        last = min([setting, *(n for n in self._code_above(check) if n > start)])
        if last > self._end:
            return [self._end]
        cell, paragraph = listing.cell_start(last), last
        while paragraph > 1 and "".join(listing.lines[paragraph - 2 : paragraph - 1]).strip():
            paragraph -= 1
        lines = (cell, last) if listing.runs_in_cells else (last, paragraph)
        return [line - 1 for line in lines if line > start]

    def _code_above(self, line: int) -> list[int]:
        lines = [e.first_line for e in self._source.statements if not e.is_the_handouts]
        return [each for each in lines if each <= line <= self._end][-1:]

    def _settings(self, names: Iterable[str]) -> list[int]:
        """The lines that bind some names. `best_k = None` may only announce one."""
        return _lines(self._bindings, names)

    def _note_cells(self) -> None:
        listing = self._source.listing
        code, headings = {cell.number: cell for cell in listing.code}, []
        for cell in listing.cells:
            if not cell.is_code:
                headings += _HEADING.findall(cell.text)
                continue
            cell = code[cell.number]
            for name in headings:
                self._starts[name].append(cell.first_line)
            headings = []
            if cell.is_test:
                self._checks[cell.grade_id].append(cell.first_line - 1)
            elif cell.grade_id:
                self._starts[cell.grade_id].append(cell.first_line)
            match cell.raw:
                case {"metadata": {"otter": {"tests": list(names)}}}:
                    for name in map(str, names):
                        self._checks[name].append(cell.last_line)

    def _note_comments(self) -> None:
        """A module's section runs from `# %% NAME` to the next `# %%`."""
        opened = ""
        for number, line in enumerate([*self._source.listing.lines, "# %%"], 1):
            if line.startswith("# %%"):
                self._checks[opened].append(number - 1)
                self._starts[opened := line[4:].strip()].append(number)
            elif line.startswith("#") and (heading := _HEADING.search(line)):
                self._starts[heading[1]].append(number)

    def _note_statements(self) -> None:
        for each in self._source.statements:
            if getattr(getattr(each.node, "value", 0), "value", 0) is not None:
                for name in each.binds:
                    self._bindings[name].append(each.first_line)
            match each.node:
                case ast.Expr(ast.Call(ast.Attribute(attr="check"), [ast.Constant(str(name)), *_])):
                    test = PurePosixPath(name).name.removesuffix(".py")
                    self._checks[test].append(each.first_line)


def _lines(table: dict[str, list[int]], marks: Iterable[str]) -> list[int]:
    return sorted(line for mark in marks for line in table.get(mark, ()))
