"""In the reference's own sandbox: answer the calls that a submission makes to its stand-ins."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial, partialmethod, reduce
from inspect import ismethod
from typing import Any

from autograder.boundary.errors import Raised
from autograder.boundary.peer import Peer, Reply, Request, call_failed
from autograder.sandbox.messages import Begin, Loan
from autograder.values.packer import REFERENCE, Observer, Packed

History = dict[str, tuple[tuple[Any, ...], dict[str, Any]]]
"""The last arguments of each method that set an object's attributes, the latest last."""


class Lender(Peer):
    def __init__(
        self, module: Any, begin: Begin, libraries: Iterable[str], exercises: Iterable[str]
    ) -> None:
        super().__init__(libraries, is_trusted=True)
        self.room_for_answer = begin.room
        self._module = module
        self._loans = {loan.name: loan for loan in begin.loans}
        self._replayed = begin.replayed
        self._asked = ""
        owners = {name.partition(".")[0] for name in exercises}
        things = {name: vars(module).get(name) for name in owners}
        self._classes = {kind: name for name, kind in things.items() if isinstance(kind, type)}

    def lend(self, request: Request) -> tuple[Reply, bool]:
        """The reply, and whether anyone who asks the same would get it."""
        loan = self._loans.get(request[0]) if type(request[0]) is str else None
        reply = self.serve(request)
        self.unlink(0)
        is_pure = loan is not None and loan.style == "function" and not loan.many_answers
        return reply, is_pure and not (self.exported or self.handles or "raised" in reply[1])

    def find(self, target: Any) -> Any:
        if type(target) is not str:
            return super().find(target)
        loan = self._loans[target]
        self._asked, self.wants_arrays = target, loan.wants_arrays
        if loan.style == "function":
            function = reduce(getattr, target.split("."), self._module)
            return lambda *args, **kwargs: function(*args, **kwargs)
        return partial(self._on_a_twin, loan)

    def pack_other(self, value: Any) -> Packed:
        """An object of a class that is an exercise would bring the right methods along."""
        owner = value.__self__ if ismethod(value) else value
        bases = owner.__mro__ if isinstance(owner, type) else type(owner).__mro__
        name = next((self._classes[base] for base in bases if base in self._classes), None)
        if name is None:
            return super().pack_other(value)
        if ismethod(value):
            return [REFERENCE, "method", self.pack(owner), value.__name__]
        if isinstance(value, type):
            return [REFERENCE, "class", name]
        return [REFERENCE, "instance", name, self.pack(dict(vars(value)), 1)]

    def describe(self, error: BaseException) -> Raised:
        return call_failed(f"The reference `{self._asked}`", error)

    def _on_a_twin(
        self,
        loan: Loan,
        history: History,
        attributes: dict[str, Any],
        overrides: dict[str, Any],
        /,
        *args: Any,
        **kwargs: Any,
    ) -> tuple[Any, bool, dict[str, Any]]:
        """Run a method on an object of the reference's that has been through the same.

        Returns its answer, whether that is the object itself, and the attributes that it set.
        """
        owner, _, method = loan.name.partition(".")
        kind = getattr(self._module, owner)
        subclass = type(owner, (kind,), {}) if overrides else kind
        twin = object.__new__(subclass)
        for name, (earlier, keywords) in history.items():
            if f"{owner}.{name}" in self._replayed:
                with suppress(Exception):
                    getattr(twin, name)(*map(self.as_wanted, earlier), **keywords)
        vars(twin).update(
            {k: v for k, v in attributes.items() if not callable(getattr(kind, k, 0))}
        )
        state_of = Observer(self.libraries, is_whole=True).state_of
        before = {name: state_of(value) for name, value in vars(twin).items()}
        for name in overrides.keys() - {method}:
            setattr(subclass, name, partialmethod(_overridden, overrides[name]))
        answer = getattr(twin, method)
        answer = answer if loan.style == "property" else answer(*args, **kwargs)
        changed = {k: v for k, v in vars(twin).items() if before.get(k) != state_of(v)}
        return None if answer is twin else answer, answer is twin, changed


def _overridden(twin: Any, override: Any, /, *args: Any, **kwargs: Any) -> Any:
    answer, is_self, attributes = override(dict(vars(twin)), *args, **kwargs)
    vars(twin).update(attributes)
    return twin if is_self else answer
