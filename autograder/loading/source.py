"""The parsed files of a submission."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.loading.brief import Brief
from autograder.loading.listing import Listing, Unreadable, read_listing
from autograder.loading.magics import WRITTEN_FILE
from autograder.loading.parser import parse_listing
from autograder.loading.statements import Broken, Parsed

MOST_FILES = 200


@dataclass(frozen=True, eq=False)
class Source:
    listing: Listing
    statements: list[Parsed]
    broken: list[Broken]

    @classmethod
    def read(cls, file: str, data: bytes) -> "Source":
        listing = read_listing(file, data)
        return cls(listing, *parse_listing(listing))

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.listing.file)


def read_sources(files: Mapping[str, bytes], brief: Brief) -> tuple[list[Source], list[str]]:
    """The student's own files, and a sentence on each that can't be read."""
    if len(files) > MOST_FILES:
        raise Unreadable(f"There are more than {MOST_FILES} modules and notebooks.")
    sources, problems = [], []
    for file in sorted(files):
        try:
            if not is_the_courses(file, brief):
                sources.append(Source.read(file, files[file]))
        except Unreadable as problem:
            problems.append(f"`{file}` {problem}.")
    if not sources:
        raise Unreadable(" ".join(problems) or "There is no `.py` file or notebook with your work.")
    return sources, problems


def is_the_courses(file: str, brief: Brief) -> bool:
    path = PurePosixPath(file)
    is_provided = path.suffix == ".py" and path.stem in brief.provided
    return is_provided or f"checks_{brief.name}" in path.parent.parts


def written_modules(notebook: Source) -> Iterator[Source]:
    """Those that its cells write with `%%writefile`."""
    for cell in notebook.listing.code[:MOST_FILES]:
        if written := WRITTEN_FILE.match(cell.text):
            yield Source.read(written[1], cell.text[written.end() :].encode())


def importable(sources: Sequence[Source], beside: Source | None = None) -> dict[str, Source]:
    """Modules under every name that a search path could give them. The nearest takes a name."""
    run = re.findall(r"%run .*?(\w+\.ipynb)", beside.listing.text) if beside else []
    modules = [each for each in sources if not each.listing.is_notebook or each.path.name in run]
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


def named_modules(
    graded: Mapping[str, Source], available: Mapping[str, Source], brief: Brief
) -> dict[str, Source]:
    """The graded files, and those that they may import, by module name."""
    named: dict[str, Source] = {}
    for module, source in graded.items():
        if source not in named.values():
            # A browser or an LMS may have renamed it.
            is_free = not source.listing.is_notebook and (
                len(graded) > 1 or module not in available
            )
            named[module if is_free or available.get(module) is source else f"_{module}"] = source
    others = {name: source for name, source in available.items() if name not in named}
    texts = [*brief.provided.values(), *(source.listing.text for source in named.values())]
    while texts:
        text = texts.pop()
        for name in [name for name in others if name.rpartition(".")[2] in text]:
            named[name] = others.pop(name)
            texts.append(named[name].listing.text)
    return named
