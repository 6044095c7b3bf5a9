"""Which values a statement may change without assigning to their names.

Python allows no exact answer. What this misses, a wider reading of the file makes up for.
"""

import ast
import re
from collections.abc import Collection, Sequence

from autograder.loading.footprint import Call
from autograder.loading.names import DEFINITIONS, IMPORTS, root_name
from autograder.loading.statements import Parsed

_CHANGES_ITS_OBJECT = re.compile(r"(partial_)?fit(_\w+)?|pop\w*|set(default|_params)|\w*[^_]_")
_CHANGES_ITS_ARGUMENT = re.compile(r"fill\w*|put\w*|copyto|shuffle|heap\w+|at|(set|del)attr")
_DEEPEST_CALL = 20


class Effects:
    def __init__(self, statements: Sequence[Parsed], harmless: Collection[str]) -> None:
        """Calls of the `harmless` functions are taken to change nothing."""
        self._definitions: dict[str, Parsed] = {}
        self._imported: set[str] = set()
        self._aliases: dict[str, set[str]] = {}
        self._by_function: dict[str, tuple[set[str], bool]] = {}
        for each in statements:
            if isinstance(each.node, IMPORTS):
                self._imported |= each.binds
            elif isinstance(each.node, DEFINITIONS):
                if each.node.name not in harmless:
                    self._definitions[each.node.name] = each
            else:
                for alias, original in each.footprint.aliases:
                    self._aliases.setdefault(alias, set()).add(original)

    def changed_by(self, statement: Parsed) -> set[str]:
        if isinstance(statement.node, IMPORTS):
            return set()
        if isinstance(statement.node, DEFINITIONS):
            return self._by_defining(statement.node) - self._imported - {""}
        names = self._by_running(statement, 0)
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
            names |= {root_name(hook), *self._by_function_named(root_name(hook), 0)[0]}
            names.update(map(root_name, getattr(hook, "args", ())))
        return names

    def _by_running(self, code: Parsed, depth: int) -> set[str]:
        footprint = code.footprint
        return footprint.written_into.union(*(self._by_call(c, depth) for c in footprint.calls))

    def _by_call(self, call: Call, depth: int) -> set[str]:
        names, changes_arguments = self._by_function_named(call.owner, depth)
        if changes_arguments:
            names = names.union(call.arguments)
        if call.method and call.owner not in self._imported:
            if call.is_for_its_effect or _CHANGES_ITS_OBJECT.fullmatch(call.method):
                return names | {call.owner}
        elif _CHANGES_ITS_ARGUMENT.fullmatch(call.method or call.owner):
            return names.union(call.arguments[:1])
        return names

    def _by_function_named(self, name: str, depth: int) -> tuple[set[str], bool]:
        """The globals that one of the student's functions changes, and whether its arguments."""
        if name not in self._definitions or depth > _DEEPEST_CALL:
            return set(), False
        if name not in self._by_function:
            self._by_function[name] = set(), False  # for a function that calls itself
            body = self._definitions[name].footprint
            changed = self._by_running(self._definitions[name], depth + 1)
            self._by_function[name] = (
                body.declared_global | (changed - body.assigned - body.parameters),
                bool(changed & body.parameters - {"self"}),
            )
        return self._by_function[name]
