"""Find where an exercise uses a call or a kind of loop that its task forbids."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from autograder.loading.bans import (
    FUNCTIONS,
    SYNTAX,
    imported_object,
    in_words,
    is_same,
    live_children,
    recursive,
)
from autograder.loading.brief import Target
from autograder.loading.finder import Definition
from autograder.loading.makers import EVERYTHING
from autograder.loading.names import DEFINITIONS, IMPORTS, bound_names
from autograder.loading.selection import Selection

_COMPREHENSIONS = SYNTAX["comprehension"]

Scope = dict[str, list[ast.AST]]
"""Local names, with the imports and values that they are given."""


@dataclass(frozen=True)
class Use:
    what: str
    """The entry of `forbid`."""
    file: str
    line: int
    label: str

    @property
    def message(self) -> str:
        what = in_words(self.what)
        return f"This exercise must be done without {what}, but {self.label} uses it."


class Search:
    """Through all that an exercise can reach of the student's own code."""

    def __init__(self, target: Target, selection: Selection, spared: Collection[str]) -> None:
        """`spared` are the exercises whose code is not this one's to answer for."""
        self._target, self._selection, self._spared = target, selection, spared
        self._makers = selection.for_values if target.is_variable else selection.for_functions
        self._place = selection.places.get(target.name) if target.is_variable else None
        self._seen: set[ast.AST] = set()
        self._unread: list[tuple[ast.stmt, str]] = []
        self._classes: dict[ast.ClassDef, str] = {}
        self._attributes: set[str] = set()

    def first_use(self, written: Definition) -> Use | None:
        target = self._target
        if target.kind == "function" or target.is_variable:
            for name in target.names:
                self._reach(name)
        elif target.kind == "class":
            self._reach(target.name)
            self._attributes.update(
                n for m in getattr(written.node, "body", ()) for n in bound_names(m)
            )
        else:
            self._reach(target.names[0], only_classes=True)
            self._add(written.node, written.statement.file)
        functions = {}
        while self._unread or self._add_methods():
            node, file = self._unread.pop(0)
            for what, line in self._uses(node, {}, node.lineno, runs=target.is_variable):
                return self._use(what, file, line)
            functions |= {n: file for n in ast.walk(node) if isinstance(n, ast.FunctionDef)}
        if "recursion" in target.forbid and (function := recursive(functions)):
            return self._use("recursion", functions[function], function.lineno)
        return None

    def _use(self, what: str, file: str, line: int) -> Use:
        listings = [source.listing for source in self._selection.sources]
        label = next(each.label(line) for each in listings if each.file == file)
        return Use(what, file, line, f"{label} of `{file}`" if listings[1:] else label)

    def _reach(self, name: str, *, only_classes: bool = False) -> None:
        """Queue the statements that give a global its last value."""
        if name in self._spared:
            return
        for each in reversed(self._makers.of(name, self._place)):
            node = each.node
            if isinstance(node, ast.ClassDef):
                self._classes[node] = each.file
                self._unread += [
                    (ast.Expr(b, lineno=b.lineno), each.file)
                    for b in node.bases
                    if node not in self._seen
                ]
                self._seen.add(node)
            elif isinstance(node, ast.ImportFrom) and node.names[0].asname:
                if node not in self._seen:
                    self._seen.add(node)
                    self._reach(node.names[0].name)
            elif not (only_classes or isinstance(node, IMPORTS)):
                self._add(node, each.file)
            is_afresh = name in each.binds and (
                isinstance(node, ast.FunctionDef) or name not in each.reads
            )
            if is_afresh and isinstance(node, (*DEFINITIONS, ast.Assign)):
                break

    def _add(self, node: ast.stmt, file: str) -> None:
        if node not in self._seen and not self._selection.brief.is_given(node):
            self._seen.add(node)
            self._unread.append((node, file))

    def _add_methods(self) -> bool:
        """Those that the code read so far names, and those that Python calls unasked."""
        for owner, file in self._classes.items():
            is_whole = self._target.kind != "method" or owner.name not in self._target.names
            for member in owner.body:
                for name in bound_names(member):
                    is_implied = is_whole and (name.startswith("__") or name == "forward")
                    is_used = name in self._attributes or is_implied
                    if is_used and f"{owner.name}.{name}" not in self._spared:
                        self._add(member, file)
        return bool(self._unread)

    def _uses(
        self, node: ast.AST, scope: Scope, line: int, *, runs: bool
    ) -> Iterator[tuple[str, int]]:
        """`runs` is false at the top level, where a loop runs only on loading."""
        forbid, line = self._target.forbid, getattr(node, "lineno", line)
        if runs:
            kinds = (word for word in forbid if isinstance(node, SYNTAX.get(word, ())))
            yield from ((word, line) for word in kinds)
        if isinstance(node, FUNCTIONS + _COMPREHENSIONS):
            scope, runs = scope | _locals(node), runs or isinstance(node, FUNCTIONS)
        if isinstance(node, ast.Name | ast.Attribute | ast.Call):
            names = self._meanings(node, scope)
            if isinstance(node, ast.Attribute) and not self._meanings(node.value, scope):
                names.add(f".{node.attr}")
            yield from ((w, line) for w in forbid for name in names if is_same(name, w))
        match node:
            case ast.Name(name, ast.Load()) if name not in scope:
                self._reach(name)
            case ast.Attribute(value, name):
                self._attributes.add(name)
                if any(map(self._is_own_module, self._meanings(value, scope))):
                    self._reach(name)
            case ast.ImportFrom(str(module), aliases) if self._is_own_module(module):
                for alias in aliases:
                    self._reach(alias.name)
        for child in live_children(node):
            yield from self._uses(child, scope, line, runs=runs)

    def _is_own_module(self, name: str) -> bool:
        return any(
            source.path.stem == name.rpartition(".")[2] for source in self._selection.sources
        )

    def _meanings(self, node: ast.AST, scope: Scope, depth: int = 0) -> set[str]:
        """The dotted names in libraries that an expression may stand for."""
        match node:
            case _ if depth > 10:
                return set()
            case ast.Attribute(owner, name) | ast.Call(
                ast.Name("getattr"), [owner, ast.Constant(name), *_]
            ):
                return {f"{each}.{name!s}" for each in self._meanings(owner, scope, depth)}
            case ast.Call(
                ast.Name("__import__" | "import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(module)), *_],
            ):
                return {module, module.partition(".")[0]}
            case ast.Name(name, ast.Load()):
                if name in scope:
                    origins = scope[name]
                elif binders := [
                    e.node for e in self._makers.of(name, self._place) if name in e.binds
                ]:
                    origins, scope = _locals(binders[-1]).get(name, []), {}
                else:
                    return self._undefined(name)
                return {m for each in origins for m in self._meanings(each, scope, depth + 1)}
            case ast.alias(name):
                return {name}
        return set()

    def _undefined(self, name: str) -> set[str]:
        """A star import brings the name, or else it is built in."""
        stars = (getattr(each.node, "module", "") for each in self._makers.of(EVERYTHING))
        modules = [m for star in stars for m in _STANDS_FOR.get(star, [star])]
        found = {
            f"{module}.{name}"
            for module in modules
            if imported_object(f"{module}.{name}") is not None
        }
        return found or {f"builtins.{name}"}


_STANDS_FOR = dict.fromkeys(
    ["pylab", "matplotlib.pylab"], ("numpy", "numpy.linalg", "numpy.random")
)


def _locals(scope: ast.AST) -> Scope:
    """The names that a function, a comprehension or a top-level statement binds."""
    names, declared = Scope(), set()
    unread = (
        [scope]
        if not isinstance(scope, DEFINITIONS[:2] + FUNCTIONS + _COMPREHENSIONS)
        else list(ast.iter_child_nodes(scope))
    )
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
        elif not isinstance(node, (ast.Lambda, *_COMPREHENSIONS)):
            unread += ast.iter_child_nodes(node)
    return {name: origins for name, origins in names.items() if name not in declared}
