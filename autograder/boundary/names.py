"""Name a check's steps, so that each belongs to an exercise and can be written as Python."""

from collections.abc import Sequence
from typing import Any

from autograder.boundary.handles import Handle
from autograder.boundary.interface import Interface, Terms
from autograder.boundary.origins import parts_of
from autograder.boundary.transcript import Observation, snapshot
from autograder.values.placeholders import UNKNOWN, is_opaque


def observe(
    interface: Interface,
    own: Terms,
    handle: Handle,
    operation: str,
    args: Sequence[Any],
    kwargs: dict[str, Any],
) -> Observation:
    """A step that is about to be taken. What belongs to no exercise counts as the check's own."""
    state = vars(handle)
    name, is_named = state["_name"], type(state["_target"]) is str
    if operation.endswith("attr"):
        name = f"{name}.{args[0]}" if state["_target"] is not None else args[0]
    elif operation != "call" or (name in interface.classes and not is_named):
        name = f"{name}.__{operation}__"
    terms = interface.terms_of(name) or own
    return Observation(
        name,
        tuple(map(snapshot, args)),
        UNKNOWN,
        None,
        kwargs=kwargs and {key: snapshot(value) for key, value in kwargs.items()},
        exercise=terms.name,
        parameters=interface.parameters.get(name, ()) if operation == "call" else (),
        is_standalone=is_named and operation == "call" and name in interface.functions,
        is_free=terms.many_answers,
        operation=operation,
        subject=state["_expression"],
    )


def name_handles(interface: Interface, answer: Any, call: Observation) -> None:
    """Those that are new in a call's answer."""
    is_read = call.operation == "getattr"
    is_made = call.operation == "call" and call.function in interface.classes
    if is_read:
        expression = f"{call.subject}.{call.args[0]}".lstrip(".")
    else:
        stem = call.function.lower() if is_made else "result"
        taken = sum(each.variable.startswith(stem) for each in call.case)
        expression = f"{stem}{taken + 1}" if taken else stem
    for path, part, _ in parts_of(answer, answer):
        if is_opaque(part) and not (state := vars(part))["_name"]:
            state["_expression"] = expression + "".join(f"[{key!r}]" for key in path)
            if not is_made and state["_type"] in interface.classes:
                state["_name"] = state["_type"]
            else:
                state["_name"] = call.function if is_made or is_read else f"{call.function}()"
            call.variable = "" if is_read else expression
