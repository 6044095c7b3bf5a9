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
from autograder.loading.makers import Place
from autograder.loading.meanings import SCOPES, Meanings, Scope, locals_of
from autograder.loading.names import DEFINITIONS, IMPORTS, bound_names
from autograder.loading.selection import Selection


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

    def __init__(
        self, target: Target, selection: Selection, spared: Collection[str], place: Place | None
    ) -> None:
        """`spared` are the exercises whose code is not this one's to answer for."""
        self._target, self._selection, self._spared = target, selection, spared
        self._makers = selection.for_values if target.is_variable else selection.for_functions
        self._place = place or (selection.places[target.name] if target.is_variable else None)
        self._meanings = Meanings(self._makers, self._place).of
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
        functions: dict[ast.FunctionDef, str] = {}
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
        if isinstance(node, SCOPES):
            scope, runs = scope | locals_of(node), runs or isinstance(node, FUNCTIONS)
        if isinstance(node, ast.Name | ast.Attribute | ast.Call):
            names = self._meanings(node, scope)
            if isinstance(node, ast.Attribute) and not self._meanings(node.value, scope):
                names.add(f".{node.attr}")
            yield from ((w, line) for w in forbid for name in names if is_same(name, w))
        match node:
            case ast.Name(name, ast.Load()) if name not in scope:
                self._reach(name)
            case ast.Attribute(value, name):
                owners = self._meanings(value, scope)
                if any(map(self._is_own_module, owners)):
                    self._reach(name)
                if not any(imported_object(owner) is not None for owner in owners):  # `np.mean`
                    self._attributes.add(name)
            case ast.ImportFrom(str(module), aliases) if self._is_own_module(module):
                for alias in aliases:
                    self._reach(alias.name)
        for child in live_children(node):
            yield from self._uses(child, scope, line, runs=runs)

    def _is_own_module(self, name: str) -> bool:
        return any(
            source.path.stem == name.rpartition(".")[2] for source in self._selection.sources
        )
