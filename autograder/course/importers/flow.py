"""A notebook's statements in order, and which of them each name depends on."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from autograder.course.definitions import Definition, bound_names, set_names, used_names
from autograder.course.importers.original import Code, Test
from autograder.course.importers.seeds import RESEED

IMPORTS = ast.Import | ast.ImportFrom

_CHANCE = "<the state of the random generators>"
_MAY_DRAW = re.compile(r"random|sample|shuffle|\bmake_|(seed|\.rvs|_split|\.fit\w*)\(")
_GENERATOR = re.compile(r"\b(default_rng|RandomState|Random|Generator)\(")
_LOOKS = re.compile(
    r"\.(plot\w*|\w+plot|show|hist|scatter|barh?|head|tail|sample|describe|info|summary|"
    r"value_counts|unique|groupby|predict\w*|score|sum|mean|min|max|corr|isna|isnull)\b"
)
"""Methods whose call, as a statement, only shows something."""
_DRAWS = re.compile(r"\b(plt|sns|ax\w*)\.|\.plot\b")


@dataclass(frozen=True, eq=False)
class Statement:
    owner: Code | Test
    node: ast.stmt
    text: str
    """With the comments above it, and with markers around any solutions inside it."""
    is_secret: bool = False
    """All of it is solution."""
    has_secret: bool = False

    @cached_property
    def binds(self) -> set[str]:
        return bound_names(self.node) | imported_names(self.node)

    @cached_property
    def uses(self) -> set[str]:
        return free_names([self.node])

    @cached_property
    def code(self) -> str:
        """Without comments."""
        return ast.unparse(self.node)


class Flow:
    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self.imported = set[str]().union(*(imported_names(each.node) for each in statements))
        self._functions = {
            s.node.name: s.node for s in statements if isinstance(s.node, Definition)
        }
        self._generators = {
            name
            for each in statements
            if isinstance(each.node, ast.Assign) and _GENERATOR.search(each.code)
            for name in each.binds
        }
        self.changes = {each: self._changed_by(each) for each in statements}
        seedings = {each.code for each in statements if "seed(" in each.code}
        self.drawing = {
            each
            for each in statements
            if seedings and not isinstance(each.node, Definition | IMPORTS) and "(" in each.code
            if RESEED in seedings or _MAY_DRAW.search(self._with_functions(each))
        }
        """Those that may use seeded global generators. A run tells which of them do."""

    def binder(self, name: str, end: int) -> Statement | None:
        """The last of the first `end` statements that binds a name."""
        return next((each for each in reversed(self.statements[:end]) if name in each.binds), None)

    def needed(self, wanted: Collection[tuple[str, int]]) -> set[Statement]:
        """For some names to have their values, each after so many statements."""
        needed, seen, waiting = set(), set(wanted), list(wanted)
        while waiting:
            name, end = waiting.pop()
            for index in reversed(range(end)):
                each = self.statements[index]
                if not self._touches(each, name):
                    continue
                needed.add(each)
                # A function reads its globals when it is called.
                is_late = any(isinstance(n, Definition | ast.Lambda) for n in ast.walk(each.node))
                new = {
                    (used, at) for used in each.uses for at in (index, end if is_late else index)
                }
                new |= {(_calls_in(cell), index) for cell in getattr(each.owner, "follows", ())}
                if each in self.drawing and each.code != RESEED:
                    new.add((_CHANCE, index))
                waiting += new - seen
                seen |= new
                is_plain = isinstance(each.node, ast.Assign | Definition | IMPORTS)
                if (is_plain and name in each.binds) or each.code == RESEED:
                    break
        return needed

    def _touches(self, statement: Statement, name: str) -> bool:
        if name == _CHANCE:
            return statement in self.drawing
        if name == _calls_in(statement.owner.cell):
            return isinstance(statement.owner, Code) and "(" in statement.code
        return name in self.changes[statement] or "*" in statement.binds

    def _with_functions(self, statement: Statement) -> str:
        """Its code, and that of the notebook's functions that it may reach."""
        texts, waiting = [statement.code], dict(self._functions)
        for text in texts:
            texts += [ast.unparse(waiting.pop(name)) for name in used_names(text) & waiting.keys()]
        return "\n".join(texts)

    def _changed_by(self, statement: Statement) -> set[str]:
        node, names = statement.node, set[str]()
        code = "" if isinstance(node, Definition) else ast.unparse(node)
        only_looks = isinstance(node, ast.Expr) and _LOOKS.search(code) and ".fit" not in code
        if not only_looks or "inplace=True" in code:
            names = set_names(node)
        for call in (each for each in ast.walk(node) if code and isinstance(each, ast.Call)):
            callee, given = ast.unparse(call.func), free_names(call.args)
            if function := self._functions.get(callee):
                inside = set[str]().union(*map(set_names, function.body))
                taken = {each.arg for each in ast.walk(function) if isinstance(each, ast.arg)}
                names |= inside & used_names(ast.unparse(function))
                names |= given if inside & taken else set()
            elif re.search(r"shuffle$|fill_diagonal$|^setattr$", callee):
                names |= given
            elif re.search(r"\.(fit\w*|pop)$", callee):
                names |= free_names([call.func])
        if _DRAWS.search(code):  # it adds to the figures that its cell has made
            earlier = self.statements[: self.statements.index(statement)]
            figures = (s for s in earlier if s.owner is statement.owner and _DRAWS.search(s.text))
            names = names.union(*(each.binds for each in figures))
        if code and self._generators:
            names |= self._generators & used_names(self._with_functions(statement))
        return (names - self.imported) | statement.binds


def _calls_in(cell: int) -> str:
    return f"<the effects of cell {cell}>"


def imported_names(node: ast.AST) -> set[str]:
    if isinstance(node, Definition):
        return set()
    imports = (each for each in ast.walk(node) if isinstance(each, IMPORTS))
    return {(a.asname or a.name).partition(".")[0] for each in imports for a in each.names}


def free_names(nodes: Collection[ast.AST]) -> set[str]:
    """The globals that some code reads before it has bound them."""
    free, bound, late = set[str](), set[str](), set[str]()
    for node in (each for top in nodes for each in _in_order(top)):
        match node:
            case ast.Name(name, ast.Store()) | ast.ExceptHandler(name=str(name)):
                bound.add(name)
            case ast.Name(name) | ast.AugAssign(ast.Name(name)) if name not in bound:
                free.add(name)
            case ast.Import() | ast.ImportFrom():
                bound |= imported_names(node)
            case ast.FunctionDef() | ast.ClassDef():
                late |= used_names(ast.unparse(node))
                bound.add(node.name)
            case ast.Lambda():
                late |= used_names(ast.unparse(node))
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                free |= used_names(ast.unparse(node)) - bound
    return free | (late - bound)


def _in_order(node: ast.AST) -> Iterator[ast.AST]:
    """As they are evaluated, without entering other scopes."""
    yield node
    if isinstance(node, Definition | ast.Lambda) or hasattr(node, "generators"):
        return
    first = getattr(node, "value", None) or getattr(node, "iter", None)
    for child in sorted(ast.iter_child_nodes(node), key=lambda child: child is not first):
        yield from _in_order(child)
