"""Edits of expressions, beyond those that the audit makes."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.diagnosis import edits
from autograder.diagnosis.repair.drafts import Edit
from autograder.diagnosis.repair.pieces import WRAPPERS, fill
from autograder.diagnosis.repair.survey import Site, Survey
from autograder.diagnosis.trees import but, callee, rebuilt

_ORDERS = [ast.Lt(), ast.LtE(), ast.Gt(), ast.GtE(), ast.Eq(), ast.NotEq()]
_ARITHMETIC = [ast.Add(), ast.Sub(), ast.Mult(), ast.Div(), ast.FloorDiv(), ast.MatMult()]
_ARITHMETIC += [ast.Pow()]
_FAMILIES = [
    "append extend remove pop index count add",
    "sort reverse",
    "sorted reversed list tuple set len sum max min",
    "sum mean std var norm",
    "dot multiply outer",
    "log log2 log10 exp sqrt square abs sign",
    "floor ceil round int float",
    "hstack vstack column_stack concatenate array",
    "zeros ones eye",
    "inv pinv",
    "split array_split",
]
_CALL = fill("f(reverse=True, axis=0, axis=1, keepdims=True, replace=False, dtype=float)")


def small_edits(survey: Survey) -> Iterator[Edit]:
    """A slip that is made in several places is also mended in all of them at once."""
    for site, twins in _with_twins(survey):
        shared = map(ast.fix_missing_locations, edits.edits_of(site.node, site.parent))
        for new in (*shared, *_altered(site, survey), *_replaced(site, survey)):
            yield from _at(site, twins, new)
    alike = defaultdict[str, dict[ast.AST, ast.AST]](dict)
    for site in survey.sites:  # to move a tie from one branch to another takes a change in each
        if isinstance(node := site.node, ast.Compare):
            sides = str(sorted(map(ast.dump, [node.left, *node.comparators])))
            alike[sides][node] = next(edits.edits_of(node, node), node)
    yield from (Edit(changes) for changes in alike.values() if len(changes) > 1)


def wrappings(survey: Survey, keywords: Sequence[ast.keyword], at_crashes: bool) -> Iterator[Edit]:
    """`keywords` are those that the right versions pass."""
    for site, twins in _with_twins(survey):
        node = site.node
        if (node.lineno in survey.crashes) != at_crashes:
            continue
        for keyword in (*_CALL.keywords, *keywords) if isinstance(node, ast.Call) else ():
            kept = [each for each in node.keywords if each.arg != keyword.arg]
            yield Edit({node: but(node, keywords=[*kept, keyword])})
        is_void = isinstance(site.parent, ast.Expr) or isinstance(node, ast.Constant | ast.Slice)
        for wrapper in () if is_void else WRAPPERS:
            if site.kinds & wrapper.around or (not site.kinds and site.role == "answer"):
                for new in wrapper.filled(site, survey):
                    yield from _at(site, twins, new)
            if isinstance(node, ast.Compare) and not wrapper.variables:
                sides = [node.left, *node.comparators]
                if all(survey.kinds.get(side, set()) & wrapper.around for side in sides):
                    yield Edit({side: fill(wrapper.text, side) for side in sides})


def _with_twins(survey: Survey) -> Iterator[tuple[Site, list[ast.AST]]]:
    """The first of equal expressions comes with all of them."""
    alike = defaultdict[object, list[ast.AST]](list)
    sites = [each for each in survey.sites if not each.block]
    texts = {site: (site.scope, ast.dump(site.node)) for site in sites}
    for site in sites:
        alike[texts[site]].append(site.node)
    for site in survey.expressions:
        yield site, alike.pop(texts[site], [])


def _at(site: Site, twins: list[ast.AST], new: ast.AST) -> Iterator[Edit]:
    if _is_pointless(site, new):
        return
    yield Edit({site.node: new})
    if len(twins) > 1 and not isinstance(site.node, ast.Constant):
        yield Edit(dict.fromkeys(twins, new))


def _is_pointless(site: Site, new: Any) -> bool:
    """As `x <= x` and `x * 1` are. They only switch code off, which other edits do in the open."""
    if isinstance(site.parent, ast.Expr):
        return not isinstance(new, ast.Call)
    parent = new if isinstance(new, ast.BinOp) else site.parent
    operands = [new if e is site.node else e for e in ast.iter_child_nodes(parent)]
    if isinstance(parent, ast.Compare) and isinstance(new, ast.Call) and callee(new) == "sorted":
        return True
    if isinstance(parent, ast.Compare) and isinstance(new, ast.Name):
        return sum(getattr(each, "id", "") == new.id for each in operands) > 1
    if not isinstance(parent, ast.BinOp | ast.AugAssign):
        return False
    neutral = (0,) if isinstance(parent.op, ast.Add | ast.Sub) else (0, 1)
    if operands[0] is new and getattr(new, "value", None) == 0:
        return True
    is_changed = parent is new or operands[-1] is new
    return is_changed and isinstance(operands[-1], ast.Constant) and operands[-1].value in neutral


def _altered(site: Site, survey: Survey) -> edits.Edits:
    node = site.node
    if "int" in site.kinds and type(site.parent) is not ast.Expr and type(node) is not ast.Constant:
        yield from (fill(text, node) for text in ("_ + 1", "_ - 1"))
    if site.role == "test" and not isinstance(node, ast.Compare | ast.UnaryOp):
        yield fill("not _", node)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult | ast.FloorDiv | ast.Mod):
        yield from (node.left, node.right)
    match node:
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.Compare(left, [_], [ast.List([]) | ast.Tuple([]) | ast.Constant(None | "")]):
            yield from (fill(t, left) for t in ("not _", "_"))
        case ast.Compare(_, [ast.In() | ast.NotIn()]):
            pass
        case ast.Compare(_, [old]):
            for order in (each for each in _ORDERS if type(each) is not type(old)):
                yield but(node, ops=[order])
        case ast.BinOp() if not site.kinds & {"list", "tuple", "str"}:
            others = (new for new in _ARITHMETIC if type(new) is not type(node.op))
            yield from (but(node, op=new) for new in others)
        case ast.BinOp(left, _, right):
            yield but(node, left=right, right=left)
        case ast.BoolOp(_, values):
            for value in values:
                rest = [each for each in values if each is not value]
                yield but(node, values=rest) if rest[1:] else rest[0]
        case ast.Call(function, args, keywords):
            for family in (names for names in map(str.split, _FAMILIES) if callee(node) in names):
                yield from (edits.calling(node, name) for name in family if name != callee(node))
            for part in (*args, *keywords):
                yield rebuilt(node, {part: []})
            deeper = (each for part in args for each in ast.walk(part) if type(each) is ast.Name)
            inner = dict.fromkeys([*args, *deeper, getattr(function, "value", None)])
            yield from (each for each in inner if each in survey.kinds)
        case ast.Subscript(value):
            yield value
        case ast.List(items) | ast.Tuple(items) if not isinstance(site.parent, ast.Subscript):
            other = fill("()" if isinstance(node, ast.List) else "[]")
            yield but(other, elts=items)
            yield from items
        case ast.Slice(lower, upper):
            if (lower and upper) or isinstance(site.parent, ast.Tuple):
                yield from (but(node, **{end: None}) for end in ("lower", "upper"))
            yield but(node, lower=upper, upper=lower)


def _replaced(site: Site, survey: Survey) -> edits.Edits:
    """By a variable or a plain value."""
    node = site.node
    is_free = node.lineno in survey.crashes or site.role in ("answer", "iter")
    is_stored = isinstance(site.parent, ast.Assign | ast.Call)
    if isinstance(node, ast.Name | ast.Constant | ast.Attribute | ast.Subscript) or is_free:
        kinds = frozenset() if is_free or (is_stored and type(node) is ast.Name) else site.kinds
        yield from survey.variables(site, kinds)
    if node.lineno in survey.crashes and isinstance(site.parent, ast.AugAssign):
        yield from (fill("[_]", each) for each in survey.variables(site))
    if "int" in site.kinds and (is_free or isinstance(site.parent, ast.Assign)):
        sized = survey.variables(site, frozenset({"list", "tuple", "vector", "matrix"}))
        yield from (fill("len(_)", each) for each in sized)
    if site.role == "answer":
        values = survey.plain_answers
    elif isinstance(node, ast.Constant):
        values = ["True", "False"] if type(node.value) is bool else ["0", "1", "2", "-1"]
        values += ["1e-12"] * (type(node.value) is float)  # a guard or a tolerance
    else:
        values = ["[]", "0"] if isinstance(site.parent, ast.Assign) else []
    yield from map(fill, values)
