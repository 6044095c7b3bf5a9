"""Where a student wrote each exercise, and so which file was worked on."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from autograder.loading.brief import Brief, Target
from autograder.loading.names import DEFINITIONS, bound_names, root_name
from autograder.loading.source import Source, importable
from autograder.loading.statements import Parsed


@dataclass(frozen=True)
class Definition:
    """Where a student wrote something."""

    source: Source
    statement: Parsed
    node: ast.stmt
    """The statement's own, or that of a method in it."""


Definitions = dict[str, Definition]


class Finder:
    """Finds what a file defines, or imports from another. Stubs don't count."""

    def __init__(self, modules: Mapping[str, Source], brief: Brief) -> None:
        self._modules = modules
        self._brief = brief
        self._found: dict[Source, Definitions] = {}

    def exercises(self, source: Source, targets: Sequence[Target]) -> Definitions:
        found = self.names(source)
        return {
            target.name: found[name]
            for target in targets
            for name in (target.names if target.is_variable else [target.name])
            if name in found
        }

    def names(self, source: Source) -> Definitions:
        """The top-level ones, and methods as `Class.method`."""
        if source not in self._found:
            found = self._found[source] = {}  # before the search, since imports may go round
            for each in source.statements:
                added = dict(self._added_by(Definition(source, each, each.node), found))
                if each.in_prose or each.is_aside:
                    added = {name: added[name] for name in added.keys() - found.keys()}
                found |= added
        return self._found[source]

    def _added_by(self, here: Definition, found: Definitions) -> Iterator[tuple[str, Definition]]:
        node = here.node
        if isinstance(node, ast.ImportFrom) and (origin := self._modules.get(node.module or "")):
            [alias], theirs = node.names, self.names(origin)
            if alias.name == "*":
                yield from list(theirs.items())
            yield from _renamed(theirs, alias.name, alias.asname or alias.name)
            return
        if not self._brief.awaits(here.statement):
            names = here.statement.binds
            if not isinstance(node, DEFINITIONS):  # `f = f(X)` is no new definition
                names = frozenset(n for n in names if n in self._brief.variables or n not in found)
            yield from ((name, here) for name in names)
        if isinstance(node, ast.ClassDef):
            yield from self._methods(node, here, found)
        elif self._brief.has_methods:
            yield from _attached(here, found)

    def _methods(
        self, node: ast.ClassDef, here: Definition, found: Definitions
    ) -> Iterator[tuple[str, Definition]]:
        own = {
            f"{node.name}.{name}": member for member in node.body for name in bound_names(member)
        }
        for base in reversed(node.bases):
            for name, inherited in _renamed(found, root_name(base), node.name):
                if name != node.name and name not in own:
                    yield name, inherited
        for name, member in own.items():
            if not self._brief.is_unstarted(member):
                yield name, Definition(here.source, here.statement, member)


def _renamed(found: Definitions, old: str, new: str) -> list[tuple[str, Definition]]:
    """A name with its methods."""
    return [(new + n[len(old) :], found[n]) for n in found if n.partition(".")[0] == old]


def _attached(here: Definition, found: Definitions) -> Iterator[tuple[str, Definition]]:
    """The methods that a statement puts into a class which is defined above it."""
    match here.node:
        case ast.Assign([ast.Name(owner)], ast.Name(original)):
            yield from _renamed(found, original, owner)
        case ast.Assign([ast.Attribute(ast.Name(owner), method)], value) | ast.Expr(
            ast.Call(ast.Name("setattr"), [ast.Name(owner), ast.Constant(method), value])
        ):
            yield f"{owner}.{method!s}", found.get(getattr(value, "id", ""), here)
        case ast.FunctionDef(method, decorator_list=[ast.Call(args=[ast.Name(owner)]), *_]):
            yield f"{owner}.{method}", here


def choose_main(
    sources: Sequence[Source], module: str, brief: Brief
) -> tuple[Source, list[Source]]:
    """The file with the most work on a module's exercises, and others that it may not replace."""
    if len(sources) == 1:
        return sources[0], []
    finder = Finder(importable(sources), brief)
    targets = [each for each in brief.targets.values() if each.module == module]
    work = {
        source: {
            name: definition
            for name, definition in finder.exercises(source, targets).items()
            if not isinstance(definition.node, ast.ImportFrom)
        }
        for source in sources
    }

    def merit(source: Source) -> tuple[int, ...]:
        broken = {t.name for t in targets for each in source.broken if t.name in each.defines}
        own = sum(definition.source is source for definition in work[source].values())
        is_named = source.path.stem.lower() == module.lower()
        is_module = not source.listing.is_notebook
        return (
            len(broken.union(work[source])),
            is_named,
            own + len(broken),
            is_module,
            -len(source.path.parts),
        )

    main = max(sources, key=merit)
    return main, [other for other in sources if _is_rival(work[other], work[main])]


def _is_rival(other: Definitions, main: Definitions) -> bool:
    """One that was left halfway or sooner is a draft, unless it holds what the main file lacks."""
    if not other.keys() <= main.keys():
        return True
    pairs = ((other[name].node, main[name].node) for name in other)
    return 2 * len(other) > len(main) and any(
        theirs is not ours and ast.dump(theirs) != ast.dump(ours) for theirs, ours in pairs
    )
