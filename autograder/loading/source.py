"""The parsed files of a submission, and which of them was worked on."""

import ast
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.loading.listing import Listing
from autograder.loading.names import bound_names, is_stub
from autograder.loading.parser import Broken, Parsed, parse_listing


@dataclass(frozen=True, eq=False)
class Source:
    listing: Listing
    statements: list[Parsed]
    broken: list[Broken]

    @classmethod
    def parse(cls, listing: Listing) -> "Source":
        return cls(listing, *parse_listing(listing))

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.listing.file)


@dataclass(frozen=True)
class Definition:
    """Where a student wrote a function."""

    source: Source
    statement: Parsed


Definitions = dict[str, Definition]


def importable(sources: Sequence[Source], beside: Source | None = None) -> dict[str, Source]:
    """Modules under every name that a search path could give them. The nearest takes a name."""
    modules = [each for each in sources if not each.listing.is_notebook and each is not beside]
    modules.sort(
        key=lambda each: (
            not beside or each.path.parent != beside.path.parent,
            len(each.path.parts),
        )
    )
    names: dict[str, Source] = {}
    for source in modules:
        parts = [part for part in source.path.with_suffix("").parts if part != "__init__"]
        for start in range(len(parts)):
            names.setdefault(".".join(parts[start:]), source)
    return names


class Finder:
    """Finds the exercises that a file defines, or imports from another. Stubs don't count."""

    def __init__(self, modules: Mapping[str, Source], exercises: Collection[str]) -> None:
        self._modules = modules
        self._exercises = exercises
        self._found: dict[Source, Definitions] = {}

    def definitions(self, source: Source) -> Definitions:
        if source not in self._found:
            found = self._found[source] = {}  # before the search, since imports may go round
            for each in source.statements:
                found |= self._added_by(each, source, found)
        return self._found[source]

    def _added_by(self, each: Parsed, source: Source, found: Definitions) -> Definitions:
        node, names = each.node, set(bound_names(each.node))
        if isinstance(node, ast.ImportFrom) and (origin := self._modules.get(node.module or "")):
            [alias] = node.names
            if not alias.asname:
                theirs = self.definitions(origin)
                return {name: theirs[name] for name in theirs if alias.name in (name, "*")}
        if is_stub(node):
            return {}
        if not isinstance(node, ast.FunctionDef) or each.in_prose or each.in_main_guard:
            names -= found.keys()
        return {name: Definition(source, each) for name in names if name in self._exercises}


def choose_main(
    sources: Sequence[Source], assignment: str, exercises: Collection[str]
) -> tuple[Source, list[Source]]:
    """The file with the most work in it, and any others whose work it may not replace."""
    if len(sources) == 1:
        return sources[0], []
    finder = Finder(importable(sources), exercises)
    work = {
        source: {
            name: definition
            for name, definition in finder.definitions(source).items()
            if not isinstance(definition.statement.node, ast.ImportFrom)
        }
        for source in sources
    }

    def merit(source: Source) -> tuple[int, ...]:
        broken = {name for each in source.broken for name in each.defines if name in exercises}
        own = sum(definition.source is source for definition in work[source].values())
        is_named = source.path.stem.lower() == assignment.lower()
        is_module = not source.listing.is_notebook
        return (
            len(broken.union(work[source])),
            own + len(broken),
            is_named,
            is_module,
            -len(source.path.parts),
        )

    main = max(sources, key=merit)
    return main, [other for other in sources if _is_rival(work[other], work[main])]


def _is_rival(other: Definitions, main: Definitions) -> bool:
    """One that was left halfway or sooner is a draft, unless it holds what the main file lacks."""
    if not other.keys() <= main.keys():
        return True
    pairs = ((other[name].statement.node, main[name].statement.node) for name in other)
    return 2 * len(other) > len(main) and any(
        theirs is not ours and ast.dump(theirs) != ast.dump(ours) for theirs, ours in pairs
    )
