"""Which values a statement may change without assigning to their names.

Python allows no exact answer. What this misses, a wider reading of the file makes up for.
"""

import ast
import re
from collections.abc import Collection, Iterator, Sequence

from autograder.loading.names import DEFINITIONS, IMPORTS, bound_names, root_name
from autograder.loading.statements import Parsed

_CHANGING_METHOD = re.compile(r"(partial_)?fit(_\w+)?|pop\w*|set(default|_params)|\w*[^_]_")
_CHANGES_ITS_ARGUMENT = re.compile(
    r"fill\w*|put\w*|copyto|shuffle|heap\w+|insort\w*|at|(set|del)attr"
)


class Effects:
    def __init__(self, statements: Sequence[Parsed], harmless: Collection[str]) -> None:
        """Calls of the `harmless` functions are taken to change nothing."""
        self._definitions: dict[str, ast.AST] = {}
        self._imported: set[str] = set()
        self._aliases: dict[str, set[str]] = {}
        self._by_function: dict[str, tuple[set[str], bool]] = {}
        for each in statements:
            if isinstance(each.node, IMPORTS):
                self._imported |= each.binds
            elif isinstance(each.node, DEFINITIONS):
                if each.node.name not in harmless:
                    self._definitions[each.node.name] = each.node
            else:
                for alias, original in _aliases(each.node):
                    self._aliases.setdefault(alias, set()).add(original)

    def changed_by(self, statement: ast.stmt) -> set[str]:
        if isinstance(statement, IMPORTS):
            return set()
        if isinstance(statement, DEFINITIONS):
            return self._by_defining(statement) - self._imported - {""}
        names = self._by_running(statement)
        unread = list(names)
        while unread:
            originals = self._aliases.get(unread.pop(), set()) - names
            names |= originals
            unread += originals
        return names - {""}

    def _by_defining(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> set[str]:
        """A decorator or a base class may enter what is defined in a register."""
        names = set()
        for hook in (*node.decorator_list, *getattr(node, "bases", ())):
            names |= {root_name(hook), *self._by_calling(root_name(hook))[0]}
            names.update(map(root_name, getattr(hook, "args", ())))
        return names

    def _by_running(self, code: ast.AST) -> set[str]:
        names = set()
        for node in ast.walk(code):
            match node:
                case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
                    names.add(root_name(node))
                case ast.AugAssign(target):
                    names.add(root_name(target))
                case ast.Expr(ast.Call() as call):
                    names |= self._by_call(call, for_its_effect=True)
                case ast.Call():
                    names |= self._by_call(node, for_its_effect=False)
        return names

    def _by_call(self, call: ast.Call, *, for_its_effect: bool) -> set[str]:
        owner, method = root_name(call.func), getattr(call.func, "attr", "")
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        names = {root_name(keywords["out"])} if "out" in keywords else set()
        changed, changes_arguments = self._by_calling(owner)
        if changes_arguments:
            names.update(map(root_name, (*call.args, *keywords.values())))
        if method and owner not in self._imported:
            if for_its_effect or "inplace" in keywords or _CHANGING_METHOD.fullmatch(method):
                names.add(owner)
        elif _CHANGES_ITS_ARGUMENT.fullmatch(method or owner):
            names.update(map(root_name, call.args[:1]))
        return names | changed

    def _by_calling(self, function: str) -> tuple[set[str], bool]:
        """The globals that one of the student's functions changes, and whether its arguments."""
        if function not in self._definitions:
            return set(), False
        if function not in self._by_function:
            self._by_function[function] = set(), False  # for a function that calls itself
            nodes = list(ast.walk(definition := self._definitions[function]))
            declared = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
            parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
            local = {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
            changed = self._by_running(definition)
            self._by_function[function] = (
                declared | (changed - local - parameters),
                bool(changed & parameters - {"self"}),
            )
        return self._by_function[function]


def _aliases(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    """Pairs of names whose values may overlap, as after `row = X[0]` or `for m in [a, b]`."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Assign | ast.For):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = [name for target in targets for name in bound_names(target)]
            held = list(_held(node.value if isinstance(node, ast.Assign) else node.iter))
            yield from ((name, original) for name in names for original in held)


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
