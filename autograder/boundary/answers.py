"""How an answer reaches a check: in the solution's containers where it fits them, else as it is."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.boundary.transcript import Flaw, Observation
from autograder.values.entries import SEQUENCES, SETS, is_array
from autograder.values.forms import Fit
from autograder.values.packer import copy_of
from autograder.values.placeholders import UNKNOWN, Mismatch, Untouchable, is_opaque


@dataclass
class Answers:
    """Those of one case."""

    mentions: frozenset[str]
    """The names in the check's code."""
    given: list[tuple[Observation, Any]] = field(default_factory=list)
    """As the check got them."""
    misfits: list[Flaw] = field(default_factory=list)
    remarks: list[tuple[str, Observation]] = field(default_factory=list)
    """About right values in the wrong shape."""

    def fitted(self, answer: Any, like: Any, call: Observation, *, is_free: bool) -> Any:
        def unfit(value: Any, model: Any, reason: str) -> Any:
            # NumPy would broadcast an array of another shape, and so hide that it is wrong.
            is_computed_with = is_array(model) and not is_free and value is not None
            misfit = self._misfit(value, model, reason, call)
            return misfit if is_opaque(value) or is_computed_with else value

        fit = Fit(unfit, is_free, self.mentions, call.args)
        answer = fit(answer, like)
        self.remarks += [(remark, call) for remark in fit.remarks]
        return answer

    def sealed(self, answer: Any, like: Any, call: Observation) -> Any:
        """Where the solution gives plain data, an object could claim to be near any number."""
        objects: list[Any] = []
        copy_of(like, objects.append)
        if objects or like is None:
            return answer

        def seal(value: Any) -> Any:
            reason = "The answer should be plain data, and not an object."
            return value if type(value) is Untouchable else self._misfit(value, like, reason, call)

        return copy_of(answer, seal)

    def _misfit(self, value: Any, like: Any, reason: str, call: Observation) -> Untouchable:
        self.misfits.append(Flaw(reason, call))
        return Untouchable("a part of your answer", Mismatch(reason, value, like))


def drained(value: Any, like: Any, items_of: Callable[[Any], Any]) -> Any:
    """An iterator is as good as the list or the array that the solution gives."""
    if like is UNKNOWN or is_opaque(like):
        return value
    if is_opaque(value) and hasattr(type(value), "__iter__") and _holds_items(like):
        value = items_of(value)
    if type(value) in (list, tuple) and type(like) in SEQUENCES and like:
        models = like if len(like) == len(value) else [like[0]] * len(value)
        items = [drained(item, model, items_of) for item, model in zip(value, models, strict=True)]
        if any(new is not old for new, old in zip(items, value, strict=True)):
            return type(value)(items)
    return value


def _holds_items(like: Any) -> bool:
    is_container = type(like) in SEQUENCES | SETS or issubclass(type(like), dict)
    return is_container or (is_array(like) and np.ndim(like) > 0)
