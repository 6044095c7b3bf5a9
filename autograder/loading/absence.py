"""Why an exercise has nothing to run."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from autograder.loading.brief import Target
from autograder.loading.finder import Definition
from autograder.loading.names import DEFINITIONS, IMPORTS, bound_names
from autograder.loading.selection import Selection
from autograder.loading.statements import Broken


@dataclass(frozen=True)
class Absence:
    kind: Literal["syntax_error", "not_started", "missing"]
    message: str
    file: str = ""
    line: int = 0


def absence_of(target: Target, selection: Selection, written: Definition | None) -> Absence | None:
    """None if there may be something to run."""
    home, noun = selection.homes[target.name], target.kind
    if written:
        return None
    if broken := broken_definition(target, selection):
        what = "the code that sets it" if target.is_variable else f"this {noun}"
        message = f"Python can't read {what} at {home.listing.label(broken.error_line)}"
        return Absence(
            "syntax_error", f"{message}: {broken.error}.", home.listing.file, broken.error_line
        )
    reflective = (e for e in selection.statements if e.is_reflective and not e.is_the_handouts)
    if not all(selection.brief.is_given(each.node) for each in reflective):
        return None
    mentions = (each for each in selection.statements if target.name in each.mentions)
    if any(target.name in each.facts.stores - each.binds for each in mentions):
        return None  # as when a function defines it as a global
    near = _near_name(target, selection)
    if _has_stub(target, selection):
        return Absence("not_started", f"This exercise is not started.{near}")
    if _may_come_from_elsewhere(target, selection) and not near:
        return None
    name = target.names[0] if target.is_variable else target.name
    return Absence("missing", f"There is no {noun} named `{name}`.{near}")


def broken_definition(target: Target, selection: Selection) -> Broken | None:
    names = {target.name, *target.names}
    broken = reversed(selection.homes[target.name].broken)
    return next((each for each in broken if names & each.defines), None)


def _defined(selection: Selection) -> Iterator[tuple[str, ast.stmt]]:
    for each in selection.statements:
        if not isinstance(each.node, IMPORTS):
            yield from ((name, each.node) for name in each.binds)
        if isinstance(each.node, ast.ClassDef):
            for member in each.node.body:
                yield from ((f"{each.node.name}.{name}", member) for name in bound_names(member))


def _has_stub(target: Target, selection: Selection) -> bool:
    if not target.is_variable:
        return any(name == target.name for name, _ in _defined(selection))
    is_marked = selection.places_in(selection.homes[target.name]).marks(target)
    return bool(selection.steps_of(target) or is_marked)


def _may_come_from_elsewhere(target: Target, selection: Selection) -> bool:
    """From a star import or, for a method, from whatever else went into its class."""
    makers = selection.for_functions
    if target.kind == "method":
        for node in (each.node for each in makers.of(target.names[0])):
            if not isinstance(node, ast.ClassDef) or node.bases or node.decorator_list:
                return True
    return bool(makers.of("*"))


def _near_name(target: Target, selection: Selection) -> str:
    """A sentence on what the student may have meant for it, if there is something."""
    brief, name = selection.brief, target.names[0] if target.is_variable else target.name
    known = {*brief.targets, *brief.functions, *brief.variables}
    others = {
        other.lower(): other
        for other, node in _defined(selection)
        if other not in known
        and not (brief.is_unstarted(node) or brief.is_given(node))
        and isinstance(node, DEFINITIONS) != target.is_variable
    }
    own = name.rpartition(".")[2].lower()
    if misplaced := [
        others[o] for o in others if o.rpartition(".")[2] == own and o != name.lower()
    ]:
        return f" There is a `{misplaced[0]}`: check its indentation and the name of its class."
    if near := get_close_matches(name.lower(), others, n=1, cutoff=0.8):
        return f" There is a `{others[near[0]]}`, but the checks look for exactly `{name}`."
    for outer, node in _defined(selection):
        inner = (each for each in ast.walk(node) if isinstance(each, DEFINITIONS))
        if isinstance(node, ast.FunctionDef) and any(
            e.name == own and e is not node for e in inner
        ):
            return f" It is defined inside `{outer}`, where the checks can't reach it."
    return ""
