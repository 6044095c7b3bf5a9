"""Edits of statements: deleting, moving, rewording and inserting them."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.diagnosis import edits
from autograder.diagnosis.repair.drafts import Edit
from autograder.diagnosis.repair.pieces import STATEMENTS, Piece, fill
from autograder.diagnosis.repair.survey import Site, Survey
from autograder.diagnosis.trees import blocks_of, but, callee

INDENTATION = "a line that is indented wrongly"
PLACE = "a statement in the wrong place"
MOST_MOVED = 3

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def rearrangements(survey: Survey) -> Iterator[Edit]:
    for site in survey.statements:
        if not isinstance(site.node, _DEFINITIONS):
            for new, slip in _reworded(site, survey):
                if site.in_loop or not _jumps(new):
                    yield Edit({site.node: new}, slip)
            yield from _moves(site)


def insertions(survey: Survey, borrowed: Sequence[Piece]) -> Iterator[Edit]:
    """A jump goes only at the end of a block, so that it cuts off none of the student's work."""
    pieces = [*STATEMENTS, *(each for each in borrowed if isinstance(each.node, ast.stmt))]
    for site in survey.statements:
        node, is_last = site.node, site.node is site.block[-1]
        for each in () if site.scope is survey.tree else pieces:
            is_jump = isinstance(each.node, ast.Return | ast.Break | ast.Continue)
            for new in each.filled(site, survey) if site.in_loop or not _jumps([each.node]) else ():
                if not is_jump:
                    yield Edit({node: [new, node]}, each.slip)
                if is_last and not isinstance(node, ast.Return):
                    yield Edit({node: [node, new]}, each.slip)
                if not hasattr(node, "body") and (is_last or not is_jump):
                    yield Edit({node: [new]}, "a wrong statement")


def cuts(survey: Survey) -> Iterator[Edit]:
    """Each does without one of the student's loops or branches."""
    for site in (each for each in survey.sites if each.block):
        node = site.node
        if isinstance(node, ast.If):
            yield from (Edit({node: block}, "") for block in (node.body, node.orelse))
        elif isinstance(node, ast.For | ast.While) and isinstance(site.scope, ast.FunctionDef):
            yield Edit({node: []}, "")
            stored = (each for each in ast.walk(site.scope) if isinstance(each, ast.Name))
            for name in sorted({each.id for each in stored if isinstance(each.ctx, ast.Store)}):
                for given in site.scope.args.args:
                    yield Edit({node: [fill(f"{name} = {given.arg}")]}, "")


def _reworded(site: Site, survey: Survey) -> Iterator[tuple[list[Any], str]]:
    node = site.node
    yield [], "a statement too many"
    yield from (
        ([ast.fix_missing_locations(new)], slip) for new, slip in edits.edits_of(node, node)
    )
    match node:
        case ast.If(_, body, orelse):
            yield from ((block, "a condition too many") for block in (body, orelse) if block)
            loop = fill("while _: pass", node.test)
            yield [but(loop, body=body), *orelse], "an `if` where a loop belongs"
            yield [but(node, orelse=[])], "a branch too many"
        case ast.For(target, _, body) | ast.While(target, body):
            yield body, "a loop too many"
            for items in survey.variables(site, frozenset({"list"})) if not site.in_loop else ():
                again = but(fill("for turn in range(len(_)): pass", items), body=[but(node)])
                yield [again], "one pass where several are needed"
            if isinstance(target, ast.Tuple):
                yield [but(node, target=but(target, elts=target.elts[::-1]))], edits.ORDER
        case ast.Break() | ast.Continue() | ast.Return():
            yield from (([fill(jump)], "the wrong way to go on") for jump in ("break", "continue"))
        case ast.Expr(value):
            shown = value.args if isinstance(value, ast.Call) and callee(value) == "print" else []
            for each in shown or [value]:
                yield [fill("return _", each)], "a missing `return`"
            for variable in survey.variables(site) if not shown else ():
                yield [fill("_ = _a", variable, value)], "a result that isn't stored"
        case ast.AugAssign(ast.Name() as target, operator, value):
            new = but(fill("_ + _a", but(target, ctx=ast.Load()), value), op=operator)
            yield [fill("_ = _a", target, new)], "a change in place"
            yield [fill("_ = _a", target, but(new, left=value, right=new.left))], edits.ORDER
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            yield [fill("_ += _a", target, value)], "a new value where an update belongs"
            for variable in survey.variables(site):
                yield [fill("_ = _a", variable, value)], "an assignment to the wrong variable"
            if isinstance(value, ast.Name | ast.Subscript):
                turned = fill("_ = _a", value, but(target, ctx=ast.Load()))
                yield [turned], "an assignment that is the wrong way round"


def _moves(site: Site) -> Iterator[Edit]:
    node, position = site.node, site.block.index(site.node)
    below = site.block[position + 1 :]

    def moving(moved: list[Any], new: list[Any], slip: str) -> Iterator[Edit]:
        if site.in_loop or not _jumps(new):
            yield Edit({**{each: [] for each in moved}, node: new}, slip)

    for other in below[:MOST_MOVED]:
        if not isinstance(other, ast.Return):  # which would cut off the rest
            yield from moving([other], [but(other), node], PLACE)
    if below[1:]:
        yield Edit({node: [], below[-1]: [below[-1], but(node)]}, PLACE)
        yield Edit({node: [], below[1]: [below[1], but(node)]}, PLACE)
    for field, block in blocks_of(node) if not isinstance(node, ast.Try | ast.Match) else ():
        for inner in (each for each in block if not isinstance(each, ast.Return)):
            yield from moving([inner], [but(inner), node], PLACE)
        if site.in_loop and isinstance(node, ast.If):
            yield Edit({block[-1]: [block[-1], fill("break")]}, "a missing `break`")
        for count in range(1, 2 * MOST_MOVED):
            if count < len(block) + (field == "orelse"):
                yield from moving(block[-count:], [node, *map(but, block[-count:])], INDENTATION)
            if count <= len(below):
                taken = {block[-1]: [block[-1], *map(but, below[:count])]}
                yield Edit({**{each: [] for each in below[:count]}, **taken}, INDENTATION)
    match node, below:
        case ast.If(orelse=[]), [other, *_]:
            yield from moving([other], [but(node, orelse=[but(other)])], "a missing `else`")
        case ast.Assign([first], value), [ast.Assign([second], other_value) as other, *_]:
            both = but(fill("_, _a = 0", first, second), value=fill("_, _a", value, other_value))
            yield from moving([other], [both], "a value that is overwritten before it is used")
    last = node.orelse[-1] if isinstance(node, ast.If) and node.orelse else None
    if isinstance(last, ast.Return) and isinstance(site.parent, ast.For | ast.While):
        yield Edit({last: [], site.parent: [site.parent, but(last)]}, INDENTATION)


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
