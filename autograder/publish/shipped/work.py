"""Your code as one text: the module or the cells that you ran, below its helper modules."""

import ast
import builtins
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import decode_source
from itertools import chain
from pathlib import Path
from typing import Any

from autograder.course.definitions import bound_names, imported_modules
from autograder.diagnosis.signs import functions_behind
from autograder.loading.bans import SYNTAX, live_children


@dataclass(frozen=True)
class Use:
    name: str
    """In full, as `numpy.linalg.solve`, however the code spells it. Or as `for`, or `.sort`."""
    line: int
    is_certain: bool
    """Whether no `if` or `try` stands around it."""


class Work:
    def __init__(self, namespace: dict[str, Any], provided: Collection[str] = ()) -> None:
        cells = namespace.get("In") or [_text_of(Path(namespace.get("__file__", "")))]
        cells = list(filter(_parses, cells))
        helpers: list[str] = []
        self.own_modules: list[str] = []
        """Those that it imports, directly or not."""
        for text in chain(cells, helpers):
            for _, module in imported_modules(_parse(text)):
                if module not in (*self.own_modules, *provided) and _is_local(module):
                    self.own_modules.append(module)
                    helpers += filter(_parses, [_text_of(Path(f"{module}.py"))])
        self.text = "\n".join([*helpers, *cells])
        self.tree = _parse(self.text)
        built_in = vars(builtins).keys() - bound_names(self.tree)
        self._meanings = {name: f"builtins.{name}" for name in built_in} | dict(_aliases(self.tree))

    def quote(self, line: int) -> str:
        return "    " + self.text.split("\n")[line - 1].strip()

    def code_of(self, names: Collection[str], others: Collection[str] = ()) -> list[ast.stmt]:
        """The functions that some names are made of, or the last statement that sets each."""
        code: list[ast.stmt] = []
        for name in names:
            setting = [node for node in self.tree.body if name in bound_names(node)]
            code += functions_behind(self.tree, name, others) or setting[-1:]
        return code

    def uses_in(self, code: ast.stmt) -> Iterator[Use]:
        """Its loops and the like, and what it takes from Python and from imported modules."""
        own = bound_names(ast.Module(getattr(code, "body", []), []))
        own |= {each.arg for each in ast.walk(code) if isinstance(each, ast.arg)}
        unread: list[tuple[Any, bool]] = [(code, True)]
        for node, is_certain in unread:
            names = [word for word, kinds in SYNTAX.items() if isinstance(node, kinds)]
            names += [f".{node.attr}"] if isinstance(node, ast.Attribute) else []
            if isinstance(node, ast.Name | ast.Attribute):
                root, dot, rest = ast.unparse(node).partition(".")
                if root in self._meanings and root not in own:
                    names.append(self._meanings[root] + dot + rest)
            yield from (
                Use(name, getattr(node, "lineno", code.lineno), is_certain) for name in names
            )
            is_certain &= not isinstance(node, ast.If | ast.IfExp | ast.Try)
            unread += [(child, is_certain) for child in live_children(node)]


def _is_local(module: str) -> bool:
    return Path(f"{module}.py").is_file() or any(Path(module).glob("*.py"))


def _text_of(path: Path) -> str:
    with suppress(OSError, SyntaxError, ValueError):
        return decode_source(path.read_bytes())
    return ""


def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # Python gave them when it ran the code
        return ast.parse(text)


def _parses(text: str) -> bool:
    with suppress(SyntaxError, ValueError):
        return bool(_parse(text))
    return False


def _aliases(tree: ast.Module) -> Iterator[tuple[str, str]]:
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
    for node in sorted(imports, key=lambda node: node.lineno):
        for alias in node.names:
            if isinstance(node, ast.Import):
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)
            elif not node.level:
                yield alias.asname or alias.name, f"{node.module}.{alias.name}"
