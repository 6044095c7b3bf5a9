"""Choose the statements that the graded functions need, and leave the experiments out."""

import ast
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from types import CodeType

from autograder.loading.parsing import Parsed

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)


def is_stub(node: ast.stmt) -> bool:
    """Whether this is a function that does nothing before it gives up."""
    if not isinstance(node, ast.FunctionDef):
        return False
    for statement in node.body:
        if isinstance(statement, ast.Raise):
            return "NotImplemented" in ast.unparse(statement)
        is_filler = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if not (is_filler or isinstance(statement, ast.Pass)):
            return False
    return True


def bound_names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, _DEFINITIONS):
        yield node.name
    elif isinstance(node, _IMPORTS):
        yield from ((alias.asname or alias.name).partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension | ast.Lambda | ast.Constant):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr) or _may_bind(child):
                yield from bound_names(child)


def _may_bind(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Tuple | ast.List | ast.Starred | ast.NamedExpr)


def _global_names(code: CodeType) -> Iterator[str]:
    """Attributes come along too, which finds `sigmoid` in `helpers.sigmoid`."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


def _root(node: ast.AST) -> str:
    """`table` for `table[0].append`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _called_names(node: ast.AST) -> set[str]:
    calls = (each.func for each in ast.walk(node) if isinstance(each, ast.Call))
    return {function.id for function in calls if isinstance(function, ast.Name)}


class Selection:
    """The needed part of several modules' statements, which may use each other's names."""

    def __init__(self, modules: Sequence[Sequence[Parsed]], exercises: Collection[str]) -> None:
        self.exercises = frozenset(exercises)
        self.binds = {each: frozenset(bound_names(each.node)) for m in modules for each in m}
        self._definitions = {
            each.node.name: each for each in self.binds if isinstance(each.node, _DEFINITIONS)
        }
        self._imported = {
            name
            for each, names in self.binds.items()
            if isinstance(each.node, _IMPORTS)
            for name in names
        }
        self._makers: dict[str, set[Parsed]] = {}
        for module in modules:
            for each in self._eligible(module):
                for name in self.binds[each] | self._fills(each.node):
                    self._makers.setdefault(name, set()).add(each)
        self.needed = self._close(exercises)

    @property
    def has_star_import(self) -> bool:
        return "*" in self._makers

    def has_stub(self, exercise: str) -> bool:
        return exercise in self._definitions and is_stub(self._definitions[exercise].node)

    def names_used_by(self, functions: Collection[str]) -> set[str]:
        """Every global name that some functions may reach, through any number of others."""
        return {name for each in self._close(functions) for name in _global_names(each.code)}

    @cached_property
    def functions(self) -> frozenset[str]:
        """The names that must stay callable."""
        if all(isinstance(each.node, _DEFINITIONS + _IMPORTS + (ast.Expr,)) for each in self.binds):
            return self.exercises
        called = (_called_names(each.node) for each in self._definitions.values())
        return self.exercises.union(*called)

    def _eligible(self, module: Sequence[Parsed]) -> list[Parsed]:
        """Stubs, prose and main guards define only what nothing better does."""
        usable = [each for each in module if not self._overwrites_a_function(each)]

        def rank(each: Parsed) -> int:
            return 3 if is_stub(each.node) else 2 if each.in_prose else int(each.in_main_guard)

        best: dict[str, int] = {}
        for each in usable:
            for name in self.binds[each]:
                best[name] = min(rank(each), best.get(name, 3))
        return [each for each in usable if all(rank(each) == best[n] for n in self.binds[each])]

    def _overwrites_a_function(self, each: Parsed) -> bool:
        """True of `margins = margins(X, y, w)`, not of `threshold = np.vectorize(threshold)`."""
        if not isinstance(each.node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            return False
        names = self.binds[each] & self.functions
        value = each.node.value
        if not names or isinstance(value, ast.Lambda | ast.Name | ast.Attribute | ast.IfExp):
            return False
        if isinstance(value, ast.Call):
            return _root(value.func) in names | self.exercises
        return not isinstance(value, ast.Tuple | ast.Subscript)

    def _close(self, names: Collection[str]) -> set[Parsed]:
        """Start from some names, and add whatever makes or fills a name that is needed."""
        needed: set[Parsed] = set()
        wanted, seen = ["*", *names], set()
        while wanted:
            if (name := wanted.pop()) not in seen:
                seen.add(name)
                for each in self._makers.get(name, set()) - needed:
                    needed.add(each)
                    wanted.extend(_global_names(each.code))
        return needed

    def _fills(self, statement: ast.stmt) -> set[str]:
        """The names whose values a statement may change without assigning to them."""
        if isinstance(statement, _DEFINITIONS + _IMPORTS):
            return set()
        names = set()
        for node in ast.walk(statement):
            if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
                names.add(_root(node))
            elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
                callee = _root(call.func)
                if isinstance(call.func, ast.Attribute) and callee not in self._imported:
                    names.add(callee)
                elif callee in self._definitions and callee not in self.exercises:
                    names.update(_changed_by(self._definitions[callee].node), map(_root, call.args))
                elif isinstance(call.func, ast.Attribute) and call.args and callee == "np":
                    names.add(_root(call.args[0]))  # np.fill_diagonal(MASK, 0)
        return names - self._imported


def _changed_by(definition: ast.stmt) -> set[str]:
    """The globals that a set-up function assigns, or whose items or methods it uses."""
    names, local = set(), set()
    for node in ast.walk(definition):
        if isinstance(node, ast.Global):
            names.update(node.names)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            local.add(node.id)
    for node in ast.walk(definition):
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            names.update({_root(node)} - local)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            names.update({_root(node.func)} - local)
    return names
