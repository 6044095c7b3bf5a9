"""In a submission's sandbox: put stand-ins in place of its functions, and take them out again."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.boundary.peer import Peer
from autograder.sandbox.lender import History
from autograder.sandbox.messages import LASTING_REPLY, Begin, Exchange, Frame, Loan
from autograder.values.packer import Packed, copy_of

_ABSENT = object()
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 2000, 1000
"""Replies, and the bytes of one with its request. They count towards the student's memory."""


class Borrower(Peer):
    """Makes objects of the student's own classes from those that a stand-in returns."""

    def __init__(self, main: ModuleType, libraries: Iterable[str]) -> None:
        super().__init__(libraries, is_trusted=False)
        self._main = main

    def unpack_reference(self, packed: Packed, depth: int) -> Any:
        match packed[1:]:
            case "class", name:
                return getattr(self._main, name)
            case "method", owner, name:
                return getattr(self.unpack(owner), name)
            case "instance", name, attributes:
                made = object.__new__(getattr(self._main, name))
                vars(made).update(self.unpack(attributes))
                return made
        return super().unpack_reference(packed, depth)


def remembering(exchange: Exchange) -> Exchange:
    """A loop asks a stand-in the same again and again, and each trip to it costs two switches."""
    known: dict[Frame, Frame] = {}

    def ask(frame: Frame) -> Frame:
        if frame in known:
            return known[frame]
        reply = exchange(frame)
        if reply[:1] == LASTING_REPLY and len(frame) + len(reply) <= _LONGEST_REMEMBERED:
            if len(known) == _MOST_REMEMBERED:
                known.clear()
            known[frame] = reply
        return reply

    return ask


def borrow(
    begin: Begin, modules: list[ModuleType], exercises: frozenset[str], peer: Peer, undo: ExitStack
) -> None:
    """The main module comes first."""
    histories = _Histories()
    lent = {loan.name for loan in begin.loans}
    for loan in begin.loans:
        if "." in loan.name:
            _replace_method(loan, modules[0], peer, histories, undo)
        else:
            _replace_function(loan, modules, exercises, peer, undo)
    for name in set(begin.replayed) - lent:
        owner, _, method = name.partition(".")
        kind = vars(modules[0]).get(owner)
        if isinstance(kind, type) and inspect.isfunction(
            own := inspect.getattr_static(kind, method, 0)
        ):
            _set(kind, method, histories.noting(method, own), undo)


def _trampoline(*args: Any, _stand_in: Callable[..., Any], **kwargs: Any) -> Any:
    return _stand_in(*args, **kwargs)


def _replace_function(
    loan: Loan, modules: list[ModuleType], exercises: frozenset[str], peer: Peer, undo: ExitStack
) -> None:
    """Wherever the student's code holds it."""
    name, main = loan.name, vars(modules[0])
    original = main.setdefault(name, object())
    stand_in = _stand_in(loan, original, peer)
    is_shared = any(main.get(other) is original for other in exercises - {name})
    for module in modules:
        for alias in [alias for alias, value in vars(module).items() if value is original]:
            if alias == name or alias not in exercises:
                _set(module, alias, stand_in, undo)
    if type(original) is FunctionType and not (original.__closure__ or is_shared):
        # Default arguments and wrappers such as `np.vectorize(f)` hold the function itself.
        _set(original, "__code__", _trampoline.__code__, undo)
        _set(original, "__kwdefaults__", {"_stand_in": stand_in}, undo)


def _replace_method(
    loan: Loan, main: ModuleType, peer: Peer, histories: "_Histories", undo: ExitStack
) -> None:
    owner, _, name = loan.name.partition(".")
    if not isinstance(vars(main).get(owner), type):
        _set(main, owner, type(owner, (), {}), undo)
    kind = vars(main)[owner]
    own = getattr(kind, name, None)
    if loan.style == "function":
        _set(kind, name, staticmethod(_stand_in(loan, own, peer)), undo)
        return

    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        given = _own_arguments(loan, partial(own, self) if callable(own) else None, args, kwargs)
        state = histories.of(self), dict(vars(self)), _overrides(self, kind)
        answer, is_self, changed = _ask(loan, peer, (*state, *given[0]), given[1])
        if changed and loan.runs_own and callable(own):
            with suppress(Exception):
                own(self, *copy_of(args), **copy_of(kwargs))
        vars(self).update(changed)
        return self if is_self else _as_given(loan, answer)

    _set(kind, name, property(method) if loan.style == "property" else method, undo)


def _overrides(thing: Any, kind: type) -> dict[str, Callable[..., Any]]:
    """The methods of a subclass, for the reference's to call. Attributes go there and back."""

    def run(name: str, attributes: dict[str, Any], /, *args: Any, **kwargs: Any) -> Any:
        vars(thing).update(attributes)
        answer = getattr(thing, name)(*args, **kwargs)
        return None if answer is thing else answer, answer is thing, dict(vars(thing))

    return {
        name: partial(run, name)
        for subclass in type(thing).__mro__
        if subclass not in kind.__mro__
        for name, member in vars(subclass).items()
        if inspect.isfunction(member) and not name.startswith("__")
    }


class _Histories:
    def __init__(self) -> None:
        self._kept: dict[int, tuple[Any, History]] = {}

    def of(self, thing: Any) -> History:
        return self._kept.setdefault(id(thing), (thing, {}))[1]

    def noting(self, name: str, own: Callable[..., Any]) -> Callable[..., Any]:
        def method(thing: Any, /, *args: Any, **kwargs: Any) -> Any:
            before, given = dict(vars(thing)), copy_of((args, kwargs))
            answer = own(thing, *args, **kwargs)
            if any(before.get(key, _ABSENT) is not value for key, value in vars(thing).items()):
                self.of(thing).pop(name, None)
                self.of(thing)[name] = given
            return answer

        return method


def _stand_in(loan: Loan, own: Any, peer: Peer) -> Callable[..., Any]:
    signature = _signature(own)  # now, since the function itself is about to be rewritten

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        return _as_given(loan, _ask(loan, peer, *_own_arguments(loan, signature, args, kwargs)))

    return stand_in


def _signature(function: Any) -> inspect.Signature | None:
    with suppress(TypeError, ValueError):
        return function if isinstance(function, inspect.Signature) else inspect.signature(function)
    return None


def _own_arguments(
    loan: Loan, own: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The student may have renamed the parameters, or added some that the reference lacks."""
    if (kwargs or len(args) > loan.arity) and (signature := _signature(own)):
        with suppress(TypeError):
            bound, added = signature.bind(*args, **kwargs), list(signature.parameters)[loan.arity :]
            kept = {key: value for key, value in bound.kwargs.items() if key not in added}
            return bound.args[: loan.arity], kept
    return args, kwargs


def _ask(loan: Loan, peer: Peer, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    links = len(peer.links)
    try:
        return peer.ask(loan.name, "call", args, kwargs, shares=loan.changes_arguments)
    finally:
        peer.unlink(links)


def _as_given(loan: Loan, answer: Any) -> Any:
    return answer.tolist() if loan.gives_list and isinstance(answer, np.ndarray) else answer


def _set(holder: Any, attribute: str, value: Any, undo: ExitStack) -> None:
    is_class = isinstance(holder, type)
    old = vars(holder).get(attribute, _ABSENT) if is_class else getattr(holder, attribute, _ABSENT)
    setattr(holder, attribute, value)
    undo.callback(
        *((delattr, holder, attribute) if old is _ABSENT else (setattr, holder, attribute, old))
    )
