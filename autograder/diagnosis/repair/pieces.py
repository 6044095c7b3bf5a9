"""Short pieces of code with holes: some that any code may lack, and some of the right versions.

In a piece, `_` stands for the expression that it goes around, and `_a`, `_b` or `_c` for variables.
"""

import ast
import builtins
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import product
from typing import Any

from autograder.diagnosis import edits
from autograder.diagnosis.repair.survey import Kinds, Site, Survey
from autograder.diagnosis.trees import but, labels_of, names_in, rebuilt

LARGEST_PIECE = 10
"""In nodes. Anything larger would be the solution, and no longer the student's work."""

_HOLES = ("_a", "_b", "_c")
_KINDS = {
    "number": "int float",
    "array": "vector matrix Tensor",
    "numeric": "int float vector matrix Tensor",
    "items": "list tuple str",
    "sized": "list tuple str dict set vector matrix",
}

Builder = Callable[[dict[str, Any]], Any]


class Piece:
    def __init__(self, node: ast.AST, slip: str, holes: dict[str, Kinds], **facts: Any) -> None:
        self.node, self.slip, self.holes = node, slip, holes
        self.kinds: Kinds = facts.get("kinds", frozenset())
        self.role: str = facts.get("role", "")
        self.globals = names_in(node) - {*holes, *vars(builtins), *_own_names(node)}
        self.build = _builder(node, holes) or (lambda _: node)

    def filled(self, site: Site, survey: Survey) -> Iterator[Any]:
        """In every way that the site's variables allow."""
        names = [name for name in self.holes if name != "_"]
        if self.globals <= survey.globals:
            for chosen in product(*(survey.variables(site, self.holes[name]) for name in names)):
                if len(set(chosen)) == len(chosen):
                    yield self.build({"_": site.node, **dict(zip(names, chosen, strict=True))})


def piece(text: str, slip: str, **holes: str) -> Piece:
    """Each hole has the names of its kinds, or is empty if any will do."""
    node: Any = ast.parse(text).body[0]
    kinds = {hole: " ".join(_KINDS.get(n, n) for n in holes[hole].split()) for hole in holes}
    is_expression = isinstance(node, ast.Expr) and "_" in holes
    found = {hole: frozenset(names.split()) for hole, names in kinds.items()}
    return Piece(node.value if is_expression else node, slip, found)


@lru_cache(maxsize=2000)
def _template(text: str) -> Builder:
    node: Any = ast.parse(text).body[0]
    node = node.value if isinstance(node, ast.Expr) else node
    return _builder(node, {"_", *_HOLES}) or (lambda _: node)


def fill(text: str, *parts: ast.AST) -> Any:
    """The expression or statement with these in place of `_`, `_a` and `_b`."""
    return _template(text)(dict(zip(("_", *_HOLES), parts, strict=False)))


def _builder(node: Any, holes: Any) -> Builder | None:
    """None where there is no hole, so that such parts are shared."""
    if isinstance(node, ast.Name) and node.id in holes:
        if isinstance(node.ctx, ast.Load):
            return lambda parts: parts.get(node.id, node)
        return lambda parts: but(parts.get(node.id, node), ctx=node.ctx)
    if isinstance(node, list):
        inner = [(each, _builder(each, holes)) for each in node]
        if any(build for _, build in inner):
            return lambda parts: [build(parts) if build else each for each, build in inner]
    elif isinstance(node, ast.AST):
        fields = {name: b for name, value in ast.iter_fields(node) if (b := _builder(value, holes))}
        if fields:
            return lambda parts: but(node, **{name: fields[name](parts) for name in fields})
    return None


def role_of(site: Site) -> str:
    """Where an expression stands, if that says what it is for."""
    if isinstance(site.parent, ast.BoolOp):
        return "test"
    if isinstance(site.parent, ast.Return):
        return "answer"
    return next((r for r in ("test", "iter") if site.node is getattr(site.parent, r, None)), "")


def pieces_of(survey: Survey, functions: Collection[ast.AST]) -> Iterator[Piece]:
    """Of some functions of a right version."""
    for site in (each for each in survey.sites if each.scope in functions):
        if site.block:
            if not isinstance(site.node, ast.FunctionDef | ast.ClassDef | ast.For | ast.While):
                yield from _abstracted(site, survey, None, "a missing statement")
            continue
        if not isinstance(site.node, ast.Name):
            yield from _abstracted(site, survey, None, _SLIPS[role_of(site)])
        for part in ast.iter_child_nodes(site.node):
            if part in survey.kinds and not isinstance(part, ast.Constant | ast.Slice):
                yield from _abstracted(site, survey, part, _slip_around(site.node))


_SLIPS = {
    "": "a wrong expression",
    "test": "a wrong condition",
    "iter": edits.BOUNDS,
    "answer": "a wrong value to return",
}


def _slip_around(node: ast.AST) -> str:
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            return "a missing term"
        case ast.BinOp():
            return "a missing factor"
        case ast.Subscript():
            return "a missing index"
    return "a missing step"


def _abstracted(site: Site, survey: Survey, inner: ast.AST | None, slip: str) -> Iterator[Piece]:
    def hole(name: str, like: ast.AST) -> ast.AST:
        return ast.copy_location(ast.Name(name, getattr(like, "ctx", ast.Load())), like)

    node = rebuilt(site.node, {inner: hole("_", inner)} if inner else {})
    variables = {ast.unparse(each) for each in survey.variables(site)} - _own_names(node) - {"self"}
    uses: list[ast.AST] = [n for n in ast.walk(node) if isinstance(n, ast.Name | ast.Attribute)]
    used = dict.fromkeys(text for text in map(ast.unparse, uses) if text in variables)
    if len(used) <= len(_HOLES) and len(labels_of(node)) <= LARGEST_PIECE:
        names = dict(zip(used, _HOLES, strict=False))
        changes = {n: hole(names[text], n) for n in uses if (text := ast.unparse(n)) in names}
        holes = {names[text]: survey.kinds_of(site, text) for text in used}
        holes |= {"_": survey.kinds[inner]} if inner else {}
        yield Piece(rebuilt(node, changes), slip, holes, kinds=site.kinds, role=role_of(site))


def _own_names(node: ast.AST) -> set[str]:
    """Those of its lambdas and comprehensions."""
    parts = list(ast.walk(node))
    targets = (names_in(each.target) for each in parts if isinstance(each, ast.comprehension))
    return {each.arg for each in parts if isinstance(each, ast.arg)}.union(*targets)


_CONVERSION = "a value of the wrong type"

WRAPPERS = [
    *(piece(f"_[{index}]", "a missing index", _="items array") for index in (0, 1, -1)),
    *(piece(f"_[{part}]", edits.BOUNDS, _="items array") for part in ("1:", ":-1")),
    *(piece(f"_ {step}", edits.CONSTANT, _="numeric") for step in ("* 2", "/ 2", "** 2")),
    *(piece(f"_ {sign} len(_a)", "a missing factor", _="float array", _a="sized") for sign in "*/"),
    *(piece(f"_ {op} _a", "a missing factor", _="float array", _a="number") for op in "*/"),
    *(piece(f"np.{name}(_)", "a missing step", _="array") for name in ("sum", "mean", "ravel")),
    piece("-_", edits.SIGN, _="numeric"),
    piece("abs(_)", "a missing absolute value", _="numeric"),
    piece("_.T", "a missing transpose", _="matrix"),
    piece("_[::-1]", "an order that is reversed", _="list tuple vector"),
    piece("_[:_a]", edits.BOUNDS, _="items array", _a="int"),
    piece("_a[_]", "a position in place of its item", _="int", _a="items array"),
    piece("reversed(_)", "a loop that runs the wrong way", _="range"),
    piece("range(_)", edits.BOUNDS, _="int"),
    piece("range(len(_))", "items in place of their positions", _="items array"),
    piece("len(_)", "a missing `len`", _="sized"),
    piece("sorted(_)", "a missing sort", _="list tuple set"),
    piece("list(_)", _CONVERSION, _="tuple set dict OrderedDict range map filter zip dict_keys"),
    piece("list(_)", "a missing copy", _="list"),
    piece("tuple(_)", _CONVERSION, _="list"),
    piece("[_]", "an item in place of a list", _="number tuple str"),
    piece("(_,)", "an item in place of a tuple", _="number tuple str"),
    piece("int(_)", _CONVERSION, _="float"),
    piece("np.array(_, dtype=float)", _CONVERSION, _="list vector float"),
    piece("_.copy()", "a missing copy", _="array"),
    piece("_()", "a function that isn't called", _="function"),
]

_RETURN = "a missing `return`"

STATEMENTS = [
    *(piece(f"return {value}", _RETURN) for value in ("True", "False")),
    *(piece(jump, f"a missing `{jump}`") for jump in ("break", "continue")),
    *(piece(f"_a {op}= 1", "a count that isn't updated", _a="int") for op in "+-"),
    *(
        piece(f"_a = {start}", "a missing start", _a=k)
        for start, k in (("0", "number"), ("[]", "list"))
    ),
    *(
        piece(f"_a.{name}(_b)", "a missing statement", _a="list", _b="")
        for name in ("append", "remove")
    ),
    *(piece(f"_a.{name}()", "a missing statement", _a="list") for name in ("reverse", "sort")),
    piece("_a = _b", "a missing assignment", _a="", _b=""),
    piece("return _a", _RETURN, _a=""),
    piece("return len(_a)", _RETURN, _a="sized"),
]
