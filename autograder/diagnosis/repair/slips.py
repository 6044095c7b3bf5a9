"""Say what kind of slip a change mends. The words come from the change alone, so they are true."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

from autograder.diagnosis.repair.differences import Change, Difference
from autograder.diagnosis.signs import IN_PLACE
from autograder.diagnosis.trees import callee, names_in

_STATEMENTS = {ast.Return: "`return`", ast.Break: "`break`", ast.Continue: "`continue`"}
_STATEMENTS |= {ast.If: "condition", ast.For: "loop", ast.While: "loop", ast.Import: "import"}
_STATEMENTS |= {ast.Assign: "assignment", ast.AugAssign: "update"}
_OPERATIONS = {ast.Add: "term", ast.Sub: "term", ast.Mult: "factor", ast.MatMult: "factor"}
_OPERATIONS |= {ast.Div: "division", ast.FloorDiv: "division", ast.Pow: "power"}
_OPERATIONS |= {ast.USub: "minus sign", ast.Not: "`not`", ast.And: "condition", ast.Or: "condition"}
_AROUND = {ast.Call: "call", ast.Subscript: "index or slice", ast.IfExp: "condition"}
_AROUND |= {ast.List: "pair of list brackets", ast.Compare: "comparison"}
_PLACES = {"test": "condition", "iter": "sequence to loop over", "slice": "index or slice"}
_PLACES |= {"func": "function", "op": "operator", "ops": "comparison", "args": "argument"}
_PLACES |= {"keywords": "argument", "targets": "target of an assignment"}
_TIES = ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE})


class Slip(NamedTuple):
    line: int
    words: str
    change: Change


def slips_of(difference: Difference) -> Iterator[Slip]:
    """A new line counts to the student's line above it."""
    whole = [each for each in difference.changes if bool(each.old) != bool(each.new)]
    added, number, numbers = {each.line for each in whole if each.new}, 0, {}
    for line in difference.lines:
        is_own = line not in added and hasattr(line.node, "origin")
        numbers[line] = number = line.node.origin.lineno if is_own else number
    for change in difference.changes:
        kind = "`else`" if change.line.labels == ["else"] else ""
        kind = kind or _STATEMENTS.get(type(change.line.node), "statement")
        if change in difference.moves:
            words = "a line in the wrong place"
        elif change.old and change.new:
            words = _of_a_replacement(change.old, change.new, change.line.node)
        elif change.new:
            words = f"a missing {kind}"
        elif change.old:
            words = _with_article(f"{kind} that doesn't belong there")
        elif any(each.line.family for each in whole):
            continue  # it only follows a block that comes or goes
        else:
            words = "a line that is indented wrongly"
        if change.new and added & {*change.line.ancestors}:
            continue
        yield Slip(numbers[change.line], words, change)


def _of_a_replacement(old: Any, new: Any, line: Any) -> str:
    parent, field = next(_holders(old, line), (None, ""))
    if isinstance(old, ast.stmt):
        return _of_a_statement(old, new)
    if _holds(new, old):
        return f"a missing {_step(new, old)}"
    if _holds(old, new):
        return _with_article(f"{_step(old, new)} too many")
    match old, new:
        case ast.cmpop(), _ if {type(old), type(new)} in _TIES:
            return "a comparison that treats equal values wrongly"
        case ast.Name(name), ast.Name(other) if len(name) > 3 and get_close_matches(
            name, [other], 1, 0.8
        ):
            return "a wrong or misspelt name"
        case ast.Name(), ast.Name() if field != "func":
            return "the wrong variable" if old.id in names_in(line) else "a wrong name"
        case ast.Constant(), ast.Constant():
            return "the wrong axis" if getattr(parent, "arg", "") == "axis" else "a wrong constant"
        case ast.Call(), ast.Call() if ast.dump(old.func) == ast.dump(new.func):
            ours, theirs = ({*map(ast.dump, [*e.args, *e.keywords])} for e in (old, new))
            return "a missing argument" if ours < theirs else "a call with the wrong arguments"
        case ast.BinOp(), ast.BinOp() if not any(Change(line, old, new).labels):
            return "a formula whose parts are in the wrong order or brackets"
    is_answer = isinstance(parent, ast.Return)
    return f"a wrong {'value to return' if is_answer else _PLACES.get(field, 'expression')}"


def _of_a_statement(old: Any, new: Any) -> str:
    match old, new:
        case ast.Expr(), ast.Return():
            return "a missing `return`"
        case ast.Expr(ast.Compare(ops=[ast.Eq()])), ast.Assign():
            return "`==` in place of `=`"
        case ast.Expr(value), ast.Assign() if _holds(new, value):
            return "a result that isn't stored"
        case _, ast.Expr(ast.Call() as call) if callee(call) in IN_PLACE and _holds(old, call):
            return "the use of a result that is None"
        case ast.If(), ast.While():
            return "an `if` where a loop belongs"
        case ast.Assign(), ast.AugAssign() if _holds(old, new.value):
            return "an assignment where an update belongs"
        case ast.FunctionDef(), _:
            return "a wrong first line"
    return f"a wrong {_STATEMENTS.get(type(old), 'statement')}"


def _step(outer: Any, inner: ast.AST) -> str:
    """What an expression does to one of its parts."""
    if ast.dump(inner) not in map(
        ast.dump,
        [*ast.iter_child_nodes(outer), getattr(getattr(outer, "func", outer), "value", outer)],
    ):
        return "step"
    if getattr(outer, "attr", "") == "T":
        return "transpose"
    return _OPERATIONS.get(type(getattr(outer, "op", None))) or _AROUND.get(type(outer), "step")


def _holds(outer: ast.AST, inner: ast.AST) -> bool:
    return ast.dump(inner) in map(ast.dump, ast.walk(outer))


def _holders(node: ast.AST, line: ast.AST) -> Iterator[tuple[Any, str]]:
    for parent in ast.walk(line):
        for field, value in ast.iter_fields(parent):
            if value is node or (type(value) is list and node in value):
                yield parent, field


def _with_article(words: str) -> str:
    return f"{'an' if words.lstrip('`')[0] in 'aeiou' else 'a'} {words}"
