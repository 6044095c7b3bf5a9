"""What a statement does to names, as far as that shows without the rest of its file."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.loading.names import bound_names, root_name


@dataclass(frozen=True)
class Call:
    """`owner.….method(*arguments)`, or `owner(*arguments)`. Arguments go by their root names."""

    owner: str
    method: str
    arguments: tuple[str, ...]
    is_for_its_effect: bool

    @classmethod
    def of(cls, call: ast.Call, *, is_bare: bool) -> "Call":
        arguments = (*call.args, *(keyword.value for keyword in call.keywords))
        return cls(
            root_name(call.func),
            "" if isinstance(call.func, ast.Name) else getattr(call.func, "attr", "__call__"),
            tuple("" if isinstance(each, ast.Call) else root_name(each) for each in arguments),
            is_bare or any(keyword.arg == "inplace" for keyword in call.keywords),
        )


@dataclass
class Footprint:
    """Of a definition, this is what its body does."""

    written_into: set[str] = field(default_factory=set)
    calls: list[Call] = field(default_factory=list)
    aliases: set[tuple[str, str]] = field(default_factory=set)
    """Names whose values may overlap, as after `row = X[0]` or `for model in [a, b]`."""
    assigned: set[str] = field(default_factory=set)
    parameters: set[str] = field(default_factory=set)
    declared_global: set[str] = field(default_factory=set)
    imported: set[str] = field(default_factory=set)
    """Top-level modules."""


def footprint_of(statement: ast.stmt) -> Footprint:
    found, bare = Footprint(), set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, context):
                if type(context) is ast.Store:
                    found.assigned.add(name)
            case ast.Attribute(ctx=context) | ast.Subscript(ctx=context):
                if type(context) is not ast.Load:
                    found.written_into.add(root_name(node))
            case ast.Call():
                found.calls.append(Call.of(node, is_bare=node in bare))
            case ast.Expr(value):
                bare.add(value)
            case ast.AugAssign(target) | ast.keyword("out", target):
                found.written_into.add(root_name(target))
            case ast.Assign([target, *_], value) | ast.For(target, value):
                found.aliases.update((a, b) for b in _held(value) for a in bound_names(target))
            case ast.arg(name):
                found.parameters.add(name)
            case ast.Global(names):
                found.declared_global.update(names)
            case ast.Import(aliases):
                found.imported.update(alias.name.partition(".")[0] for alias in aliases)
            case ast.ImportFrom(str(module)):
                found.imported.add(module.partition(".")[0])
    return found


def _held(value: ast.expr) -> Iterator[str]:
    match value:
        case ast.Name(name):
            yield name
        case ast.Attribute(inner) | ast.Subscript(inner):
            yield from _held(inner)
        case ast.Call(ast.Attribute(inner, "items" | "values")):
            yield from _held(inner)
        case ast.List(parts) | ast.Tuple(parts) | ast.Dict(_, parts):
            yield from (name for part in parts for name in _held(part))
