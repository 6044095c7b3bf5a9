"""The public checks' cases, and the containers and shapes of the right answers, without values.

With these, an answer reaches a check here just as it does in grading.
"""

import base64
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from autograder.boundary.errors import Raised
from autograder.boundary.expectations import Step, Steps
from autograder.boundary.interface import Interface, Terms
from autograder.values.forms import blank
from autograder.values.packer import REFERENCE, Packed, Packer
from autograder.values.placeholders import UNKNOWN, Opaque

FILE_NAME = "rehearsed.json"

Cases = Sequence[tuple[dict[str, Packed], Steps]]


class _FormPacker(Packer):
    def pack_other(self, value: Any) -> Packed:
        return [
            REFERENCE,
            "unknown" if value is UNKNOWN else "raises" if type(value) is Raised else "object",
        ]

    def unpack_reference(self, packed: Packed, depth: int) -> Any:
        return {"unknown": UNKNOWN, "raises": Raised("", ""), "object": Opaque("an object")}[
            packed[1]
        ]


@dataclass(frozen=True)
class Rehearsed:
    interface: Interface
    cases: dict[str, Cases]
    """By the name of the check."""

    def dumps(self) -> str:
        cases = {
            name: [
                [arguments, list(map(_dump_step, steps.in_order))] for arguments, steps in listed
            ]
            for name, listed in self.cases.items()
        }
        return json.dumps([asdict(self.interface), cases], default=_dump_other) + "\n"

    @classmethod
    def loads(cls, text: str) -> "Rehearsed":
        fields, cases = json.loads(text, object_hook=_load_bytes)
        terms = {name: Terms(**each) for name, each in fields.pop("terms").items()}
        return cls(
            Interface(terms=terms, **fields),
            {
                name: [(arguments, Steps(map(_load_step, steps))) for arguments, steps in listed]
                for name, listed in cases.items()
            },
        )


def _dump_step(step: Step) -> list[Any]:
    form = step.answer if type(step.answer) is Raised else blank(step.answer)
    if step.operation == "getattr" and "." not in step.function and isinstance(form, dict):
        form = UNKNOWN  # a variable's keys may be its answer
    return [step.operation, step.function, step.key, _FormPacker().pack(form)]


def _load_step(fields: list[Any]) -> Step:
    operation, function, key, form = fields
    return Step(operation, function, key, _FormPacker().unpack(form))


def _dump_other(value: Any) -> Any:
    if isinstance(value, frozenset):
        return sorted(value)
    return {"<bytes>": base64.b64encode(value).decode() if any(value) else len(value)}


def _load_bytes(fields: dict[str, Any]) -> Any:
    if (data := fields.get("<bytes>")) is None:
        return fields
    return bytes(data) if isinstance(data, int) else base64.b64decode(data)
