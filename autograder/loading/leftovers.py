"""The statements that the first reading leaves out, and which of them could matter after all."""

import ast
from functools import cached_property

from autograder.loading.brief import Target
from autograder.loading.footprint import Call
from autograder.loading.names import DEFINITIONS, IMPORTS, root_name
from autograder.loading.selection import Selection
from autograder.loading.statements import Parsed
from autograder.sandbox.placeholders import DISPLAY_LIBRARIES


class Leftovers:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection

    def that_may_matter_to(self, target: Target) -> set[Parsed]:
        """With what they need. For an analysis, that is simply all its steps or none."""
        selection = self._selection
        needs, place = selection.needs(target), selection.places.get(target.name)
        has_values = bool(selection.values_of(target))
        leftovers = self._all if has_values else self._but_experiments
        above = [e for e in leftovers if not (target.is_variable and place and place.is_above(e))]
        if not above:
            return set()
        shared = self._changeable(needs)
        is_open = any(each.is_reflective or "getattr" in each.mentions for each in needs)
        read = {name for each in needs for name in each.reads}
        suspects = {e for e in above if is_open or e.binds & read or self._may_change(e, shared)}
        if has_values:  # one step may also leave a file for another
            steps = {each for each in above if not isinstance(each.node, DEFINITIONS + IMPORTS)}
            if suspects or any(call.is_for_its_effect for e in steps for call in e.footprint.calls):
                suspects |= steps
        if not suspects:
            return set()
        if any(each.is_reflective for each in suspects):
            suspects.update(each for each in above if isinstance(each.node, DEFINITIONS + IMPORTS))
        makers = selection.for_values if has_values else selection.for_functions
        reads = {name for each in suspects for name in each.reads}
        return suspects | makers.needed_by(reads, place if target.is_variable else None)

    @cached_property
    def run_at_home(self) -> list[Parsed]:
        selection = self._selection
        return [
            each
            for source in selection.sources
            for each in source.statements
            if each not in selection.needed
            and each not in selection.for_functions.superseded
            and not (each.in_prose or each.is_the_handouts)
            and (source.listing.runs_in_cells or not each.is_aside)
        ]

    @cached_property
    def _all(self) -> list[Parsed]:
        """Those that do more than show something."""
        return [each for each in self.run_at_home if not self._only_shows(each.node)]

    @cached_property
    def _but_experiments(self) -> list[Parsed]:
        """An experiment runs a graded function, or uses what another experiment made."""
        functions, kept = self._selection.brief.functions, []
        needed = set[str]().union(*(each.binds for each in self._selection.needed))
        results = set[str]()
        for each in self._all:
            runs_one = any(call.owner in functions for call in each.footprint.calls)
            if is_experiment := runs_one or not results.isdisjoint(each.reads):
                results |= each.binds - needed
            if not is_experiment or isinstance(each.node, DEFINITIONS):
                kept.append(each)
        return kept

    def _changeable(self, needs: set[Parsed]) -> set[str]:
        """The names whose values another statement could change, if it got hold of them."""
        return {
            name
            for each in needs
            if not isinstance(getattr(each.node, "value", None), ast.Constant)
            and not (isinstance(each.node, ast.FunctionDef) and not each.node.decorator_list)
            for name in each.binds - self._libraries.keys()
        }

    def _may_change(self, each: Parsed, shared: set[str]) -> bool:
        if isinstance(each.node, IMPORTS):  # the student's own module may register things
            return not each.binds <= self._libraries.keys()
        if isinstance(each.node, DEFINITIONS):
            hooks = (*each.node.decorator_list, *getattr(each.node, "bases", ()))
            return any(root_name(hook) not in self._libraries for hook in hooks)
        helpers = self._selection.for_functions.needed_by(each.reads & self._helpers)
        for code in (each, *(e for e in helpers if isinstance(e.node, DEFINITIONS))):
            if code.is_reflective or not shared.isdisjoint(code.reads):
                return True
            if any(map(self._is_a_setting, code.footprint.calls)):
                return True
        return bool(each.footprint.written_into & (self._libraries.keys() - self._displays))

    def _is_a_setting(self, call: Call) -> bool:
        """As `sys.setrecursionlimit(…)` is."""
        is_the_librarys = call.owner in self._libraries and call.owner not in self._displays
        return is_the_librarys and call.is_for_its_effect

    def _only_shows(self, node: ast.stmt) -> bool:
        match node:
            case ast.Expr(ast.Call() as call) if root_name(call) == "warnings":
                return "'ignore'" in ast.unparse(call)
            case ast.Expr(ast.Call() as shown) | ast.Assign([ast.Subscript() as shown]):
                return root_name(shown) in self._displays
        return isinstance(node, ast.Expr | ast.Assert | ast.Raise | ast.Pass)

    @cached_property
    def _helpers(self) -> set[str]:
        nodes = (each.node for each in self._selection.statements)
        return {node.name for node in nodes if isinstance(node, DEFINITIONS)}

    @cached_property
    def _libraries(self) -> dict[str, set[str]]:
        """The names that imports from outside the submission bind, and the modules behind them."""
        own = self._selection.own_modules
        return {
            name: each.footprint.imported
            for each in self._selection.statements
            if isinstance(each.node, IMPORTS) and own.isdisjoint(each.footprint.imported)
            for name in each.binds
        }

    @cached_property
    def _displays(self) -> set[str]:
        imported = (
            name for name, modules in self._libraries.items() if modules & DISPLAY_LIBRARIES
        )
        return {"print", "display", "get_ipython", "help", *imported}
