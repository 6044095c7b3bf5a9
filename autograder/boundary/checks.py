"""What makes a test a check, and what its code asks of the boundary."""

from collections.abc import Callable
from dataclasses import dataclass
from dis import opmap
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, TypeVar

Test = TypeVar("Test", bound=Callable[..., None])


@dataclass(frozen=True)
class Marking:
    exercise: str
    weight: float


def check(exercise: str, *, weight: float = 1) -> Callable[[Test], Test]:
    """Make a test count towards an exercise. Its checks share its points by weight."""
    if not isinstance(exercise, str):
        raise TypeError('name the exercise, as in @check("train_loss")')
    if not weight >= 0:
        raise ValueError("a check's weight can't be below 0")

    def mark(test: Test) -> Test:
        vars(test)["marking"] = Marking(exercise, weight)
        return test

    return mark


def body_of(test: Any) -> Any:
    """The function that takes one case, without Hypothesis around it."""
    return getattr(getattr(test, "hypothesis", None), "inner_test", test)


@lru_cache(maxsize=1000)
def names_in(body: FunctionType) -> frozenset[str]:
    """The attributes, globals and `is` that a check mentions, in the helpers of its file too."""
    names, unread = set[str](), [body.__code__]
    while unread:
        code = unread.pop()
        helpers = [body.__globals__.get(name) for name in set(code.co_names) - names]
        names.update(code.co_names, ["is"] * (opmap["IS_OP"] in code.co_code[::2]))
        unread += [each for each in code.co_consts if isinstance(each, CodeType)]
        unread += [
            each.__code__
            for each in helpers
            if isinstance(each, FunctionType) and each.__globals__ is body.__globals__
        ]
    return frozenset(names)
