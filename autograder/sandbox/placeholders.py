"""What a submission gets in place of things that the sandbox doesn't have."""

from collections.abc import Iterator
from typing import Any, NoReturn

DISPLAY_LIBRARIES = frozenset(
    {"IPython", "ipywidgets", "matplotlib", "mpl_toolkits", "plotly", "seaborn", "tqdm"}
)
"""Showing things costs nothing, so these import as modules that do nothing."""


class Inert:
    """Accepts whatever a plotting script does to it."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        return self

    __getitem__ = __setitem__ = __enter__ = __call__

    def __exit__(self, *error: object) -> None:
        pass

    def __iter__(self) -> Iterator["Inert"]:
        return iter((self, self))  # figure, axes = plt.subplots()


class ProgressBar(Inert):
    def __init__(self, iterable: Any = (), *args: Any, **kwargs: Any) -> None:
        self.items = iterable

    def __iter__(self) -> Iterator[Any]:
        yield from self.items


def inert_attribute(name: str) -> Any:
    if name == "tqdm":
        return ProgressBar
    if name == "trange":
        return lambda *bounds, **options: ProgressBar(range(*bounds))
    return getattr(Inert(), name)


ProgressBar.write = Inert()  # type: ignore[attr-defined]


class NotLoaded(Exception):
    """A function used a name whose definition failed."""


class Unavailable:
    """A name whose definition failed. It costs marks only where it is really used."""

    def __init__(self, reason: str) -> None:
        self.__reason = reason

    def __getattr__(self, name: str) -> "Unavailable":
        if name.startswith("__") and not name.startswith("__array"):
            raise AttributeError(name)
        return self.fail() if name.startswith("__array") else self

    def __instancecheck__(self, instance: object) -> bool:
        return False

    def fail(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotLoaded(self.__reason)

    __call__ = __getitem__ = __iter__ = __len__ = __float__ = __index__ = __neg__ = fail
    __add__ = __sub__ = __mul__ = __truediv__ = __matmul__ = __pow__ = __lt__ = __gt__ = fail
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rmatmul__ = __le__ = __ge__ = fail
