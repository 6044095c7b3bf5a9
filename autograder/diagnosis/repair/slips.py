"""Say what kind of slip a change mends. The words come from the change alone, so they are true."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from autograder.diagnosis.repair.differences import Change, Difference
from autograder.diagnosis.signs import IN_PLACE
from autograder.diagnosis.trees import callee

MOST_IN_A_LINE = 2
"""With more changes than this, it is the line as a whole that is wrong."""
MOST_CERTAIN = 2
"""In a repair with more changes, some may only suit the others, and mend no slip of their own."""

_LINES = {ast.Return: "`return`", ast.Break: "`break`", ast.Continue: "`continue`"}
_LINES |= {ast.If: "condition", ast.For: "loop", ast.While: "loop", ast.Import: "import"}
_LINES |= {ast.Assign: "assignment", ast.AugAssign: "update", ast.FunctionDef: "signature"}
_STEPS: dict[type, str] = {ast.Add: "term", ast.Sub: "term", ast.Mult: "factor"}
_STEPS |= {ast.Div: "division", ast.Pow: "power", ast.USub: "minus sign", ast.Not: "`not`"}
_STEPS |= {ast.And: "condition", ast.Or: "condition", ast.IfExp: "condition", ast.Call: "call"}
_STEPS |= {ast.Subscript: "index or slice", ast.List: "pair of list brackets"}
_STEPS |= {ast.MatMult: "factor", ast.FloorDiv: "division"}
_PLACES = {"test": "condition", "iter": "sequence to loop over", "slice": "index or slice"}
_PLACES |= {"func": "function", "op": "operator", "ops": "comparison", "args": "argument"}
_DEEDS = {
    "a missing (.+)": "adds",
    "an? (.+) (?:too many|that doesn't belong there)": "removes",
    "(?:a|the) wrong (.+)": "changes",
    "a (line) (?:in the wrong place|that is indented wrongly)": "moves",
}


class Slip(NamedTuple):
    line: float
    """A new line is halfway between two of the student's."""
    words: str
    change: Change

    @property
    def deed(self) -> str:
        """What the repair does here, which is true even if the student's line had no fault."""
        for pattern, verb in _DEEDS.items():
            if found := re.fullmatch(pattern, self.words):
                return f"{verb} {_with_article(found[1])}"
        return "changes a line" if self.change.old else "adds a line"


def slips_of(difference: Difference) -> list[Slip]:
    """What only follows from another change, such as an `else` that goes with it, isn't named."""
    whole = {each.line: each for each in difference.changes if bool(each.old) != bool(each.new)}
    counts = Counter(each.line for each in difference.changes if each.old and each.new)
    number, named, following = 0.0, list[Slip](), list[Slip]()
    for line in difference.lines:
        is_own = hasattr(line.node, "origin") and not (line in whole and whole[line].new)
        number = line.node.origin.lineno if is_own else int(number) + 0.5
        for change in (each for each in difference.changes if each.line is line):
            words = _of_a_line(change)
            if change in difference.moves:
                words = "a line in the wrong place"
            elif change.old and change.new and counts[line] <= MOST_IN_A_LINE:
                words = _of_a_part(change.old, change.new, line.node) or words
            parents = {line.parent, difference.new_parents.get(line)}
            is_carried = not (change.old and change.new) and any(
                each in whole and each.labels != ["else"] for each in filter(None, parents)
            )
            follows = is_carried or line.labels == ["else"]
            (following if follows else named).append(Slip(number, words, change))
    # A line that is rewritten as two isn't also missing.
    there = {each.words.replace("a wrong", "a missing") for each in named if each.change.old}
    return [each for each in named if each.change.old or each.words not in there] or following


def are_certain(slips: Sequence[Slip]) -> bool:
    return len(slips) <= MOST_CERTAIN


def _of_a_line(change: Change) -> str:
    kind = _LINES.get(type(change.line.node), "statement")
    kind = "`else`" if change.line.labels == ["else"] else kind
    match change.old, change.new:
        case None, None:
            return "a line that is indented wrongly"
        case None, ast.If(ast.UnaryOp(ast.Not(), ast.Name(name))):
            return f"no right answer for an empty `{name}`"
        case None, _:
            return f"a missing {kind}"
        case _, None:
            return _with_article(f"{kind} that doesn't belong there")
    return f"a wrong {kind}"


def _of_a_part(old: Any, new: Any, line: Any) -> str:
    """Empty where no more can be said than of the line."""
    parent, field = next(_holders(old, line), (None, ""))
    match old, new:
        case ast.Expr(), ast.Return(value) if value and _holds(old, value):
            return "a missing `return`"
        case ast.Expr(ast.Compare(ops=[ast.Eq()])), ast.Assign():
            return "`==` in place of `=`"
        case ast.Expr(value), ast.Assign() if _holds(new, value):
            return "a result that isn't stored"
        case ast.stmt(), ast.Expr(ast.Call() as call) if _holds(old, call):
            return "the use of a result that is None" * (callee(call) in IN_PLACE)
        case ast.If(), ast.While():
            return "an `if` where a loop belongs"
        case (ast.stmt() | ast.arguments(), _):
            return ""
        case ast.cmpop(), _ if {type(old), type(new)} in ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE}):
            return "a comparison that treats equal values wrongly"
        case ast.Name(), ast.Name() if field != "func":
            return "a wrong name"
        case ast.Constant(), ast.Constant():
            return "the wrong axis" if getattr(parent, "arg", "") == "axis" else "a wrong constant"
        case ast.BinOp(), ast.BinOp() if not any(Change(line, old, new).labels):
            return "a formula with its parts or brackets in the wrong place"
    if step := _step(new, old):
        return f"a missing {step}"
    if step := _step(old, new):
        return _with_article(f"{step} too many")
    if isinstance(old, ast.Call) and isinstance(new, ast.Call) and _is_same(new.func, old.func):
        ours, theirs = ({*map(ast.dump, [*each.args, *each.keywords])} for each in (old, new))
        return "a missing argument" if ours < theirs else "a call with the wrong arguments"
    place = "value to return" if isinstance(parent, ast.Return) else _PLACES.get(field)
    return f"a wrong {place or 'expression'}"


def _step(outer: Any, inner: ast.AST) -> str | None:
    """What an expression does to one of its operands, if that is one."""
    owner = getattr(getattr(outer, "func", None), "value", outer)
    operands = [outer.value] if hasattr(outer, "value") else [owner, *ast.iter_child_nodes(outer)]
    if not any(isinstance(e, ast.AST) and _is_same(e, inner) for e in operands):
        return None
    is_transposed = getattr(outer, "attr", "") == "T"
    return "transpose" if is_transposed else _STEPS.get(type(getattr(outer, "op", outer)))


def _holds(outer: ast.AST, inner: ast.AST) -> bool:
    return any(_is_same(each, inner) for each in ast.walk(outer))


def _is_same(first: ast.AST, second: ast.AST) -> bool:
    return ast.dump(first) == ast.dump(second)


def _holders(node: ast.AST, line: ast.AST) -> Iterator[tuple[Any, str]]:
    for parent in ast.walk(line):
        for field, value in ast.iter_fields(parent):
            if value is node or (type(value) is list and node in value):
                yield parent, field


def _with_article(words: str) -> str:
    return f"{'an' if words.lstrip('`')[0] in 'aeiou' else 'a'} {words}"
