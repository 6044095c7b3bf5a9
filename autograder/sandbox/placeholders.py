"""What a submission gets in place of things that the sandbox doesn't have."""

import builtins
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

DISPLAY_LIBRARIES = frozenset(
    {"IPython", "ipywidgets", "matplotlib", "mpl_toolkits", "plotly", "pylab", "seaborn", "tqdm"}
)
"""Showing things costs nothing, so these import as modules that do nothing."""

_PLOTTING = """annotate axhline axis axvline bar clf close cm colorbar contour contourf errorbar
    figure fill_between gca gcf grid hist imshow legend loglog plot plt rc rcParams savefig scatter
    semilogx semilogy show subplot subplots suptitle text tight_layout title xlabel xlim xscale
    xticks ylabel ylim yscale yticks"""
"""What `import *` takes from pyplot."""

_RESULTS = {"plot": 1, "xlim": 2, "ylim": 2, "legend_handles_labels": 2, "hist": 3, "axis": 4}


def fill_display_module(module: ModuleType) -> None:
    names = vars(module)
    if module.__name__.endswith(("pyplot", "pylab")):
        names.update({name: _inert_attribute(name) for name in _PLOTTING.split()})
    if module.__name__.endswith("pylab"):  # which is also NumPy under another name
        for part in map(import_module, ("numpy", "numpy.fft", "numpy.random", "numpy.linalg")):
            public = set(part.__all__).intersection(vars(part)) - vars(builtins).keys()
            names.update({name: vars(part)[name] for name in public})
        names.update(np=np, sum=np.sum, any=np.any, all=np.all, power=np.power)
    names["__getattr__"] = _inert_attribute


class Inert:
    """Accepts whatever a plotting script does to it."""

    def __init__(self, items: Any = (), *args: Any, **kwargs: Any) -> None:
        self.__items = items  # what a progress bar counts

    def __getattr__(self, name: str) -> Any:
        return _inert_attribute(name)

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        return self

    __getitem__ = __setitem__ = __enter__ = __add__ = __sub__ = __mul__ = __truediv__ = __call__
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __call__

    def __len__(self) -> int:
        return len(self.__items)

    def __bool__(self) -> bool:
        return True

    def __exit__(self, *error: object) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        yield from self.__items


class _ProgressBars(Inert):
    def __call__(self, iterable: Any = (), *args: Any, **kwargs: Any) -> Inert:
        return Inert(iterable)


def _inert_attribute(name: str) -> Any:
    """The few whose results are looped over or unpacked must give the right number of things."""
    if name.startswith("__"):
        raise AttributeError(name)
    if name.startswith("tqdm"):
        return _ProgressBars()
    if name in ("trange", "tnrange"):
        return lambda *bounds, **options: Inert(range(*bounds))
    if name == "subplots":
        return _subplots
    return Inert([Inert()] * _RESULTS.get(name.removeprefix("get_"), 0))


def _subplots(nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[Inert, Any]:
    axes = np.empty((nrows, ncols), object)
    axes.fill(Inert())
    return Inert(), axes.squeeze() if axes.size > 1 else Inert()


class NotLoaded(Exception):
    """Something used a name whose definition failed."""


class Unavailable:
    """A name whose definition failed. It costs marks only where it is really used."""

    def __init__(self, reason: str) -> None:
        self.__reason = reason

    def __getattr__(self, name: str) -> "Unavailable":
        if name.startswith("__") and not name.startswith("__array"):
            raise AttributeError(name)
        return self.fail() if name.startswith("__array") else self

    def __deepcopy__(self, memo: object) -> "Unavailable":
        return self

    def __instancecheck__(self, instance: object) -> bool:
        return False

    def fail(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotLoaded(self.__reason)

    __call__ = __getitem__ = __iter__ = __len__ = __float__ = __index__ = __neg__ = fail
    __add__ = __sub__ = __mul__ = __truediv__ = __matmul__ = __pow__ = __lt__ = __gt__ = fail
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rmatmul__ = __le__ = __ge__ = fail
