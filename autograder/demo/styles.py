"""Make many students' modules out of a few right ones."""

import ast
from collections.abc import Sequence
from functools import cache
from random import Random

from autograder.course.assignment import Mistake
from autograder.course.variants import with_support


def mixed(names: list[str], styles: list[str], made: Sequence[Mistake], random: Random) -> str:
    """A module with each exercise in a style of its own. The first style is the solution's."""
    wrong = {mistake.exercise: mistake.source for mistake in made}
    as_solved = set(wrong).union(*map(_names_in, wrong.values()))
    chosen: dict[str, str] = {}
    statements: list[ast.stmt] = []
    for name in names:
        versions = {style: _function(style, name, tuple(names)) for style in styles}
        # A function relies on the containers that its own style's functions return.
        fitting = [
            style
            for style, code in versions.items()
            if all(chosen.get(called, style) == style for called in _names_in(code))
        ]
        if not (fitting or name in as_solved):
            return mixed(names, styles, made, random)
        chosen[name] = styles[0] if name in as_solved else random.choice(fitting)
        statements += ast.parse(wrong.get(name) or versions[chosen[name]]).body
    pieces = {ast.unparse(s): isinstance(s, ast.Import | ast.ImportFrom) for s in statements}
    imports = "\n".join(filter(pieces.get, pieces))
    return "\n\n\n".join([imports, *(text for text in pieces if not pieces[text])]) + "\n"


def disguised(module: str) -> str:
    """With new names for its variables and classes, as someone who copies would give them."""
    nodes = list(ast.walk(tree := ast.parse(module)))
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    names = {node.id: f"my_{node.id}" for node in variables if isinstance(node.ctx, ast.Store)}
    names |= {node.name: f"My{node.name}" for node in classes}
    for node in nodes:
        match node:
            case ast.Name():
                node.id = names.get(node.id, node.id)
            case ast.arg():
                node.arg = names.get(node.arg, node.arg)
            case ast.ClassDef():
                node.name = names[node.name]
    return ast.unparse(tree) + "\n"


@cache
def _function(module: str, name: str, exercises: tuple[str, ...]) -> str:
    body = ast.parse(module).body
    [function] = (node for node in body if getattr(node, "name", "") == name)
    return with_support(function, [n for n in body if getattr(n, "name", "") not in exercises])


@cache
def _names_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
