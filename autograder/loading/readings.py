"""Other ways to run a submission, to be tried before a failure stands.

The first reading leaves out what seems needless, and gives a function the last value of each name.
That is a guess at what ran on the student's machine. Each reading here undoes one part of it.
"""

import ast
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from autograder.loading.assembly import Assembler
from autograder.loading.brief import Target
from autograder.loading.finder import Definition
from autograder.loading.makers import EVERYTHING, Place
from autograder.loading.names import DEFINITIONS, IMPORTS, root_name
from autograder.loading.statements import Parsed
from autograder.sandbox.placeholders import DISPLAY_LIBRARIES
from autograder.sandbox.program import Program

MOST_PLACES = 4
"""That are tried for one exercise, besides its own."""


@dataclass(frozen=True)
class Reading:
    program: Program
    doubt: str = ""
    """If there is one, doing better in this reading earns no marks, but a look from a person."""


class Readings:
    def __init__(self, assembler: Assembler, first: Program, written: Mapping[str, Definition]):
        self._assembler, self._first, self._written = assembler, first, written
        self._selection = assembler.selection
        self._wide: dict[bool, Program] = {}

    def of(self, target: Target) -> Iterator[Reading]:
        """Only those that differ in something that the exercise may depend on."""
        is_lenient = any(map(self._imports_an_absent_library, self._selection.needs(target)))
        if is_lenient:
            yield Reading(replace(self._first, imports_anything=True))
        elsewhere = self._variable_elsewhere if target.is_variable else self._function_elsewhere
        for reading in (*self._wider(target), *elsewhere(target)):
            yield reading
            if is_lenient:
                yield Reading(replace(reading.program, imports_anything=True), reading.doubt)

    def _imports_an_absent_library(self, each: Parsed) -> bool:
        """Below the top level, where the failure would take other lines with it."""
        if isinstance(each.node, IMPORTS):
            return False
        brief = self._selection.brief
        present = {*brief.libraries, *brief.provided, *self._assembler.named, *DISPLAY_LIBRARIES}
        tops = {name for node in ast.walk(each.node) for name in _imported(node)}
        return bool(tops - present - sys.stdlib_module_names)

    def _function_elsewhere(self, target: Target) -> Iterator[Reading]:
        """With the names as they were when it was defined, or when it was checked."""
        if not (written := self._written.get(target.name)):
            return
        selection, listing = self._selection, written.source.listing
        touched, defined = selection.for_functions.touched, written.statement.last_line
        marks = [n for n in selection.places_in(written.source).marks(target) if n >= defined]
        cell_end = listing.cell_at(defined).last_line if listing.is_notebook else defined
        seen = [set[Parsed]()]
        for line in [*marks[:MOST_PLACES], cell_end]:
            place = Place(listing.file, line)
            needs = selection.needs_at(target, place, place)
            names = {EVERYTHING}.union(*(touched.get(each, ()) for each in needs))
            later = {
                each
                for each in selection.needs(target) - needs
                if place.is_above(each) and not names.isdisjoint(touched.get(each, ()))
            }
            if later not in seen:
                seen.append(later)
                program = self._assembler.program(
                    selection.needed - later | needs, selection.places
                )
                # In a module, the last value is the one that any caller gets.
                counts = listing.runs_in_cells or line in marks
                changed = listing.label(min((each.first_line for each in later), default=line))
                doubt = f"`{target.name}` does better if {changed} isn't run."
                yield Reading(program, "" if counts else doubt)

    def _variable_elsewhere(self, target: Target) -> Iterator[Reading]:
        selection, home = self._selection, self._selection.homes[target.name]
        listing, fair = home.listing, selection.places_in(home).of_variable(target)[1:]
        steps = [each for name in target.names for each in selection.for_values.of(name)]
        own = sorted({each.last_line for each in steps if each.file == listing.file})
        others = [] if self._is_shared(target) else [*own[-1:], *own[:MOST_PLACES]]
        seen = [selection.needs(target)]
        for line in [*fair[:MOST_PLACES], *others[:MOST_PLACES]]:
            place = Place(listing.file, line)
            if (needs := selection.needs_at(target, place, None)) not in seen:
                seen.append(needs)
                places = {**selection.places, target.name: place}
                program = self._assembler.program(selection.needed | needs, places)
                doubt = (
                    f"`{target.name}` does better with its value after {listing.label(line)}. "
                    "The value at its own question counts."
                )
                yield Reading(program, "" if line in fair else doubt)

    def _is_shared(self, target: Target) -> bool:
        """Whether other questions are meant to give its names other values."""
        others = (each for each in self._selection.brief.targets.values() if each is not target)
        return any(name in target.names for each in others for name in each.names)

    def _wider(self, target: Target) -> Iterator[Reading]:
        """The closest to simply running the file. Functions are spared their experiments."""
        selection, has_values = self._selection, bool(self._selection.values_of(target))
        needs, place = selection.needs(target), selection.places.get(target.name)
        skipped = self._skipped if has_values else self._skipped_but_experiments
        relevant = [e for e in skipped if not (target.is_variable and place and place.is_above(e))]
        if any(each.is_reflective for each in needs):
            differs = bool(relevant)
        else:
            shared = self._changeable(needs)
            differs = any(self._may_change(each, shared) for each in relevant)
        if differs:
            if has_values not in self._wide:
                chosen = selection.needed.union(skipped)
                self._wide[has_values] = self._assembler.program(chosen, selection.places)
            yield Reading(self._wide[has_values])

    @cached_property
    def _skipped(self) -> list[Parsed]:
        """Those that run at home, and do more than show something."""
        selection = self._selection
        return [
            each
            for source in selection.sources
            for each in source.statements
            if each not in selection.needed
            and each not in selection.for_functions.superseded
            and not (each.in_prose or each.is_the_handouts or self._only_shows(each.node))
            and (source.listing.runs_in_cells or not each.is_aside)
        ]

    @cached_property
    def _skipped_but_experiments(self) -> list[Parsed]:
        """An experiment runs a graded function, or uses what another experiment made."""
        selection, kept = self._selection, []
        tainted, skipped = set(selection.brief.functions), set(self._skipped)
        needed = set[str]().union(*(each.binds for each in selection.needed))
        for each in selection.statements:
            if each not in skipped:
                continue
            is_experiment = any(root_name(call) in tainted for call in _calls(each.node))
            if is_experiment or each.reads & tainted - selection.brief.functions:
                tainted |= each.binds - needed
                if not isinstance(each.node, DEFINITIONS):
                    continue
            kept.append(each)
        return kept

    def _changeable(self, needs: set[Parsed]) -> set[str]:
        """The names whose values another statement could change, if it got hold of them."""
        return {
            name
            for each in needs
            if not isinstance(getattr(each.node, "value", None), ast.Constant)
            and not (isinstance(each.node, IMPORTS) and self._is_a_library(each.node))
            for name in each.binds
        }

    def _is_a_library(self, node: ast.stmt) -> bool:
        return not any(
            name.startswith(top) for top in _imported(node) for name in self._assembler.named
        )

    def _may_change(self, each: Parsed, shared: set[str]) -> bool:
        node = each.node
        if isinstance(node, IMPORTS):  # `import scipy.linalg`, or a module that registers things
            return not self._is_a_library(node)
        if isinstance(node, DEFINITIONS):
            return bool(node.decorator_list or getattr(node, "bases", None))
        makers = self._selection.for_functions
        called = {root_name(call) for call in _calls(node)}
        helpers = [e for name in called for e in makers.of(name) if isinstance(e.node, DEFINITIONS)]
        return (
            each.is_reflective
            or bool(helpers)
            or bool(each.reads & shared)
            or not each.binds  # it is there for its effect, as `sys.setrecursionlimit(…)` is
            or bool(each.binds & shared)
        )

    def _only_shows(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.Expr):
            return not isinstance(node.value, ast.Call) or root_name(node.value) in self._displays
        return isinstance(node, ast.Assert | ast.Raise | ast.Pass)

    @cached_property
    def _displays(self) -> set[str]:
        imports = (each for each in self._selection.statements if isinstance(each.node, IMPORTS))
        displays = (e.binds for e in imports if DISPLAY_LIBRARIES.intersection(_imported(e.node)))
        return {"print", "display", "get_ipython", "help"}.union(*displays)


def _calls(node: ast.AST) -> Iterator[ast.Call]:
    return (each for each in ast.walk(node) if isinstance(each, ast.Call))


def _imported(node: ast.AST) -> list[str]:
    """The top-level modules that a node imports."""
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    return [(node.module or "").partition(".")[0]] if isinstance(node, ast.ImportFrom) else []
