"""In the sandbox: put stand-ins in place of a student's functions, and take them out again."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack, suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.sandbox.messages import Form

Forward = Callable[[str, tuple[Any, ...], dict[str, Any]], Any]


def _trampoline(*args: Any, _stand_in: Callable[..., Any], **kwargs: Any) -> Any:
    return _stand_in(*args, **kwargs)


def replace_function(
    name: str,
    form: Form,
    modules: list[ModuleType],
    exercises: frozenset[str],
    forward: Forward,
    undo: ExitStack,
) -> None:
    """Replace an exercise wherever the student's code holds it. The main module comes first."""
    main = vars(modules[0])
    original = main.setdefault(name, object())
    stand_in = _adapted(name, form, original, forward)
    is_shared = any(main.get(other) is original for other in exercises - {name})
    for module in modules:
        for alias in [alias for alias, value in vars(module).items() if value is original]:
            if alias == name or alias not in exercises:
                _set(module, alias, stand_in, undo)
    if type(original) is FunctionType and not (original.__closure__ or is_shared):
        # Default arguments and wrappers such as `np.vectorize(f)` hold the function itself.
        _set(original, "__code__", _trampoline.__code__, undo)
        _set(original, "__kwdefaults__", {"_stand_in": stand_in}, undo)


def _adapted(name: str, form: Form, original: Any, forward: Forward) -> Callable[..., Any]:
    """The student may have renamed the parameters, or added some that the reference lacks."""
    signature, arity = None, form.arity
    with suppress(TypeError, ValueError):
        signature = inspect.signature(original)

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        if signature and (kwargs or len(args) > arity):
            with suppress(TypeError):
                bound, added = signature.bind(*args, **kwargs), list(signature.parameters)[arity:]
                args = bound.args[:arity]
                kwargs = {key: value for key, value in bound.kwargs.items() if key not in added}
        value = forward(name, args, kwargs)
        return value.tolist() if form.gives_list and isinstance(value, np.ndarray) else value

    return stand_in


def _set(holder: Any, attribute: str, value: Any, undo: ExitStack) -> None:
    undo.callback(setattr, holder, attribute, getattr(holder, attribute))
    setattr(holder, attribute, value)
