"""Other ways to write a right version. They need only be likely to work, since each is tried."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from textwrap import indent
from typing import Any

from autograder.diagnosis.trees import but, is_remark, names_in, rebuilt

MOST_VERSIONS = 60

Functions = Mapping[str, ast.FunctionDef]

_OPPOSITES = [(ast.In, ast.NotIn), (ast.Eq, ast.NotEq), (ast.Lt, ast.GtE), (ast.Gt, ast.LtE)]
_OPPOSITE = {a: b for pair in _OPPOSITES for a, b in (pair, pair[::-1])}
_text = ast.unparse


def reworded(function: ast.FunctionDef, others: Functions) -> list[ast.FunctionDef]:
    """The function itself, and then those that are the fewest steps from it."""
    versions, texts = [function], {_text(function)}
    for version in versions:
        for changes in _steps(version, others) if len(versions) < MOST_VERSIONS else ():
            new = ast.fix_missing_locations(rebuilt(version, changes))
            may_skip_its_count = "while " in (text := _text(new)) and "continue" in text
            if text not in texts and not may_skip_its_count:
                versions.append(new)
                texts.add(text)
    return versions


def _steps(function: ast.FunctionDef, others: Functions) -> Iterator[dict[ast.AST, Any]]:
    names = names_in(function)
    index, result = (
        next(n for n in (name, *(f"{name}_{i}" for i in range(2, 99))) if n not in names)
        for name in ("i", "result")
    )
    for node in ast.walk(function):
        yield from ({node: _parsed(text) or node} for text in _statements(node, index))
        match node:
            case ast.Assign([ast.Name(copy)], ast.Call(_, [ast.Name(original)])):
                yield _swaps(function, {copy: original})  # a copy may keep the name
        for part in ast.walk(node) if isinstance(node, ast.Assign | ast.Return | ast.Expr) else ():
            is_stored = isinstance(node, ast.Assign) and part is node.value
            name = _text(node.targets[0]) if is_stored else result  # type: ignore[attr-defined]
            if steps := _parsed(_spelt_out(part, name, others)):
                rest = [] if is_stored else [rebuilt(node, {part: ast.Name(name, ast.Load())})]
                yield {node: [*steps, *rest]}


def _statements(node: Any, index: str) -> Iterator[str]:
    """Loops go over positions, items or both, or keep a count. Branches may come either way."""

    def block(body: list[ast.stmt], swaps: Mapping[str, str] = {}) -> str:
        module = ast.Module(body, [])
        return f"\n{indent(_text(rebuilt(module, _swaps(module, swaps))), ' ')}\n"

    match node:
        case ast.For(ast.Name(i), ast.Call(ast.Name("range"), [*start, stop]), body):
            for items in re.findall(r"^len\((\w+)\)$", _text(stop)) if not start else ():
                swaps = {f"{items}[{i}]": f"item_{i}"}
                yield f"for {i}, item_{i} in enumerate({items}):{block(body, swaps)}"
            first = _text(start[0]) if start else 0
            yield f"{i} = {first}\nwhile {i} < {_text(stop)}:{block(body)} {i} += 1"
        case ast.For(ast.Name(item), ast.Name(items), body):
            yield f"for {index} in range(len({items})):{block(body, {item: f'{items}[{index}]'})}"
        case ast.For(ast.Tuple([ast.Name(i), item]), ast.Call(ast.Name("enumerate"), [each]), body):
            yield f"{i} = 0\nfor {_text(item)} in {_text(each)}:{block(body)} {i} += 1"
        case ast.If(ast.Compare(ops=[order]) as test, body, orelse) if type(order) in _OPPOSITE:
            opposite = but(test, ops=[_OPPOSITE[type(order)]()])
            yield f"if {_text(opposite)}:{block(orelse or [ast.Continue()])}else:{block(body)}"
        case ast.Return(ast.Compare() | ast.BoolOp() as test):
            yield f"if {_text(test)}:\n return True\nelse:\n return False"
        case ast.Expr(ast.Call(ast.Attribute(items, "append"), [item])) if type(items) is ast.Name:
            yield f"{items.id} += [{_text(item)}]"
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            yield "\n".join(
                f"{_text(t)} = {_text(v)}" for t, v in zip(targets, values, strict=False)
            )


def _spelt_out(node: ast.AST, result: str, others: Functions) -> str:
    """Statements that do what a call or a comprehension does."""

    def loop(start: str, source: Any, step: str) -> str:
        lines = []
        for each in source.generators:
            lines += [f"for {_text(each.target)} in {_text(each.iter)}:"]
            lines += [f"if {_text(test)}:" for test in each.ifs]
        lines += [f"{result}{step}({_text(source.elt)})"]
        return "\n".join([f"{result} = {start}", *(" " * n + e for n, e in enumerate(lines))])

    def called(function: Any, body: ast.AST, *given: str) -> Any:
        swaps = {each.arg: text for each, text in zip(function.args.args, given, strict=False)}
        return rebuilt(body, _swaps(body, swaps))

    match node:
        case ast.ListComp():
            return loop("[]", node, ".append")
        case ast.Call(ast.Name("sum"), [ast.GeneratorExp() | ast.ListComp() as source]):
            return loop("0", source, " += ")
        case ast.Call(ast.Name("max" | "min" as name), [ast.Name(items)], keywords):
            sides = ["each", result]
            for key in (each.value for each in keywords if isinstance(each.value, ast.Lambda)):
                sides = [f"({_text(called(key, key.body, side))})" for side in sides]
            test = (" > " if name == "max" else " < ").join(sides)
            return f"{result} = {items}[0]\nfor each in {items}:\n if {test}:\n  {result} = each"
        case ast.Call(ast.Name(name), args, []) if name in others and ast.Starred not in map(
            type, args
        ):
            *steps, last = called(others[name], others[name], *map(_text, args)).body
            if isinstance(last, ast.Return) and last.value:
                lines = [_text(each) for each in steps if not is_remark(each)]
                return "\n".join([*lines, f"{result} = {_text(last.value)}"])
    return ""


def _parsed(text: str) -> list[ast.stmt]:
    """Nothing if it isn't Python, as when an argument was put where its parameter is assigned."""
    with suppress(SyntaxError):
        return ast.parse(text).body
    return []


def _swaps(tree: ast.AST, texts: Mapping[str, str]) -> dict[ast.AST, Any]:
    """The changes that put some expressions wherever others stand."""
    nodes = (each for each in ast.walk(tree) if isinstance(each, ast.Name | ast.Subscript))
    return {
        node: but(ast.parse(texts[text], mode="eval").body, ctx=node.ctx)
        for node in nodes
        if (text := _text(node)) in texts
    }
