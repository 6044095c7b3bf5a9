"""Slips that Python would let pass in silence, or that would only show on a student's work."""

import ast
import builtins
import keyword
import pkgutil
import re
import sys
from collections.abc import Collection, Iterator
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from autograder.course.locations import OUTLINE_FILE, module_name
from autograder.errors import Refusal

_TAKEN_NAMES = sys.stdlib_module_names | {
    *("autograder", "hypothesis", "matplotlib", "numpy", "otter", "pytest")
}
_OWN_NAMES = {"conftest", "hidden_checks", "mistakes", "pictures", "public_checks"}
CONSTRUCTS = ("for", "while", "comprehension", "lambda", "if", "import", "recursion", "@")
"""What `forbid` may list besides calls."""
_MARKERS = {
    "check": '@check("exercise")',
    "mistake": '@mistake("exercise", "What to tell the student.")',
    "picture": '@picture("exercise")',
}


def require_module_name(name: str) -> None:
    """Students import an assignment by its name."""
    if not (name.isascii() and name.isidentifier()) or keyword.iskeyword(name):
        raise Refusal(
            f"\"{name}\" can't name an assignment, because Python couldn't import it. "
            "Use letters, digits and _, as in decision_trees."
        )
    if name.lower() in _TAKEN_NAMES | _OWN_NAMES:
        raise Refusal(f'"{name}" would hide the module of that name. Choose another.')


def refuse_clashes(folder: Path, modules: Collection[str], libraries: Collection[str]) -> None:
    """Each of an assignment's modules is imported by its file's name."""
    outside, own = {*_TAKEN_NAMES, *libraries}, set()
    for file in modules:
        name = module_name(file)
        if name in own or not outside.isdisjoint((name, name.partition(".")[0])):
            raise Refusal(f"{folder / file} would hide another module `{name}`. Rename it.")
        own.add(name)


def unknown_bans(forbidden: Collection[str]) -> Iterator[str]:
    """An entry of `forbid` that names nothing would never cost anyone a mark."""
    for entry in forbidden:
        if entry in CONSTRUCTS or entry in vars(builtins) or re.fullmatch(r"\.\w+", entry):
            continue
        try:
            if "." in entry or not find_spec(entry):  # a whole library needn't be imported
                pkgutil.resolve_name(entry)
        except (ImportError, AttributeError, ValueError):
            yield (
                f'there is no `{entry}` to forbid. Write a full name such as "numpy.linalg.lstsq", '
                f'a method such as ".sort", or one of: {", ".join(CONSTRUCTS)}.'
            )


def known_exercise(exercise: str, names: list[str], place: str) -> str:
    if exercise not in names:
        listed = ", ".join(names)
        raise Refusal(f"{place}: {OUTLINE_FILE} has no exercise `{exercise}`. It has: {listed}.")
    return exercise


def refuse_slips(path: Path, module: ast.Module, source: str) -> None:
    is_notebook = "\n# %%" in source  # its sections may use a name again
    for line, message in sorted([*_in_definitions(module, is_notebook), *_in_calls(module)]):
        raise Refusal(f"{path}:{line}: {message}")


def _in_definitions(module: ast.Module, is_notebook: bool) -> Iterator[tuple[int, str]]:
    seen = set()
    for node in module.body:
        if isinstance(node, ast.FunctionDef) and not is_notebook:
            if node.name in seen:
                yield node.lineno, f"`{node.name}` is defined twice. Rename one."
            seen.add(node.name)
    for each in ast.walk(module):
        for decorator in getattr(each, "decorator_list", ()):
            name = ast.unparse(getattr(decorator, "func", decorator))
            if name in _MARKERS and not getattr(decorator, "args", None):
                yield decorator.lineno, f"write {_MARKERS[name]}."
            elif name in _MARKERS and not (each in module.body and type(each) in _marked(name)):
                yield decorator.lineno, f"@{name} goes on a plain function, outside any block."


def _marked(marker: str) -> tuple[type, ...]:
    return (ast.FunctionDef, ast.ClassDef) if marker == "mistake" else (ast.FunctionDef,)


def _in_calls(module: ast.Module) -> Iterator[tuple[int, str]]:
    checks = (
        node
        for node in module.body
        if isinstance(node, ast.FunctionDef) and "student" in (arg.arg for arg in node.args.args)
    )
    for node in chain.from_iterable(map(ast.walk, checks)):
        match node:
            case ast.Attribute(ast.Name("pytest"), attr) if attr not in ("approx", "raises"):
                advice = "Use `assert`, `assert_close` and @given."
                yield node.lineno, f"`pytest.{attr}` has no meaning in grading. {advice}"
