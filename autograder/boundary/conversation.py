"""The check's side: turn what it does with `student` into requests, and note all that happens."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from autograder.boundary.answers import Answers, drained
from autograder.boundary.errors import Garbled, Raised, Stop
from autograder.boundary.expectations import Expectation, Expectations, Step, digest_of
from autograder.boundary.handles import Handle, handle_class
from autograder.boundary.interface import Interface
from autograder.boundary.names import name_handles, observe
from autograder.boundary.origins import Origins
from autograder.boundary.peer import Notes, Peer, Request
from autograder.boundary.randomness import global_states, is_seeded, set_global_states
from autograder.boundary.transcript import Flaw, Observation, snapshot
from autograder.values.packer import ATOMS, REFERENCE, Packed, Packer, same
from autograder.values.placeholders import UNKNOWN, is_opaque

_AWAITED_BY_PYTHON = {"getattr": "builtins:AttributeError", "next": "builtins:StopIteration"}
_NO_EXPECTATION = Expectation(None, is_exact=False, is_known=False)


class NoAnswer(Stop):
    """The student's code raised, where the solution doesn't."""

    def __init__(self, flaw: Flaw) -> None:
        self.flaw = flaw


class Conversation(Peer):
    """About one case. Without `expectations`, answers and exceptions come just as they are.

    `mentions` are the names in the check's code.
    """

    def __init__(
        self,
        interface: Interface,
        exercise: str,
        expectations: Expectations | None = None,
        mentions: frozenset[str] = frozenset(),
    ) -> None:
        super().__init__(interface.libraries, is_trusted=True)
        self.interface = interface
        self.own = interface.terms[exercise]
        self.student = handle_class("")(self, None, "your module", None)
        self.calls: list[Observation] = []
        self.steps: list[Step] = []
        """One for each request, also for those that only fetch a method."""
        self.answers = Answers(mentions)
        self.origins = Origins()
        self.is_seeded = is_seeded(mentions)
        self.has_lent = False
        """Whether the student's code got a callback, or another object of the check's."""
        self._expectations = expectations
        self._handed_back: list[bool] = []
        """For each earlier answer in the present request: could the solution's be another?"""
        self._named: dict[str, Handle] = {}
        self._displaced: set[str] = set()
        self._stdout = sys.stdout
        self._is_open = True

    def on_close(self, action: Callable[[], None]) -> None:
        self._undo.append(action)

    def close(self) -> None:
        """It leaves no cycle of references, since collecting those took a fifth of the time."""
        self.has_lent, self._is_open = bool(self.exported), False
        self.forget()
        self.hang_up()
        del self.student, self._named

    def use(self, handle: Handle, operation: str, args: Any, kwargs: dict[str, Any]) -> Any:
        if not self._is_open:
            if operation in ("repr", "str"):
                return Handle.__repr__(handle)
            raise AttributeError("this object was kept beyond the end of its check")
        if handle is self.student and operation != "getattr":
            self._displaced.add(args[0])
        elif handle is self.student and args[0] not in self._displaced and self._is_named(args[0]):
            return self._named[args[0]]
        call = observe(self.interface, self.own, handle, operation, args, kwargs)
        request = self._request(vars(handle)["_target"], call, args, kwargs)
        return self._exchange(request, call, [*args, *kwargs.values()])

    def reference_to(self, value: Any) -> Packed:
        if reference := self.references.get(id(value)):
            if reference[1] != "mine":
                self._handed_back.append(True)
            return reference
        may_be_part = self.origins and (not self.is_sharing or is_opaque(value))
        if may_be_part and (origin := self.origins.find(value)):
            self._handed_back.append(origin.is_free)
            return origin.reference
        return None

    def pack_object(self, value: Any, depth: int) -> Packed:
        self.wants_arrays |= type(value) is np.ndarray
        return super().pack_object(value, depth)

    def present(self, number: int, answer: Any, sent: Any, call: Observation) -> Any:
        """The last thing that happens to an answer before the check gets it."""
        self.answers.given.append((call, answer))
        if type(answer) not in ATOMS and not (
            self._expectations and self._expectations.is_last(number)
        ):
            self.origins.note(number, answer, sent, is_free=call.is_free)
        return answer

    def _is_named(self, name: str) -> bool:
        """Functions and classes are called by name, which saves asking for them first."""
        is_class = name in self.interface.classes
        if name not in self._named and (is_class or name in self.interface.functions):
            kind = handle_class("call instancecheck subclasscheck" if is_class else "call")
            handle = self._named[name] = kind(self, name, f"your {name}", None)
            vars(handle).update(_name=name, _expression=name)
            self.references[id(handle)] = [REFERENCE, "name", name]
        return name in self._named

    def _request(
        self, target: Any, call: Observation, args: Any, kwargs: dict[str, Any]
    ) -> Request:
        self._handed_back = []
        shares = (
            self.interface.terms[call.exercise].changes_arguments or call.operation == "setattr"
        )
        request = self.request(target, call.operation, args, kwargs, shares)
        notes = request[4]
        if (call.operation == "getattr" and target is not None) or self.own.changes_arguments:
            notes["share"] = True  # the check may change the answer in place, as it could in Python
        if kwargs and call.parameters:
            known = {name: position for position, name in enumerate(call.parameters)}
            notes["positions"] = [known.get(name, -1) for name in kwargs]
        if self.interface.classes:
            notes["classes"] = sorted(self.interface.classes)
        if self.is_seeded:
            notes["random"] = Packer().pack(global_states())
        if sys.stdout is not self._stdout:
            notes["print"] = True
        call.is_standalone &= not (
            any(self._handed_back) or self.is_seeded or self._displaced or "changes" in notes
        )
        return request

    def _exchange(self, request: Request, call: Observation, values: Sequence[Any]) -> Any:
        number, step = len(self.steps), Step(call.operation, call.function, digest_of(request))
        expected = self._expect(call, step)
        call.case = self.calls
        self.calls.append(call)
        self.steps.append(step)
        reply, handles = self.send(request), self.handles_met
        sent, notes = self.read(reply)
        has_handles = self.handles_met > handles
        if notes:
            self._take_notes(notes, call)
        if self.interface.terms[call.exercise].changes_arguments:
            pairs = zip(call.arguments, values, strict=False)
            step.in_place = {
                name: snapshot(each) for name, each in pairs if type(each) not in ATOMS
            }
            call.in_place = expected.beside(step.in_place)
        if type(sent) is Raised:
            step.answer = call.actual = sent
            raise self._exception(sent, call, expected)
        answer, like, is_fitted = sent, expected.form, not self.interface.checks_only
        if has_handles:
            name_handles(self.interface, sent, call)
            answer = drained(sent, like, partial(self._items, call)) if is_fitted else sent
            if call.operation == "getattr" and callable(sent):
                self.calls.remove(call)  # a method is known by its call
        step.answer = call.actual = snapshot(answer, keeps_own=False)
        if like is not UNKNOWN and is_fitted:
            is_free = call.is_free or not expected.is_exact
            answer = self.answers.fitted(answer, like, call, is_free=is_free)
        if like is not UNKNOWN and has_handles:
            answer = self.answers.sealed(answer, like, call)
        if "is" in notes and "is" in self.answers.mentions and answer is sent:
            own = (each for n, each in enumerate(values) if n == notes["is"] and same(each, sent))
            answer = next(own, answer)  # an argument came back itself, and the check may ask
        return self.present(number, answer, sent, call)

    def _expect(self, call: Observation, step: Step) -> Expectation:
        if not self._expectations:
            return _NO_EXPECTATION
        if self._expectations.is_endless(len(self.steps)):
            raise NoAnswer(Flaw("It yields items without end.", self.calls[0]))
        expected = self._expectations.of(call, step.key, takes_answers=bool(self._handed_back))
        if expected.step and expected.is_known:
            call.expected = expected.step.answer
        return expected

    def _items(self, call: Observation, handle: Handle) -> Any:
        self.steps.append(Step("items", call.function, b""))
        items, _ = self.read(self.send(self.request(vars(handle)["_target"], "items", (), {})))
        if type(items) is Raised:
            call.actual = items
            raise NoAnswer(Flaw("", call))
        return items

    def _take_notes(self, notes: Notes, call: Observation) -> None:
        try:
            if "changed" in notes and not self.interface.terms[call.exercise].changes_arguments:
                call.changed = tuple(n for n in range(len(call.arguments)) if n in notes["changed"])
            if "random" in notes and self.is_seeded:
                set_global_states(Packer().unpack(notes["random"]))
            if "printed" in notes and sys.stdout is not self._stdout:
                sys.stdout.write(notes["printed"].decode())
        except Exception as error:
            raise Garbled from error

    def _exception(self, raised: Raised, call: Observation, expected: Expectation) -> BaseException:
        """A check sees only the exceptions that it, or Python itself, may be waiting for."""
        is_open_to_all = self._expectations is None or self.interface.checks_only
        if (
            is_open_to_all
            or expected.raises
            or _AWAITED_BY_PYTHON.get(call.operation) in raised.ancestry
        ):
            return raised.exception()
        return NoAnswer(Flaw("", call))
