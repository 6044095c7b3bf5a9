"""Choose the statements that the graded functions need, and leave the experiments out."""

import ast
from collections.abc import Collection, Sequence

from autograder.loading.names import (
    DEFINITIONS,
    IMPORTS,
    bound_names,
    called_names,
    changed_by,
    is_stub,
    mentioned_names,
    reads_global,
    root_name,
)
from autograder.loading.parser import Parsed


class Selection:
    """The needed part of several modules' statements, which may use each other's names."""

    def __init__(self, modules: Sequence[Sequence[Parsed]], exercises: Collection[str]) -> None:
        self.exercises = frozenset(exercises)
        self.binds = {each: frozenset(bound_names(each.node)) for m in modules for each in m}
        self._definitions = {
            each.node.name: each for each in self.binds if isinstance(each.node, DEFINITIONS)
        }
        self._imported = {
            name
            for each, names in self.binds.items()
            if isinstance(each.node, IMPORTS)
            for name in names
        }
        # The names that must stay callable. Only script code can threaten them.
        self.functions = self.exercises
        if not all(isinstance(e.node, (*DEFINITIONS, *IMPORTS, ast.Expr)) for e in self.binds):
            self.functions = self.exercises.union(
                *(called_names(e.node) for e in self._definitions.values())
            )
        self._makers: dict[str, set[Parsed]] = {}
        for module in modules:
            self._add_makers(module, is_main=module is modules[0])
        self.needed = self._close(exercises)

    @property
    def has_star_import(self) -> bool:
        return "*" in self._makers

    def has_stub(self, exercise: str) -> bool:
        return exercise in self._definitions and is_stub(self._definitions[exercise].node)

    def names_used_by(self, functions: Collection[str]) -> set[str]:
        """Every global name that some functions may reach, through any number of others."""
        return {name for each in self._close(functions) for name in mentioned_names(each.code)}

    def redefined_below(self, exercise: Parsed, name: str) -> list[str]:
        """Helpers that an exercise uses, and that were different when it was defined."""
        lines = {
            helper: [
                each.first_line
                for each in self._makers.get(helper, ())
                if isinstance(each.node, DEFINITIONS)
            ]
            for helper in self.names_used_by([name]) - self.exercises
        }
        return sorted(
            h for h, at in lines.items() if at and min(at) < exercise.first_line < max(at)
        )

    def _add_makers(self, module: Sequence[Parsed], *, is_main: bool) -> None:
        """Main guards, prose and stubs, in that order, touch only what nothing better binds."""

        def rank(each: Parsed) -> int:
            return 3 if is_stub(each.node) else 2 if each.in_prose else int(each.in_main_guard)

        usable = [each for each in module if not self._overwrites_a_function(each)]
        if not is_main:  # importing the handout's module mustn't bring its stubs along
            usable = [e for e in usable if not (is_stub(e.node) and self.binds[e] & self.exercises)]
        best: dict[str, int] = {}
        for each in usable:
            for name in self.binds[each]:
                best[name] = min(rank(each), best.get(name, 3))
        for each in usable:
            touched = self.binds[each] | self._fills(each.node)
            if all(rank(each) <= best.get(name, 3) for name in touched):
                for name in touched:
                    self._makers.setdefault(name, set()).add(each)

    def _overwrites_a_function(self, each: Parsed) -> bool:
        """True of `margins = margins(X, y, w)`, not of `threshold = np.vectorize(threshold)`."""
        if not isinstance(each.node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            return False
        names = self.binds[each] & self.functions
        value = each.node.value
        if not names or isinstance(value, ast.Lambda | ast.Name | ast.Attribute | ast.IfExp):
            return False
        if isinstance(value, ast.Call):
            return root_name(value.func) in names | self.exercises
        return not isinstance(value, ast.Tuple | ast.Subscript)

    def _close(self, names: Collection[str]) -> set[Parsed]:
        """Start from some names, and add whatever makes or fills a name that is needed."""
        needed = {each for name in ("*", *names) for each in self._makers.get(name, ())}
        unread = list(needed)
        while unread:
            user = unread.pop()
            for name in set(mentioned_names(user.code)):
                makers = self._makers.get(name, set()) - needed
                # `np.mean` mustn't bring in a variable `mean`, and the experiments behind it.
                doubtful = {
                    each
                    for each in makers
                    if not isinstance(each.node, DEFINITIONS + IMPORTS)
                    and each.code.co_filename == user.code.co_filename
                }
                if doubtful and not reads_global(user.code, name):
                    makers -= doubtful
                needed |= makers
                unread += makers
        return needed

    def _fills(self, statement: ast.stmt) -> set[str]:
        """The names whose values a statement may change without assigning to them."""
        if isinstance(statement, DEFINITIONS + IMPORTS):
            return set()
        names = set()
        for node in ast.walk(statement):
            if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
                names.add(root_name(node))
            elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
                callee = root_name(call.func)
                if isinstance(call.func, ast.Attribute) and callee not in self._imported:
                    names.add(callee)
                elif callee in self._definitions and callee not in self.exercises:
                    changed = changed_by(self._definitions[callee].node)
                    names |= changed.union(map(root_name, call.args)) - self._imported
                elif getattr(call.func, "attr", "").startswith(("fill", "put", "copyto")):
                    names.update(map(root_name, call.args[:1]))  # np.fill_diagonal(MASK, 0)
        return names - {""}
