"""What the code of a failing exercise shows without being run.

Each message states a fact about the code. Handouts carry this file, so it needs only the standard
library.
"""

import ast
import builtins
import difflib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import Any

IN_PLACE = {"append", "extend", "insert", "remove", "reverse", "sort", "shuffle", "clear", "fill"}
_RESIZING = {"append", "extend", "insert", "remove", "pop"}
_PURE = {"sorted", "reversed", "list", "tuple", "abs", "round", "reshape", "astype", "transpose"}
_PURE_IN_NUMPY = {"append", "insert", "delete", "sort", "concatenate", "clip", "where"}


@dataclass(frozen=True)
class Sign:
    kind: str
    line: int
    message: str
    """For the student."""
    heading: str
    """For the staff, of all the students who show this sign."""
    symptom: str = ""
    """It explains a failure only if this is in the text of an error or of an answer."""


def signs_in(module: ast.Module, name: str, others: Collection[str] = ()) -> list[Sign]:
    """In an exercise and its helpers, the most telling first. `others` are exercises to skip."""
    functions = functions_behind(module, name, others)
    signs = [sign for function in functions for sign in _unknown_names(function, module)]
    for finder in (_unreached_code, _misused_results, _faulty_loops, _stale_answers):
        signs += [sign for function in functions for sign in finder(function, module)]
    signs += _missing_returns(functions)
    own = [f for each, f in _functions(module).items() if name in (each, each.partition(".")[0])]
    return signs + [sign for function in own for sign in _unread_arguments(function)]


def functions_behind(
    module: ast.Module, name: str, others: Collection[str] = ()
) -> list[ast.FunctionDef]:
    """The functions and methods that an exercise is made of or mentions, its own first."""
    functions = _functions(module)
    found = [each for each in functions if name in (each, each.partition(".")[0])]
    for current in found:
        used = _mentioned(functions[current]) | {current.partition(".")[0], "__init__"}
        found += [
            each
            for each in functions
            if set(each.split(".")) <= used and each not in found and each not in others
        ]
    return [functions[each] for each in found]


def _functions(module: ast.Module) -> dict[str, ast.FunctionDef]:
    functions: dict[str, ast.FunctionDef] = {}
    for node in module.body:
        owner = f"{node.name}." if isinstance(node, ast.ClassDef) else ""
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        functions |= {owner + f.name: f for f in members if isinstance(f, ast.FunctionDef)}
    return functions


def _unknown_names(function: ast.FunctionDef, module: ast.Module) -> Iterator[Sign]:
    known = bound_in(function).union(
        *({e.name} if hasattr(e, "name") else bound_in(e) for e in module.body)
    )
    for node in sorted(_all(ast.Name, function), key=lambda each: each.lineno):
        if (name := node.id) not in known and name not in vars(builtins):
            near = difflib.get_close_matches(name, sorted(known - {function.name}), 1, 0.75)
            message = f"`{name}` isn't defined." + "".join(f" Do you mean `{e}`?" for e in near)
            heading, symptom = f"They use `{name}`, which isn't defined.", f"name '{name}' is not"
            yield Sign(f"undefined:{name}", node.lineno, message, heading, symptom)


def _unreached_code(function: ast.FunctionDef, _: ast.Module) -> Iterator[Sign]:
    for node in function.body[:-1]:
        if isinstance(node, ast.Raise):
            message = "A `raise` stands above your code, so that the code never runs. Delete it."
            yield Sign("raise_above", node.lineno, message, "A `raise` stands above their code.")


def _misused_results(function: ast.FunctionDef, module: ast.Module) -> Iterator[Sign]:
    own = {each.name for each in _functions(module).values()}
    dropped = {node.value for node in _all(ast.Expr, function)}
    for node in _all(ast.Call | ast.Attribute | ast.BinOp | ast.Compare, function):
        name, owner = callee(node), getattr(getattr(node, "func", None), "value", None)
        is_numpy = getattr(owner, "id", "") in ("np", "numpy")
        if name in own:
            continue
        if node not in dropped:
            if name in IN_PLACE and owner and not is_numpy:
                message = f"`{name}` works in place and returns None, but you use its result."
                heading = f"They use the result of `{name}`, which is None."
                yield Sign(f"result_of:{name}", node.lineno, message, heading, "None")
        elif isinstance(node, ast.Attribute):
            message = f"`{ast.unparse(node)}` has no brackets after it, so it isn't called."
            yield Sign("uncalled", node.lineno, message, "They name a method without calling it.")
        elif not isinstance(node, ast.Call) or name in (
            _PURE_IN_NUMPY | _PURE if is_numpy else _PURE
        ):
            message = f"`{ast.unparse(node)}` makes a new value, and you don't store it."
            yield Sign("discarded", node.lineno, message, "They work out a value and drop it.")


def _stale_answers(function: ast.FunctionDef, _: ast.Module) -> Iterator[Sign]:
    """A last loop that sets one part of the answer from another, and then changes that other."""
    match function.body[-2:]:
        case [ast.For(body=body), ast.Return(ast.Tuple() as answer)]:
            last = {name: node for node in body for name in bound_in(node)}
            for early, late in permutations(sorted(last.keys() & _mentioned(answer)), 2):
                line, reads = last[early].lineno, _mentioned(last[early]) - bound_in(last[early])
                if late in reads and line < last[late].lineno:
                    message = f"You work out `{early}` before the last update of `{late}`."
                    yield Sign("stale", line, message, "They return a value that is out of date.")


def _missing_returns(functions: list[ast.FunctionDef]) -> Iterator[Sign]:
    """A helper needs none, unless its result is used."""
    dropped = {node.value for each in functions for node in _all(ast.Expr, each)}
    used = {callee(c) for each in functions for c in _all(ast.Call, each) if c not in dropped}
    for function in (each for each in functions if each is functions[0] or each.name in used):
        answers = _all(ast.Return | ast.Yield | ast.YieldFrom, function)
        if function.name != "__init__" and not any(each.value for each in answers):
            message = f"`{function.name}` never returns a value, so it gives None."
            message += " Printing isn't returning." * ("print" in _mentioned(function))
            line = function.end_lineno or function.lineno
            yield Sign("no_return", line, message, "They never return a value.", "None")


def _faulty_loops(function: ast.FunctionDef, _: ast.Module) -> Iterator[Sign]:
    for loop in _all(ast.For | ast.While, function):
        if _always_leaves(loop.body) and not _all(ast.Continue, loop):
            message = "This loop never has a second round: every path through it leaves at once."
            yield Sign("one_round", loop.lineno, message, "Their loop ends in its first round.")
        elif isinstance(loop, ast.For) and not _all(ast.Break | ast.Return, loop):
            items = ast.unparse(loop.iter)
            for call in _all(ast.Call, loop):
                owner, _dot, method = ast.unparse(call.func).rpartition(".")
                if owner == items and method in _RESIZING:
                    message = (
                        f"You change `{items}` with `{method}` while looping over it, so the loop "
                        "skips or repeats items."
                    )
                    heading = "They change a list while looping over it."
                    yield Sign("changed_in_loop", call.lineno, message, heading)


def _always_leaves(block: list[ast.stmt]) -> bool:
    return any(
        isinstance(node, ast.Return | ast.Break)
        or (isinstance(node, ast.If) and _always_leaves(node.body) and _always_leaves(node.orelse))
        for node in block
    )


def _unread_arguments(function: ast.FunctionDef) -> Iterator[Sign]:
    """Reading one after it has been overwritten doesn't count."""
    read, overwritten = {"self", "cls"}, set[str]()
    for node in function.body:
        names = {each.id for each in _all(ast.Name, node) if not isinstance(each.ctx, ast.Store)}
        names |= {getattr(each.target, "id", "") for each in _all(ast.AugAssign, node)}
        read |= names - overwritten
        overwritten |= bound_in(node.targets[0]) if isinstance(node, ast.Assign) else set()
    for name in (each.arg for each in function.args.args + function.args.kwonlyargs):
        if not read & {name, "locals"} and not name.startswith("_"):
            message = f"`{function.name}` never uses its argument `{name}`"
            message += ", since it overwrites it first." if name in overwritten else "."
            yield Sign(f"unused:{name}", function.lineno, message, f"They never use `{name}`.")


@lru_cache(maxsize=64)
def _nodes(tree: ast.AST) -> list[ast.AST]:
    return list(ast.walk(tree))


def _all(kind: Any, tree: ast.AST) -> list[Any]:
    return [node for node in _nodes(tree) if isinstance(node, kind)]


@lru_cache(maxsize=64)
def _mentioned(tree: ast.AST) -> set[str]:
    return {getattr(node, "id", getattr(node, "attr", "")) for node in _nodes(tree)}


def callee(node: Any) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


def bound_in(tree: ast.AST) -> set[str]:
    names = {e.id for e in _all(ast.Name, tree) if not isinstance(e.ctx, ast.Load)}
    for node in _all(
        ast.alias | ast.arg | ast.FunctionDef | ast.ClassDef | ast.ExceptHandler, tree
    ):
        name = (
            getattr(node, "asname", None) or getattr(node, "name", None) or getattr(node, "arg", "")
        )
        names.add(name.partition(".")[0])
    return names
