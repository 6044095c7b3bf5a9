"""What students and the grader need installed. The grader's versions are those that build."""

import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib import import_module, metadata
from typing import Any

from autograder.sandbox.libraries import modules_installed_with

DISTRIBUTION = "ml-autograder"
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"

_FROM_CONDA = {"torch": "pytorch-cpu"}
"""The build that pip would install on Linux brings gigabytes of GPU libraries."""

_TOOLS = {"hypothesis", "matplotlib", "numpy", "pytest"}
"""Every handout asks for these, and each is installed under the name that it is imported by."""

_EVERYDAY_MODULES = ("collections", "copy", "functools", "heapq", "itertools", "math", "operator",
                     "random", "statistics", "typing", "numpy.linalg", "numpy.random")  # fmt: skip


def student_packages(libraries: Iterable[str], imported: Iterable[str]) -> dict[str, str]:
    """What to install for each import: the grader's release of a library, and any of the rest."""
    packages = {module: name for module in imported if (name := _distribution(module))}
    for module in ("numpy", *libraries):
        if name := _distribution(module):
            packages[module] = f"{name}=={_release(name)}.*"
    return dict(sorted(packages.items()))


def importable(libraries: Iterable[str]) -> set[str]:
    """In the grader, a listed library brings along those that it depends on."""
    others = set(libraries) - {"numpy"}
    return {"numpy", *others, *(modules_installed_with(others) if others else ())}


def student_requirements(packages: dict[str, str]) -> str:
    tools = {*(_TOOLS - packages.keys()), "jupyterlab", "otter-grader>=7,<8"}
    return "\n".join(
        [f"# The grader runs Python {PYTHON}.", *sorted({*packages.values(), *tools}), ""]
    )


def grader_versions(libraries: Iterable[str]) -> dict[str, Any]:
    """The releases, and the names in the modules where another release is likeliest to differ."""
    modules = {module: _distribution(module) for module in ("numpy", *libraries)}
    releases = {module: _release(name) for module, name in modules.items() if name}
    return {
        "releases": {"Python": PYTHON, **releases},
        "names": {module: _names_in(module) for module in (*_EVERYDAY_MODULES, *releases)},
    }


def grader_requirements(libraries: Iterable[str]) -> tuple[list[str], list[str]]:
    """For pip and for conda: what grading needs, as it is installed here, so that marks agree."""
    needed = [line for line in metadata.requires(DISTRIBUTION) or [] if "extra ==" not in line]
    names = set(filter(None, map(_distribution, libraries)))
    return (
        sorted({_pinned(line) for line in [*needed, *names - _FROM_CONDA.keys()]}),
        [f"{package}={_release(name)}" for name, package in _FROM_CONDA.items() if name in names],
    )


def _distribution(module: str) -> str | None:
    """scikit-learn for `sklearn`. A name that isn't installed here is never guessed."""
    if module in _TOOLS or module in sys.stdlib_module_names:  # spares a slow search
        return module if module in _TOOLS else None
    return min(_installed().get(module, ()), default=None)


_installed = cache(metadata.packages_distributions)


def _release(distribution: str) -> str:
    """Without the patch number, which changes no interface."""
    return ".".join(metadata.version(distribution).partition("+")[0].split(".")[:2])


def _names_in(module: str) -> str:
    """Submodules are left out, since they come and go with what has been imported."""
    names = vars(import_module(module)).items()
    own = {name for name, value in names if not isinstance(value, type(sys))}
    return " ".join(sorted(name for name in own if not name.startswith("_")))


def _pinned(requirement: str) -> str:
    name = re.split(r"[^\w.-]", requirement)[0]
    try:
        return f"{name}=={metadata.version(name).partition('+')[0]}"
    except metadata.PackageNotFoundError:  # it is for Linux only, and this isn't Linux
        return requirement
