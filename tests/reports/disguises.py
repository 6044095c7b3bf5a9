"""What someone who copies a module does to hide it."""

import ast
import builtins
import json


def renamed(module, exercises):
    """With other names for everything but the exercises, and no comments or docstrings."""
    tree = ast.parse(module)
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
    kept = {alias.asname or alias.name for node in imports for alias in node.names}
    kept |= {*exercises, *vars(builtins)}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            node.body[0] = ast.Expr(ast.Constant("All my own work."))
        is_global = isinstance(node, ast.FunctionDef | ast.ClassDef) and node in tree.body
        for field in ("id", "arg", *(["name"] if is_global else [])):
            if not isinstance(node, ast.keyword) and getattr(node, field, "len") not in kept:
                setattr(node, field, f"my_{getattr(node, field)}")
    return ast.unparse(tree)


def reordered(module):
    body = ast.parse(module).body
    functions = [node for node in body if isinstance(node, ast.FunctionDef)]
    rest = [node for node in body if node not in functions]
    return "\n\n# My next step\n".join(map(ast.unparse, rest + functions[::-1]))


def as_notebook(module):
    sources = [*map(ast.unparse, ast.parse(module).body), "%matplotlib inline\nprint(len('a'))"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    return {"work.ipynb": json.dumps({"cells": cells})}


def partly(own, module, taken, exercises):
    """One's own module, with some exercises from another, and its helpers."""
    others = set(exercises) - set(taken)
    body = [node for node in ast.parse(module).body if getattr(node, "name", "") not in others]
    return "\n".join([own, *map(ast.unparse, body)])
