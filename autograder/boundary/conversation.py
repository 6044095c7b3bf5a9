"""The check's side: turn what it does with `student` into requests, and note all that happens."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.boundary.errors import Garbled, Raised, Stop
from autograder.boundary.expectations import Expectations, Step, digest_of, form_of
from autograder.boundary.handles import Handle, handle_class
from autograder.boundary.interface import Interface, Terms
from autograder.boundary.origins import Origins, parts_of
from autograder.boundary.peer import Notes, Peer, Request
from autograder.boundary.randomness import global_states, set_global_states
from autograder.boundary.transcript import Flaw, Observation
from autograder.values.forms import SEQUENCES, SETS, Fit, is_array
from autograder.values.packer import ATOMS, REFERENCE, Packed, Packer, copy_of
from autograder.values.placeholders import UNKNOWN, Mismatch, Untouchable, is_opaque

STEPS_TO_SPARE = 2000
"""A case may take ten times the solution's steps and this many more: iterators can be endless."""

_ASKED_BY_PYTHON = {"getattr": "AttributeError", "next": "StopIteration"}


class NoAnswer(Stop):
    """The student's code raised, where the solution doesn't."""

    def __init__(self, flaw: Flaw) -> None:
        self.flaw = flaw


class Conversation(Peer):
    """About one case. Without `expectations`, answers and exceptions come just as they are."""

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
        self.calls: list[Observation] = []
        self.answers: list[tuple[Observation, Any]] = []
        """As the check got them."""
        self.steps: list[Step] = []
        self.misfits: list[Flaw] = []
        self.misshapen: Flaw | None = None
        self.is_seeded = not mentions.isdisjoint({"seed", "manual_seed"})
        self.has_lent = False
        """Whether the student's code got a callback, or another object of the check's."""
        self._keeps_dtype = "dtype" in mentions
        self._expectations = expectations
        self.origins = Origins()
        self._handed_back: list[bool] = []
        self._stdout = sys.stdout
        self._named: dict[str, Handle] = {}
        self.student = handle_class("")(self, None, "your module", None)

    def on_close(self, action: Callable[[], None]) -> None:
        self._undo.append(action)

    def close(self) -> None:
        self.has_lent = bool(self.exported)
        self.forget()
        vars(self).pop("send", None)
        self.answers = []

    def use(self, handle: Handle, operation: str, args: Any, kwargs: dict[str, Any]) -> Any:
        if not hasattr(self, "send"):
            if operation in ("repr", "str"):
                return Handle.__repr__(handle)
            raise AttributeError("this object was kept beyond the end of its check")
        state = vars(handle)
        if state["_target"] is None and operation == "getattr" and (named := self._name(args[0])):
            return named[0]
        call = self._observe(state, operation, args, kwargs)
        terms = self.interface.terms[call.exercise]
        request = self._request(state["_target"], call, terms, args, kwargs)
        return self._exchange(request, call, terms, args, kwargs)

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

    def _name(self, name: str) -> list[Handle]:
        """Functions and classes are called by name, which saves asking for them first."""
        if name not in self._named:
            is_class = name in self.interface.classes
            if not (is_class or name in self.interface.functions):
                return []
            kind = handle_class("call instancecheck" if is_class else "call")
            handle = self._named[name] = kind(self, name, f"your {name}", None)
            vars(handle).update(_name=name, _expression=name)
            self.references[id(handle)] = [REFERENCE, "name", name]
        return [self._named[name]]

    def _observe(
        self, state: dict[str, Any], operation: str, args: Any, kwargs: dict[str, Any]
    ) -> Observation:
        name, is_named = state["_name"], type(state["_target"]) is str
        if operation.endswith("attr"):
            name = f"{name}.{args[0]}" if state["_target"] is not None else args[0]
        elif operation != "call" or (name in self.interface.classes and not is_named):
            name = f"{name}.__{operation}__"
        terms = self.interface.terms_of(name) or self.own
        call = Observation(name, tuple(map(copy_of, args)), UNKNOWN, None, case=self.calls)
        call.kwargs = {key: copy_of(value) for key, value in kwargs.items()}
        call.exercise, call.is_free = terms.name, terms.many_answers
        call.operation, call.subject = operation, state["_expression"]
        call.parameters = self.interface.parameters.get(name, ()) if operation == "call" else ()
        call.is_standalone = is_named and name in self.interface.functions
        return call

    def _request(
        self, target: Any, call: Observation, terms: Terms, args: Any, kwargs: dict[str, Any]
    ) -> Request:
        self._handed_back = []
        shares = terms.changes_arguments or call.operation == "setattr"
        request = self.request(target, call.operation, args, kwargs, shares)
        notes = request[4]
        if (call.operation == "getattr" and target is not None) or self.own.changes_arguments:
            notes["share"] = True  # the check may change it in place, as it could in Python
        if kwargs and call.parameters:
            known = {name: position for position, name in enumerate(call.parameters)}
            notes["positions"] = [known.get(name, -1) for name in kwargs]
        if self.is_seeded:
            notes["random"] = Packer().pack(global_states())
        if sys.stdout is not self._stdout:
            notes["print"] = True
        call.is_standalone &= not (any(self._handed_back) or self.is_seeded or "changes" in notes)
        return request

    def _exchange(
        self, request: Request, call: Observation, terms: Terms, args: Any, kwargs: dict[str, Any]
    ) -> Any:
        key, number = digest_of(request), len(self.steps)
        step, is_exact = None, False
        if expectations := self._expectations:
            if number > 10 * len(expectations.steps.in_order) + STEPS_TO_SPARE:
                raise NoAnswer(Flaw("It yields items without end.", self.calls[0]))
            step, is_exact = expectations.of(call, key, takes_answers=bool(self._handed_back))
        known = step if is_exact and expectations and expectations.knows_answers else None
        call.expected = known.answer if known else UNKNOWN
        self.calls.append(call)
        self.steps.append(Step(call.operation, call.function, key, UNKNOWN))
        reply = self.send(request)
        handles = self.handles_met
        sent, notes = self.read(reply)
        has_handles = self.handles_met > handles
        self._take_notes(notes, call, terms)
        after = _arguments_after(call, args, kwargs) if terms.changes_arguments else {}
        if known:
            call.in_place = {k: (known.in_place[k], after[k]) for k in after if k in known.in_place}
        if type(sent) is Raised:
            call.actual = sent
            self.steps[number] = Step(call.operation, call.function, key, sent)
            raise self._exception(sent, call, step)
        like = form_of(step)
        if has_handles:
            self._name_handles(sent, call)
        answer = self._drained(sent, like, call) if has_handles else sent
        call.actual = copy_of(answer)
        self.steps[number] = Step(call.operation, call.function, key, call.actual, after)
        if call.operation == "getattr" and has_handles and callable(sent):
            self.calls.remove(call)  # a method is known by its call
        return self.present(
            number, answer, sent, like, call, is_exact=is_exact, has_handles=has_handles
        )

    def _take_notes(self, notes: Notes, call: Observation, terms: Terms) -> None:
        try:
            if "changed" in notes and not terms.changes_arguments:
                count = len(call.args) + len(call.kwargs)
                call.changed = tuple(n for n in range(count) if n in notes["changed"])
            if "random" in notes and self.is_seeded:
                set_global_states(Packer().unpack(notes["random"]))
            if "printed" in notes and sys.stdout is not self._stdout:
                sys.stdout.write(notes["printed"].decode())
        except Exception as error:
            raise Garbled from error

    def _exception(self, raised: Raised, call: Observation, step: Step | None) -> BaseException:
        """A check sees only the exceptions that it, or Python itself, may be waiting for."""
        is_awaited = self._expectations is None or (step and type(step.answer) is Raised)
        is_usual = f"builtins:{_ASKED_BY_PYTHON.get(call.operation)}" in raised.ancestry
        if is_awaited or is_usual or self.interface.checks_only:
            return raised.exception()
        return NoAnswer(Flaw("", call))

    def _name_handles(self, sent: Any, call: Observation) -> None:
        """For the names of later calls, and for code that makes them again."""
        if call.operation == "getattr":
            expression = f"{call.subject}.{call.args[0]}".lstrip(".")
        else:
            stem = call.function.lower() if call.function in self.interface.classes else "result"
            taken = sum(each.variable.startswith(stem) for each in self.calls)
            expression = f"{stem}{taken + 1}" if taken else stem
        for path, part, _ in parts_of(sent, sent):
            if is_opaque(part) and not (state := vars(part))["_name"]:
                state["_expression"] = expression + "".join(f"[{key!r}]" for key in path)
                if call.operation == "call" and call.function in self.interface.classes:
                    state["_name"] = call.function
                elif state["_type"] in self.interface.classes:
                    state["_name"] = state["_type"]
                else:
                    state["_name"] = call.function + "()" * (call.operation != "getattr")
                call.variable = expression * (call.operation != "getattr")

    def _drained(self, value: Any, like: Any, call: Observation) -> Any:
        """An iterator is as good as the list or the array that the solution gives."""
        if like is UNKNOWN or is_opaque(like) or self.interface.checks_only:
            return value
        if is_opaque(value) and hasattr(type(value), "__iter__") and _holds_items(like):
            self.steps.append(Step("items", call.function, b"", UNKNOWN))
            value, _ = self.read(self.send(self.request(vars(value)["_target"], "items", (), {})))
            if type(value) is Raised:
                call.actual = value
                raise NoAnswer(Flaw("", call))
        if type(value) in (list, tuple) and type(like) in SEQUENCES and like:
            models = like if len(like) == len(value) else [like[0]] * len(value)
            items = [self._drained(*pair, call) for pair in zip(value, models, strict=True)]
            if any(new is not old for new, old in zip(items, value, strict=True)):
                return type(value)(items)
        return value

    def present(
        self,
        number: int,
        answer: Any,
        sent: Any,
        like: Any,
        call: Observation,
        *,
        is_exact: bool,
        has_handles: bool,
    ) -> Any:
        """The answer as the check gets it."""
        is_free = call.is_free or not is_exact

        def unfit(value: Any, model: Any, reason: str) -> Any:
            self.misfits.append(Flaw(reason, call))
            # NumPy would broadcast it, and an object could claim to be near any number.
            is_computed_with = is_array(model) and not is_free and value is not None
            if is_opaque(value) or is_computed_with:
                return Untouchable("a part of your answer", Mismatch(reason, value, model))
            return value

        if not self.interface.checks_only:
            counts = [each for each in call.args if type(each) is int]
            fit = Fit(unfit, is_free, self._keeps_dtype, counts)
            answer = fit(answer, like)
            if fit.remarks and call.exercise == self.own.name and not self.misshapen:
                self.misshapen = Flaw(fit.remarks[0], call)
        if has_handles and like is not UNKNOWN and not _holds_objects(like):
            answer = self._sealed(answer, like, call)
        self.answers.append((call, answer))
        expectations = self._expectations
        is_last = expectations is not None and number + 1 == len(expectations.steps.in_order)
        if type(answer) not in ATOMS and not is_last:
            self.origins.note(number, answer, sent, is_free=call.is_free)
        return answer

    def _sealed(self, answer: Any, like: Any, call: Observation) -> Any:
        reason = "The answer should be plain data, and not an object."

        def seal(value: Any) -> Any:
            if type(value) is Untouchable:
                return value
            self.misfits.append(Flaw(reason, call))
            return Untouchable("a part of your answer", Mismatch(reason, value, like))

        return copy_of(answer, seal)


def _arguments_after(call: Observation, args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
    pairs = zip(call.arguments, [*args, *kwargs.values()], strict=False)
    return {name: copy_of(value) for name, value in pairs if type(value) not in ATOMS}


def _holds_items(like: Any) -> bool:
    return type(like) in SEQUENCES | SETS or issubclass(type(like), dict) or (is_array(like) and np.ndim(like) > 0)


def _holds_objects(like: Any) -> bool:
    objects: list[Any] = []
    copy_of(like, objects.append)
    return bool(objects)
