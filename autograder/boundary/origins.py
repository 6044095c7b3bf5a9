"""What a check hands back to the student's code is that code's own object, not a copy."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.values.entries import SEQUENCES
from autograder.values.packer import ATOMS, REFERENCE, Observer, Packed, Packer
from autograder.values.placeholders import Untouchable, is_opaque

MOST_PARTS = 500
"""Of one answer. Further ones are handed back as copies."""

Path = tuple[Any, ...]

_state_of = Observer().state_of


@dataclass(frozen=True)
class Origin:
    part: Any
    state: bytes
    reference: Packed
    is_free: bool
    """Whether it may differ from the solution's, and so can't be given to the solution."""


class Origins:
    def __init__(self) -> None:
        self._origins: dict[int, Origin] = {}

    def __bool__(self) -> bool:
        return bool(self._origins)

    def note(self, step: int, answer: Any, as_sent: Any, *, is_free: bool) -> None:
        """`answer` is what the check gets, and `as_sent` what it was fitted from."""
        for count, (path, part, original) in enumerate(parts_of(answer, as_sent)):
            if count >= MOST_PARTS:
                break
            is_own = is_free or issubclass(type(part), Untouchable)
            if _goes_back_as_it_came(part, original, is_own=is_own):
                reference = [REFERENCE, "part", step, [Packer().pack(key) for key in path]]
                self._origins[id(part)] = Origin(part, _state_of(part), reference, is_own)

    def find(self, value: Any) -> Origin | None:
        """None for what the check has changed since."""
        origin = self._origins.get(id(value))
        return origin if origin and origin.state == _state_of(value) else None


def _goes_back_as_it_came(part: Any, original: Any, *, is_own: bool) -> bool:
    if is_opaque(original):  # a handle knows its own way back, and an iterator is used up by now
        is_used_up = hasattr(type(original), "__next__") and not is_opaque(part)
        return part is not original and not is_used_up
    # The one right answer suits any later function better in the solution's container.
    return is_own or part is original or type(part) in SEQUENCES | {dict}


def parts_of(answer: Any, as_sent: Any, path: Path = ()) -> Iterator[tuple[Path, Any, Any]]:
    """An answer and the containers and objects in it, each with its place and its original."""
    if type(answer) in ATOMS or issubclass(type(answer), np.generic):
        return
    yield path, answer, as_sent
    if type(answer) in SEQUENCES and type(as_sent) in SEQUENCES and len(answer) == len(as_sent):
        keys: Any = range(len(answer))
    elif issubclass(type(answer), dict) and issubclass(type(as_sent), dict):
        keys = [key for key in answer if type(key) in ATOMS and key in as_sent]
    else:
        return
    if not ATOMS.issuperset(type(answer[key]) for key in keys):
        for key in keys:
            yield from parts_of(answer[key], as_sent[key], (*path, key))
