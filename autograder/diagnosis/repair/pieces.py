"""Short pieces of code with holes: some that any code may lack, and some of the right versions.

In a piece, `_` stands for the expression that it goes around, and `_a`, `_b` or `_c` for variables.
"""

import ast
import builtins
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import product
from typing import Any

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
    def __init__(self, node: ast.AST, holes: dict[str, Kinds], **facts: Any) -> None:
        self.node, self.holes = node, holes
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


def piece(text: str, **holes: str) -> Piece:
    """Each hole has the names of its kinds, or is empty if any will do."""
    node: Any = ast.parse(text).body[0]
    kinds = {hole: " ".join(_KINDS.get(n, n) for n in holes[hole].split()) for hole in holes}
    is_expression = isinstance(node, ast.Expr) and "_" in holes
    found = {hole: frozenset(names.split()) for hole, names in kinds.items()}
    return Piece(node.value if is_expression else node, found)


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
        if "_" in names_in(site.node):  # it would be taken for a hole
            continue
        if site.block:
            if not isinstance(site.node, ast.FunctionDef | ast.ClassDef | ast.For | ast.While):
                yield from _abstracted(site, survey, None)
            continue
        if not isinstance(site.node, ast.Name):
            yield from _abstracted(site, survey, None)
        for part in ast.iter_child_nodes(site.node):
            if part in survey.kinds and not isinstance(part, ast.Constant | ast.Slice):
                yield from _abstracted(site, survey, part)


def _abstracted(site: Site, survey: Survey, inner: ast.AST | None) -> Iterator[Piece]:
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
        yield Piece(rebuilt(node, changes), holes, kinds=site.kinds, role=role_of(site))


def _own_names(node: ast.AST) -> set[str]:
    """Those of its lambdas and comprehensions."""
    parts = list(ast.walk(node))
    targets = (names_in(each.target) for each in parts if isinstance(each, ast.comprehension))
    return {each.arg for each in parts if isinstance(each, ast.arg)}.union(*targets)


WRAPPERS = [
    *(piece(f"_[{part}]", _="items array") for part in (0, 1, -1, "1:", ":-1", "::-1")),
    *(piece(text, _="numeric") for text in ("_ * 2", "_ / 2", "_ ** 2", "-_", "abs(_)")),
    *(piece(f"_ {sign} len(_a)", _="float array", _a="sized") for sign in "*/"),
    *(piece(f"_ {sign} _a", _="float array", _a="number") for sign in "*/"),
    *(piece(text, _="array") for text in ("np.sum(_)", "np.mean(_)", "np.ravel(_)", "_.copy()")),
    *(piece(text, _="number tuple str") for text in ("[_]", "(_,)")),
    piece("_.T", _="matrix"),
    piece("_[:_a]", _="items array", _a="int"),
    piece("_a[_]", _="int", _a="items array"),
    piece("reversed(_)", _="range"),
    piece("range(_)", _="int"),
    piece("range(len(_))", _="items array"),
    piece("len(_)", _="sized"),
    piece("sorted(_)", _="list tuple set"),
    piece("list(_)", _="list tuple set dict OrderedDict range map filter zip dict_keys"),
    piece("tuple(_)", _="list"),
    piece("int(_)", _="float"),
    piece("np.array(_, dtype=float)", _="list vector float"),
    piece("_()", _="function"),
]

STATEMENTS = [
    *map(piece, ("return True", "return False", "break", "continue")),
    *(piece(text, _a="int") for text in ("_a += 1", "_a -= 1", "_a = 0")),
    *(piece(text, _a="list") for text in ("_a = []", "_a.reverse()", "_a.sort()")),
    *(piece(text, _a="list", _b="") for text in ("_a.append(_b)", "_a.remove(_b)")),
    piece("_a = _b", _a="", _b=""),
    piece("return _a", _a=""),
    piece("return len(_a)", _a="sized"),
]
