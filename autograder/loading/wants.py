"""What a failed exercise lacked, and the code that may have supplied it on the student's machine.

A name that nothing could have made is a typo, and is worth neither a second run nor a flag.
"""

import re
from collections.abc import Iterator

from autograder.boundary.errors import Raised
from autograder.loading.brief import Target
from autograder.loading.selection import Selection
from autograder.loading.source import Source

_GLOBAL = re.compile(
    r"(?:Error: name|import name|module '\S+' has no attribute|is named) ['`](\w+)"
)
_ATTRIBUTE = re.compile(r"AttributeError: .* has no attribute '(\w+)'")
_UNLOADED = re.compile(r"`(\w+)` couldn't be loaded\. (?!NotImplementedError|NameError)")
_REFUSED = re.compile(r"`([\w-]+)\S*` isn't available here")
_HISTORY = re.compile(r"_{1,3}|_i{1,3}|_i?\d+|_[io]h|In|Out")
_LIBRARIES = """autograd cvxopt cvxpy jax keras numba pandas polars scipy sklearn statsmodels sympy
    tensorflow torch xgboost"""
"""To use one that isn't allowed is a plain mistake. Any other module may be the student's own."""


def cause_of_want(error: Raised, target: Target, selection: Selection) -> str:
    """A sentence for a person, or none. It doesn't quote the error, which may quote a case."""
    text = f"{error.error}: {error.message}"
    if refused := _REFUSED.search(text):
        is_library = refused[1] in _LIBRARIES.split()
        return "" if is_library else "The code imports a module that the grader doesn't have."
    # A variable's own code runs on loading, so that is where its plain mistakes show.
    if (found := _UNLOADED.search(text)) and not target.is_variable:
        return supplier(found[1], selection)
    if found := _GLOBAL.search(text):
        if _HISTORY.fullmatch(found[1]) and selection.homes[target.name].listing.runs_in_cells:
            return "The code uses IPython's history, such as `_`, which the grader doesn't keep."
        is_anothers = found[1] in (selection.brief.functions | selection.brief.variables)
        return "" if is_anothers and found[1] not in target.names else supplier(found[1], selection)
    if found := _ATTRIBUTE.search(text):
        return supplier(f".{found[1]}", selection)
    return ""


def supplier(name: str, selection: Selection) -> str:
    """A sentence on the first code that may make a global, or an `.attribute`, if there is any."""
    for source, line, what in _suppliers(name, selection):
        place = f"{source.listing.label(line)} of `{source.listing.file}`"
        return f"A failed exercise lacks something that may come from {place}, {what}."
    return ""


def _suppliers(name: str, selection: Selection) -> Iterator[tuple[Source, int, str]]:
    brief = selection.brief
    for source in selection.sources:
        for each in source.statements:
            if each.is_the_handouts:
                continue
            if each.is_reflective and not brief.is_given(each.node):
                yield source, each.first_line, "which the grader may not run as it ran at home"
            elif name in each.facts.stores and not brief.awaits(each):
                yield source, each.first_line, "which failed or didn't make it here"
            elif "*" in each.binds and not each.footprint.imported <= selection.present:
                yield source, each.first_line, "which imports a module that the grader doesn't have"
        for broken in source.broken:
            code = "\n".join(source.listing.lines[broken.first_line - 1 : broken.last_line])
            if name in broken.defines or re.search(rf"(?m)^{re.escape(name)}\b", code):
                yield source, broken.error_line, "which the grader's Python can't read"
