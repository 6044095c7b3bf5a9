"""What puts students in one group, and a heading for it that is true of them all."""

import ast
import re
from collections.abc import Sequence

from autograder.diagnosis.evidence import digest
from autograder.diagnosis.repair.slips import Slip, are_certain
from autograder.diagnosis.trees import bound_in
from autograder.grading.result import Cause, ExerciseResult

_SETTLED = ("mistake:", "sign:", "pattern:")
_PRONOUNS = {"you": "they", "your": "their", "yours": "theirs", "yourself": "themselves"}


def cause_of(heading: str, *traits: object) -> Cause:
    """The heading is part of the key, so it can't be false of anyone who has that key."""
    return Cause(digest([heading, *traits]), heading)


def cause_of_fix(result: ExerciseResult, tree: ast.Module, slips: Sequence[Slip]) -> Cause | None:
    """A repair regroups those of whom only the symptoms were known."""
    if result.cause and result.cause.key.startswith(_SETTLED):
        return result.cause
    own = {*bound_in(tree)}
    fixes = sorted(
        (e.words, *(sorted(each.keys() - own) for each in e.change.labels)) for e in slips
    )
    # An edit that only moves lines or swaps variables may mend quite different things.
    is_vague = not any(removed or added for _, removed, added in fixes)
    if are_certain(slips):
        heading = f"Their code has {listed(sorted({each.words for each in slips}))}."
    else:
        heading = f"Their repair {listed(sorted({each.deed for each in slips}))}."
    return cause_of(heading, fixes, is_vague and result.behaviour)


def of_students(message: str) -> str:
    """The first sentence of a listed mistake's message that states something, said of them."""

    def turned(found: re.Match[str]) -> str:
        word = _PRONOUNS[found[0].lower()]
        return word.capitalize() if found[0][0] == "Y" else word

    sentences = re.split(r"(?<=[.?!]) (?=[A-Z`])", message)
    first = next((each for each in sentences if not each.startswith("Look at")), message)
    return re.sub(rf"(?i)\b({'|'.join(_PRONOUNS)})\b", turned, first)


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if items[1:] else "".join(items)
