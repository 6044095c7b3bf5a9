"""Find out whether all of a case's requests can be sent before any reply has come."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from autograder.boundary.conversation import Conversation
from autograder.boundary.errors import Stop
from autograder.boundary.interface import Interface
from autograder.boundary.peer import Reply, Request
from autograder.boundary.transcript import Observation
from autograder.values.packer import Packed, key_of
from autograder.values.placeholders import Pending, is_opaque


class _Looked(Stop):
    """The check used an answer, or asked something else than in the rehearsal."""


class _Foreseen(Stop):
    pass


class _Blindfolded(Conversation):
    """Gives the check its handles, and no value. So no answer of the solution's is sent ahead."""

    def apply(self, changes: list[Packed]) -> None:
        pass

    def present(self, number: int, answer: Any, sent: Any, call: Observation) -> Any:
        veiled = _veiled(answer)
        self.origins.note(number, veiled, sent, is_free=True)
        return veiled


def _veiled(answer: Any) -> Any:
    if type(answer) is tuple:
        return tuple(map(_veiled, answer))
    return answer if is_opaque(answer) else Pending("an answer", _Looked())


def is_foreseen(
    run: Callable[[Any], None],
    interface: Interface,
    exercise: str,
    exchanges: Sequence[tuple[Request, Reply]],
) -> bool:
    """`run` takes the `student`, and `exchanges` are those of the rehearsal."""
    if len(exchanges) == 1:
        return True
    talk, remaining = _Blindfolded(interface, exercise), list(reversed(exchanges))

    def send(request: Request) -> Reply:
        rehearsed, reply = remaining.pop()
        if key_of(request) != key_of(rehearsed):
            raise _Looked
        if not remaining:
            raise _Foreseen
        return reply

    talk.send = send
    try:
        with suppress(_Looked, Exception):
            run(talk.student)
    except _Foreseen:
        return True
    finally:
        talk.close()
    return False
