"""What puts students in one group, and a heading for it that is true of them all."""

import ast
import re
from collections.abc import Sequence

from autograder.diagnosis.evidence import digest
from autograder.diagnosis.repair.drafts import Draft
from autograder.grading.result import Cause, ExerciseResult

_SETTLED = ("mistake:", "sign:", "pattern:")
_PRONOUNS = {"you": "they", "your": "their", "yours": "theirs", "yourself": "themselves"}


def cause_of(heading: str, *traits: object) -> Cause:
    """The heading is part of the key, so it can't be false of anyone who has that key."""
    return Cause(digest([heading, *traits]), heading)


def cause_of_fix(result: ExerciseResult, draft: Draft) -> Cause | None:
    """A repair regroups those of whom only the symptoms were known."""
    if result.cause and result.cause.key.startswith(_SETTLED):
        return result.cause
    own = {node.arg for node in ast.walk(draft.tree) if isinstance(node, ast.arg)}
    own |= {
        n.id
        for n in ast.walk(draft.tree)
        if type(getattr(n, "ctx", 0)) is ast.Store and isinstance(n, ast.Name)
    }
    fixes = sorted(
        (mend.edit.slip, sorted(mend.removed.keys() - own), sorted(mend.added.keys() - own))
        for mend in draft.mends
    )
    # An edit that only moves lines or swaps variables may mend quite different things.
    is_vague = not any(removed or added for _, removed, added in fixes)
    slips = listed([*dict.fromkeys(slip for slip, _, _ in fixes)])
    return cause_of(f"Their code has {slips}.", fixes, is_vague and result.behaviour)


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
