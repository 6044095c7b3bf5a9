"""What mistakes.py and pictures.py are written with."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from msgspec import Struct

Function = TypeVar("Function", bound=Callable[..., Any])


class Series(Struct, frozen=True):
    """Points to draw. `yours` and `right` are joined by lines; `dots` and `crosses` are data."""

    label: str
    x: Any
    y: Any
    style: Literal["yours", "right", "dots", "crosses"]


class Plot(Struct, frozen=True):
    title: str
    x_label: str
    y_label: str
    series: list[Series]


def mistake(exercise: str, message: str) -> Callable[[Function], Function]:
    """Declare a wrong version of an exercise, and what to tell a student who behaves like it."""

    def mark(function: Function) -> Function:
        function.mistake = (exercise, message)  # type: ignore[attr-defined]
        return function

    return mark


def picture(*exercises: str) -> Callable[[Function], Function]:
    """Declare a `(student, solution) -> Plot` to show to students who fail these exercises."""

    def mark(function: Function) -> Function:
        vars(function)["picture"] = exercises
        return function

    return mark
