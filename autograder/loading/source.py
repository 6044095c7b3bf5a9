"""One parsed file of a submission, and which of its files was worked on."""

import ast
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.loading.listing import Listing
from autograder.loading.parsing import Broken, Parsed, parse_listing
from autograder.loading.selecting import bound_names, is_stub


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

    def module_name(self, beside: "Source") -> str | None:
        """The name by which `beside` would import this file, if it could."""
        if self.listing.is_notebook:
            return None
        folder = next(up for up in beside.path.parents if self.path.is_relative_to(up))
        parts = self.path.relative_to(folder).with_suffix("").parts
        return ".".join(part for part in parts if part != "__init__") or None


@dataclass(frozen=True)
class Written:
    """Where a student wrote a function."""

    source: Source
    statement: Parsed


def written_in(
    source: Source, sources: Sequence[Source], exercises: Collection[str], depth: int = 0
) -> dict[str, Written]:
    """The exercises that a file defines or imports from another, stubs aside."""
    written: dict[str, Written] = {}
    for each in source.statements:
        node = each.node
        if isinstance(node, ast.ImportFrom):
            origin = [other for other in sources if other.module_name(source) == node.module]
            if origin and origin[0] is not source and depth < 2:
                names = {alias.name for alias in node.names}
                theirs = written_in(origin[0], sources, exercises, depth + 1)
                written |= {name: theirs[name] for name in theirs if names & {name, "*"}}
                found = set(bound_names(node)) - names
            else:
                found = set(bound_names(node)) - set(written)
        elif is_stub(node):
            continue
        elif isinstance(node, ast.FunctionDef) and not (each.in_prose or each.in_main_guard):
            found = {node.name}
        else:
            found = set(bound_names(node)) - set(written)
        written |= {name: Written(source, each) for name in found if name in exercises}
    return written


def choose_main(
    sources: Sequence[Source], assignment: str, exercises: Collection[str]
) -> tuple[Source, list[Source]]:
    """The file with the most work in it, and any others whose work it doesn't replace.

    A file with fewer exercises written is an earlier draft, unless it holds one that the main
    file lacks. One with as many, in other words, is a rival.
    """
    if len(sources) == 1:
        return sources[0], []
    work = {source: written_in(source, sources, exercises) for source in sources}

    def merit(source: Source) -> tuple[int, int, bool, bool, int]:
        own = sum(written.source is source for written in work[source].values())
        attempted = sum(bool(broken.defines & set(exercises)) for broken in source.broken)
        is_named = source.path.stem.lower() == assignment.lower()
        return (
            len(work[source]),
            own + attempted,
            is_named,
            not source.listing.is_notebook,
            -len(source.path.parts),
        )

    main = max(sources, key=merit)
    return main, [other for other in sources if _is_rival(work[other], work[main])]


def _is_rival(other: Mapping[str, Written], main: Mapping[str, Written]) -> bool:
    if not other.keys() <= main.keys():
        return True
    return len(other) == len(main) and any(
        ast.dump(other[name].statement.node) != ast.dump(main[name].statement.node) for name in main
    )
