"""What a draft did on the probes: where it went, which kinds of value it met, and how it failed."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.diagnosis.trees import blocks_of, but, descendants, is_remark

Kinds = frozenset[str]
"""As `trials.kind_of` names them. None are known of code that wasn't reached."""

_PLAIN = {"int": ["0"], "float": ["0"], "bool": ["True", "False"], "list": ["[]"], "tuple": ["()"]}
_PLAIN |= {"str": ["''"], "dict": ["{}"], "NoneType": ["None"]}

_ROLES = {ast.BoolOp: "test", ast.Return: "answer"}

Variable = tuple[ast.expr, Kinds]


@dataclass(eq=False)
class Site:
    """A statement, or an expression that is read."""

    node: Any
    parent: Any
    statement: Any
    scope: ast.AST
    """The outermost function around it, or else the module."""
    block: list[Any] = field(default_factory=list)
    in_loop: bool = False
    kinds: Kinds = frozenset()

    @property
    def role(self) -> str:
        """Where an expression stands, if that says what it is for."""
        fields = (e for e in ("test", "iter") if self.node is getattr(self.parent, e, None))
        return _ROLES.get(type(self.parent)) or next(fields, "")


class Survey:
    def __init__(self, tree: ast.Module, spared: Collection[str] = ()) -> None:
        """`spared` are methods that other exercises answer for."""
        self.tree, self._spared = tree, spared
        self.score = 0.0
        self.sites = list(_sites(tree, tree, in_loop=False))
        self.statements: list[Site] = []
        self.expressions: list[Site] = []
        """These two hold only what failing probes reach, since no other code is to blame."""
        self.errors: list[str] = []
        """One for each failing probe; "None" for that answer, and empty for any other."""
        self.crashes: set[int] = set()
        self.globals: set[str] = set()
        self.plain_answers: list[str] = []
        """Literals of the kinds that the exercise returns."""
        self.kinds: dict[ast.AST, Kinds] = {}
        self._variables = defaultdict[ast.AST, dict[str, Variable]](dict)

    def record(self, seen: dict[str, Any]) -> None:
        """Take in what `Trials.survey` saw."""
        for number, kinds in seen["kinds"].items():
            self.sites[number].kinds = self.kinds[self.sites[number].node] = frozenset(kinds)
        numbers = range(len(self.sites)) if seen["reached"] is None else seen["reached"]
        reached = {self.sites[number].node for number in numbers}
        for site in self.sites:
            if site.statement in reached and getattr(site.scope, "name", 0) not in self._spared:
                (self.statements if site.block else self.expressions).append(site)
            self._note_variables(site)
        self.plain_answers = [text for kind in seen["answers"] for text in _PLAIN.get(kind, ())]
        self.errors = [str(text) for text, _ in seen["errors"]]
        self.crashes = {line for text, line in seen["errors"] if line and "Endless" not in text}
        self.globals, self.score = set(seen["names"]), float(seen["score"])

    def variables(self, site: Site, kinds: Kinds = frozenset()) -> list[ast.expr]:
        """Those of its function, and attributes of `self`, that may hold such values."""
        known = self._variables[site.scope] | self._variables[site.statement]
        if site.scope is not self.tree and "self" in known:
            known |= self._variables[_SELF]
        return [node for node, held in known.values() if held & kinds or not (held and kinds)]

    @cached_property
    def unread_variables(self) -> set[str]:
        known = {name for variables in self._variables.values() for name in variables}
        read = {getattr(site.node, "id", "") for site in self.sites}
        return {name for name in known - read if name.isidentifier()} - {"_", "self"}

    def kinds_of(self, site: Site, name: str) -> Kinds:
        known = self._variables[_SELF] | self._variables[site.scope]
        return (known | self._variables[site.statement]).get(name, (None, frozenset()))[1]

    def _note_variables(self, site: Site) -> None:
        node, found = site.node, list[tuple[ast.AST, Any, Kinds]]()
        if isinstance(node, ast.FunctionDef):
            owner = node if site.scope is self.tree else site.scope
            found += [(owner, ast.Name(each.arg), frozenset()) for each in node.args.args]
        elif isinstance(node, ast.Lambda):
            found += [(site.statement, ast.Name(each.arg), frozenset()) for each in node.args.args]
        elif site.block or hasattr(node, "generators"):
            owner = site.scope if site.block else site.statement
            for part in getattr(node, "generators", [node]):
                for target in getattr(part, "targets", [getattr(part, "target", ast.Pass())]):
                    names = getattr(target, "elts", [target])
                    found += [(owner, name, frozenset()) for name in names]
        elif isinstance(node, ast.Name):
            owners = (self._variables[each] for each in (site.statement, site.scope))
            if known := next((each for each in owners if node.id in each), None):
                known[node.id] = known[node.id][0], known[node.id][1] | site.kinds
        if not site.block and site.node is getattr(site.statement, "value", None):
            found += [(site.scope, t, site.kinds) for t in getattr(site.statement, "targets", [])]
        for owner, target, kinds in found:
            is_own = isinstance(target, ast.Attribute) and ast.unparse(target.value) == "self"
            if is_own or isinstance(target, ast.Name):
                known, text = self._variables[_SELF if is_own else owner], ast.unparse(target)
                read = ast.fix_missing_locations(but(target, ctx=ast.Load()))
                known[text] = read, kinds | known.get(text, (read, kinds))[1]


_SELF = ast.Pass()


def _sites(owner: ast.AST, scope: ast.AST, *, in_loop: bool) -> Iterator[Site]:
    for name, block in blocks_of(owner):
        is_inside = in_loop or (name == "body" and isinstance(owner, ast.For | ast.While))
        for node in block:
            if isinstance(node, ast.stmt) and not is_remark(node):
                yield Site(node, owner, node, scope, block, is_inside)
                head = but(node, **{field: [] for field, _ in blocks_of(node)})
                for parent, part in () if isinstance(node, ast.Raise) else descendants(head):
                    if _is_read(part, parent):
                        yield Site(part, node if parent is head else parent, node, scope)
            is_function = isinstance(node, ast.FunctionDef)
            inner = node if is_function and isinstance(scope, ast.Module) else scope
            yield from _sites(node, inner, in_loop=is_inside and not is_function)


def _is_read(node: ast.AST, parent: ast.AST) -> bool:
    is_callee = node is getattr(parent, "func", None)
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return isinstance(node, ast.expr) and is_read and not (is_callee or type(node) is ast.Starred)
