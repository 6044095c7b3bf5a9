"""What an expression in a student's code stands for in a library, through imports and aliases."""

import ast

from autograder.loading.bans import FUNCTIONS, SYNTAX, imported_object
from autograder.loading.makers import EVERYTHING, Makers, Place
from autograder.loading.names import DEFINITIONS

SCOPES = FUNCTIONS + SYNTAX["comprehension"]

Scope = dict[str, list[ast.AST]]
"""Local names, with the imports and values that they are given."""

_IN_PYLAB = ("numpy", "numpy.linalg", "numpy.random")
_LONGEST_CHAIN = 10


class Meanings:
    def __init__(self, makers: Makers, place: Place | None) -> None:
        self._makers, self._place = makers, place

    def of(self, node: ast.AST, scope: Scope, depth: int = 0) -> set[str]:
        """Dotted names. There are none for what the student computes."""
        match node:
            case ast.Attribute(owner, name) | ast.Call(
                ast.Name("getattr"), [owner, ast.Constant(name), *_]
            ):
                return {f"{each}.{name!s}" for each in self.of(owner, scope, depth)}
            case ast.Call(
                ast.Name("__import__" | "import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(module)), *_],
            ):
                return {module, module.partition(".")[0]}
            case ast.Name(name, ast.Load()) if depth < _LONGEST_CHAIN:
                if name not in scope:
                    binders = [e for e in self._makers.of(name, self._place) if name in e.binds]
                    if not binders:
                        return self._of_undefined(name)
                    scope = {name: _bound_by([binders[-1].node]).get(name, [])}
                return {m for each in scope[name] for m in self.of(each, scope, depth + 1)}
            case ast.alias(name):
                return {name}
        return set()

    def _of_undefined(self, name: str) -> set[str]:
        """A star import brings the name, or else it is built in."""
        stars = [getattr(each.node, "module", "") for each in self._makers.of(EVERYTHING)]
        modules = stars + [*_IN_PYLAB] * any(star.endswith("pylab") for star in stars)
        names = (f"{module}.{name}" for module in modules)
        return {each for each in names if imported_object(each) is not None} or {f"builtins.{name}"}


def locals_of(scope: ast.AST) -> Scope:
    return _bound_by(list(ast.iter_child_nodes(scope)))


def _bound_by(unread: list[ast.AST]) -> Scope:
    names, declared = Scope(), set()
    while unread:
        match node := unread.pop():
            case ast.Global(globals):
                declared.update(globals)
            case ast.arg(name) | ast.Name(name, ast.Store()):
                names.setdefault(name, [])
            case ast.Assign([ast.Name(name)], value):
                names.setdefault(name, []).append(value)
            case ast.Import(aliases):
                for alias in aliases:
                    module = alias.name if alias.asname else alias.name.partition(".")[0]
                    names.setdefault(alias.asname or module, []).append(ast.alias(module))
            case ast.ImportFrom(package, aliases):
                for alias in aliases:
                    origin = ast.alias(f"{package}.{alias.name}")
                    names.setdefault(alias.asname or alias.name, []).append(origin)
        if isinstance(node, DEFINITIONS):
            names.setdefault(node.name, [])
        elif not isinstance(node, SCOPES):
            unread += ast.iter_child_nodes(node)
    return {name: origins for name, origins in names.items() if name not in declared}
