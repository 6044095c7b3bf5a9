"""Edits of statements: deleting, moving, rewording and inserting them."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.diagnosis import edits
from autograder.diagnosis.repair.drafts import Edit
from autograder.diagnosis.repair.pieces import STATEMENTS, fill
from autograder.diagnosis.repair.survey import Site, Survey
from autograder.diagnosis.trees import ANYWHERE, blocks_of, but, callee, rebuilt

MOST_MOVED = 3

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def rearrangements(survey: Survey) -> Iterator[Edit]:
    for site in (each for each in survey.statements if not isinstance(each.node, _DEFINITIONS)):
        for changes in (*({site.node: new} for new in _reworded(site, survey)), *_moves(site)):
            if site.in_loop or not _jumps(changes.get(site.node, ())):
                yield Edit(changes)


def insertions(survey: Survey) -> Iterator[Edit]:
    """A jump goes only at the end of a block, so that it cuts off none of the student's work."""
    for site in survey.statements:
        node, is_last = site.node, site.node is site.block[-1]
        for each in () if site.scope is survey.tree else STATEMENTS:
            is_jump = isinstance(each.node, ast.Return | ast.Break | ast.Continue)
            for new in each.filled(site, survey) if site.in_loop or not _jumps([each.node]) else ():
                new = new if isinstance(new, ast.stmt) else ast.Expr(new, **ANYWHERE)
                if not is_jump:
                    yield Edit({node: [new, node]})
                if is_last and not isinstance(node, ast.Return):
                    yield Edit({node: [node, new]})
                if not hasattr(node, "body") and (is_last or not is_jump):
                    yield Edit({node: [new]})


def _reworded(site: Site, survey: Survey) -> Iterator[list[Any]]:
    node = site.node
    yield []
    yield from ([ast.fix_missing_locations(new)] for new in edits.edits_of(node, node))
    match node:
        case ast.If(test, body, orelse):
            yield from filter(None, (body, orelse))
            yield [but(fill("while _: pass", test), body=body), *orelse]
            yield [but(node, orelse=[])]
        case ast.For(body=body) | ast.While(body=body):
            yield body
        case ast.Break() | ast.Continue() | ast.Return():
            yield from ([fill(jump)] for jump in ("break", "continue"))
        case ast.Expr(value):
            shown = value.args if isinstance(value, ast.Call) and callee(value) == "print" else []
            yield from ([fill("return _", each)] for each in shown or [value])
            yield from ([fill("_ = _a", e, value)] for e in survey.variables(site) if not shown)
        case ast.AugAssign(ast.Name() as target, operator, value):
            new = but(fill("_ + _a", but(target, ctx=ast.Load()), value), op=operator)
            yield [fill("_ = _a", target, new)]
            yield [fill("_ = _a", target, but(new, left=value, right=new.left))]
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):  # whole items, and not a field
            parts = [each for each in (*targets, *values) if isinstance(each, ast.Subscript)]
            yield [rebuilt(node, {each: but(each.value, ctx=each.ctx) for each in parts})]
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            yield [fill("_ += _a", target, value)]
            yield from ([fill("_ = _a", each, value)] for each in survey.variables(site))
            if isinstance(value, ast.Name | ast.Subscript):
                yield [fill("_ = _a", value, but(target, ctx=ast.Load()))]


def _moves(site: Site) -> Iterator[dict[ast.AST, Any]]:
    node, below = site.node, site.block[site.block.index(site.node) + 1 :]
    for other in below[:MOST_MOVED]:
        if not isinstance(other, ast.Return):  # which would cut off the rest
            yield {other: [], node: [but(other), node]}
    for other in dict.fromkeys(below[1:2] + below[1:][-1:]):
        yield {node: [], other: [other, but(node)]}
    for field, block in blocks_of(node) if not isinstance(node, ast.Try | ast.Match) else ():
        for inner in (each for each in block if not isinstance(each, ast.Return)):
            yield {inner: [], node: [but(inner), node]}
        if site.in_loop and isinstance(node, ast.If):
            yield {block[-1]: [block[-1], fill("break")]}
        for count in range(1, 2 * MOST_MOVED):
            if count < len(block) + (field == "orelse"):
                yield {e: [] for e in block[-count:]} | {node: [node, *map(but, block[-count:])]}
            if count <= len(below):
                taken = {block[-1]: [block[-1], *map(but, below[:count])]}
                yield {each: [] for each in below[:count]} | taken
    if isinstance(node, ast.If) and below and not node.orelse:
        yield {below[0]: [], node: [but(node, orelse=[but(below[0])])]}
    last = node.orelse[-1] if isinstance(node, ast.If) and node.orelse else None
    if isinstance(last, ast.Return) and isinstance(site.parent, ast.For | ast.While):
        yield {last: [], site.parent: [site.parent, but(last)]}


def _jumps(block: Sequence[ast.AST]) -> bool:
    """Whether it holds a `break` or a `continue` that needs a loop around it."""
    return any(
        isinstance(node, ast.Break | ast.Continue)
        or any(
            _jumps(inner)
            for field, inner in blocks_of(node)
            if field != "body" or not isinstance(node, ast.For | ast.While)
        )
        for node in block
    )
