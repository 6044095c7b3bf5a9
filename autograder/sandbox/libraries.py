"""Import an assignment's libraries, and find all that they may need later."""

import ctypes
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import Refusal
from autograder.sandbox.samples import SAMPLES

if TYPE_CHECKING:
    from importlib.metadata import Distribution

_REQUIREMENT = re.compile(r"([\w.-]+)\s*(?:\[(.*?)\])?(?:.*extra *== *['\"](.+?)['\"])?")


@dataclass(frozen=True)
class Libraries:
    names: frozenset[str]
    """What can be imported: the listed libraries, and what they depend on."""
    paths: frozenset[Path]


def import_libraries(listed: Sequence[str]) -> Libraries:
    """NumPy needs nothing else, so alone it is spared the search through all that is installed."""
    others = [name for name in listed if name.partition(".")[0] != "numpy"]
    before = set(sys.modules)
    for name in listed:
        try:
            import_module(name)
            if name in others:
                _warm_up(name)
        except Exception as error:
            raise Refusal(f"The library `{name}` doesn't work here: {error!r}") from error
    imported = {name.partition(".")[0] for name in {*listed, *sys.modules.keys() - before}}
    names = {"numpy", *imported - sys.stdlib_module_names - {"autograder"}}
    names = {name for name in names if name in listed or any(_places_of(name))}
    paths = {place for name in names for place in _places_of(name)}
    if others:
        installed = set(_installed_with(names))
        _load_extensions(installed | paths)
        names |= _modules_among(installed)
        paths |= installed
    return Libraries(frozenset(names), frozenset(paths))


def modules_installed_with(names: set[str]) -> set[str]:
    """What these modules' distributions, and all that they need, make importable."""
    return _modules_among(_installed_with(names))


def _warm_up(name: str) -> None:
    """What a library leaves until its first use, every fork would have to do again."""
    library = sys.modules[name]
    for public in getattr(library, "__all__", ()):
        with suppress(Exception):
            getattr(library, public)
    exec(SAMPLES.get(name, ""), {})


def _places_of(name: str) -> Iterator[Path]:
    spec = getattr(sys.modules.get(name), "__spec__", None)
    if spec and spec.name == name:
        places = spec.submodule_search_locations or [spec.origin] * spec.has_location
        yield from map(Path, places)


def _installed_with(names: set[str]) -> Iterator[Path]:
    """The files and folders of the distributions that hold these modules, and of all they need."""
    from importlib import metadata

    wanted = [
        (each, "")
        for each in metadata.distributions()
        if names & {entry.partition(".")[0] for entry in _entries_of(each)}
    ]
    seen = set()
    while wanted:
        distribution, extras = wanted.pop()
        if (key := (distribution.name, extras)) in seen:
            continue
        seen.add(key)
        yield from (Path(str(distribution.locate_file(each))) for each in _entries_of(distribution))
        if (distribution.read_text("INSTALLER") or "").strip() == "conda":
            yield from Path(sys.base_prefix, "lib").glob("*.so*")  # MKL opens these as it goes
        for requirement in filter(None, map(_REQUIREMENT.match, distribution.requires or ())):
            name, its_extras, extra = requirement.groups("")
            if not extra or extra in extras.replace(" ", "").split(","):
                with suppress(metadata.PackageNotFoundError):  # it is for another system
                    wanted.append((metadata.distribution(name), its_extras))


def _entries_of(distribution: "Distribution") -> set[str]:
    """What it put into its site folder. `Distribution.files` would take seconds to say."""
    listing = distribution.read_text("RECORD") or distribution.read_text("top_level.txt") or ""
    return set(re.findall(r"(?m)^\w[^/,\s]*", listing)) - {"__pycache__"}


def _modules_among(paths: Iterable[Path]) -> set[str]:
    endings = (".py", *EXTENSION_SUFFIXES)
    names = (path.name for path in paths if path.name.isidentifier() or path.name.endswith(endings))
    return {name.partition(".")[0] for name in names}


def _load_extensions(paths: Iterable[Path]) -> None:
    """This brings in the system's shared libraries that they need, wherever those are."""
    for path in paths:
        files = [os.path.join(top, name) for top, _, names in os.walk(path) for name in names]  # noqa: PTH118
        for file in files or [str(path)]:
            if file.endswith((EXTENSION_SUFFIXES[0], ".abi3.so")):
                with suppress(OSError):
                    ctypes.CDLL(file)
