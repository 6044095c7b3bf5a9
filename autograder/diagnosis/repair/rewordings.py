"""Other ways to write a right version. They need only be likely to work, since each is tried."""

import ast
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from autograder.diagnosis.trees import but, names_in, rebuilt

MOST_VERSIONS = 24


def reworded(function: ast.FunctionDef) -> list[ast.FunctionDef]:
    """The function itself, and then those that are the fewest steps from it."""
    versions, texts = [function], {ast.unparse(function)}
    for version in versions:
        for changes in _steps(version):
            new = ast.fix_missing_locations(rebuilt(version, changes))
            if len(versions) < MOST_VERSIONS and (text := ast.unparse(new)) not in texts:
                versions.append(new)
                texts.add(text)
    return versions


def _steps(function: ast.FunctionDef) -> Iterator[dict[ast.AST, Any]]:
    names = names_in(function)
    fresh = [
        name for name in (f"{n}{i or ''}" for i in range(9) for n in "ijk") if name not in names
    ]
    for node in ast.walk(function):
        if isinstance(node, ast.For):
            yield from ({node: new} for new in _loops(node, fresh[0]))
        elif isinstance(node, ast.Assign | ast.Return | ast.Expr):
            yield from ({node: new} for new in _spelt_out(node, names))
    for node in function.body:  # a copy can take the name of what it copies
        match node:
            case ast.Assign([ast.Name(copy)], ast.Call(_, [ast.Name(original)])):
                yield _swapped(function, copy, original)


def _loops(loop: ast.For, index: str) -> Iterator[list[Any]]:
    """Over positions, over items, over both, or with a count of its own."""

    def written(head: str, old: str = "", new: str = "", tail: str = "") -> list[Any]:
        block = ast.Module(loop.body, [])
        body = ast.unparse(rebuilt(block, _swapped(block, old, new))) + tail
        return ast.parse(f"{head}:\n{indent(body, ' ')}").body

    name, items = ast.unparse(loop.target), ast.unparse(loop.iter)
    match loop.target, loop.iter:
        case ast.Name(), ast.Call(ast.Name("range"), [*start, stop]) if len(start) < 2:
            if not start and (length := ast.unparse(stop)).startswith("len("):
                item, items = f"item_{name}", length[4:-1]
                if items.isidentifier():
                    yield written(
                        f"for {name}, {item} in enumerate({items})", f"{items}[{name}]", item
                    )
            first = ast.unparse(start[0]) if start else 0
            head = f"{name} = {first}\nwhile {name} < {ast.unparse(stop)}"
            yield written(head, tail=f"\n{name} += 1")
        case ast.Name(), ast.Name():
            yield written(f"for {index} in range(len({items}))", name, f"{items}[{index}]")
        case ast.Tuple([ast.Name(own), ast.Name(item)]), ast.Call(ast.Name("enumerate"), [inner]):
            items = ast.unparse(inner)
            yield written(f"for {own} in range(len({items}))", item, f"({items})[{own}]")
            start = f"{own} = 0\nfor {item} in {items}"
            yield written(start, tail=f"\n{own} += 1")


def _spelt_out(node: Any, names: set[str]) -> Iterator[list[Any]]:
    """With one assignment to a line, or with a loop for what a call or a comprehension does."""
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            yield [but(node, targets=[t], value=v) for t, v in zip(targets, values, strict=True)]
    is_named = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    for part in ast.walk(node):
        is_whole = is_named and part is node.value
        result = node.targets[0].id if is_whole else "result" + "_" * ("result" in names)
        if text := _as_a_loop(part, result):
            rest = [] if is_whole else [rebuilt(node, {part: ast.Name(result, ast.Load())})]
            yield [*ast.parse(text).body, *rest]


def _as_a_loop(node: ast.AST, result: str) -> str:
    def loop(start: str, source: Any, step: str) -> str:
        heads = [
            head
            for each in source.generators
            for head in (
                f"for {ast.unparse(each.target)} in {ast.unparse(each.iter)}:",
                *(f"if {ast.unparse(test)}:" for test in each.ifs),
            )
        ]
        lines = [*heads, f"{result}{step}({ast.unparse(source.elt)})"]
        return "\n".join([f"{result} = {start}", *(" " * n + e for n, e in enumerate(lines))])

    match node:
        case ast.ListComp():
            return loop("[]", node, ".append")
        case ast.Call(ast.Name("sum"), [ast.GeneratorExp() | ast.ListComp() as source]):
            return loop("0", source, " += ")
        case ast.Call(ast.Name("max" | "min" as name), [ast.Name(items)], keywords):
            key: Any = next((each.value for each in keywords if each.arg == "key"), None)
            sides = [f"{ast.unparse(key)}({each})" if key else each for each in ("each", result)]
            if isinstance(key, ast.Lambda):
                swaps = (_swapped(key.body, key.args.args[0].arg, e) for e in ("each", result))
                sides = [f"({ast.unparse(rebuilt(key.body, swap))})" for swap in swaps]
            test = (" > " if name == "max" else " < ").join(sides)
            return f"{result} = {items}[0]\nfor each in {items}:\n if {test}:\n  {result} = each"
    return ""


def _swapped(tree: ast.AST, old: str, new: str) -> dict[ast.AST, Any]:
    """The changes that put one expression wherever another stands."""
    nodes = (each for each in ast.walk(tree) if isinstance(each, ast.Name | ast.Subscript))
    return {
        node: but(ast.parse(new, mode="eval").body, ctx=node.ctx)
        for node in nodes
        if ast.unparse(node) == old
    }
