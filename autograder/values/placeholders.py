"""What a check holds in place of a value."""

from enum import Enum
from typing import Any, NoReturn


class Mismatch(AssertionError):
    """An answer isn't what a check expected."""

    def __init__(self, message: str, actual: Any, expected: Any) -> None:
        super().__init__(message)
        self.actual = actual
        self.expected = expected


class Unknown(Enum):
    UNKNOWN = "?"

    def __repr__(self) -> str:
        return "?"


UNKNOWN = Unknown.UNKNOWN
"""In place of the solution's answer, where that isn't known."""


class Opaque:
    """Stands for an object that is somewhere else. It equals no value."""

    def __init__(self, description: str) -> None:
        vars(self).update(_description=description, _expression="")

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(f"{vars(self)['_description']} is no array")

    def __repr__(self) -> str:
        return f"<{vars(self)['_description']}>"


class Untouchable(Opaque):
    """May be handed back to the student's code. Any other use raises the given error."""

    def __init__(self, description: str, error: BaseException) -> None:
        super().__init__(description)
        vars(self)["_error"] = error

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        self._refuse()

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise vars(self)["_error"].with_traceback(None)

    __array__ = __array_ufunc__ = __array_function__ = __call__ = __format__ = __str__ = _refuse
    __bool__ = __len__ = __iter__ = __next__ = __getitem__ = __contains__ = __hash__ = _refuse
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse
    __float__ = __int__ = __index__ = __round__ = __abs__ = __neg__ = _refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __matmul__ = __pow__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rmatmul__ = __rpow__ = _refuse


class Pending(Untouchable):
    """An answer that hasn't come yet, while a check's calls are being foreseen."""


def is_opaque(value: Any) -> bool:
    return issubclass(type(value), Opaque)  # a handle may claim another `__class__`
