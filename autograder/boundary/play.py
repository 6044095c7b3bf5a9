"""Run a check's body on one case, and say whose fault a failure is."""

from collections.abc import Callable
from typing import Any

from autograder.boundary.conversation import Conversation, NoAnswer
from autograder.boundary.errors import Raised, Stop
from autograder.boundary.host import Host
from autograder.boundary.randomness import seed_globally
from autograder.boundary.transcript import Flaw, Observation, Transcript
from autograder.values.comparison import VALUES_DIFFER

DOES_NOT_HOLD = "This doesn't hold."


def host_locally(
    module: Any, talk: Conversation, describe: Callable[[BaseException], Raised] = Raised.of
) -> Host:
    """Put a module on the other side of a conversation, in this process."""
    host = Host(module, talk.interface.libraries, describe)
    talk.send, host.send = host.serve, talk.serve
    talk.on_close(host.forget)
    talk.on_close(host.hang_up)
    return host


def play(body: Callable[..., Any], arguments: dict[str, Any], talk: Conversation) -> Transcript:
    flaw, error = None, None
    if talk.is_seeded:
        seed_globally(0)  # so that calls before the check's own seed repeat too
    try:
        body(student=talk.student, **arguments)
    except NoAnswer as no_answer:
        flaw = no_answer.flaw
    except (Stop, KeyboardInterrupt):
        raise
    except BaseException as raised:
        flaw, error = _flaw(raised, talk), raised
    finally:
        talk.close()
    own = talk.own.name
    misshapen = (Flaw(said, call) for said, call in talk.answers.remarks if call.exercise == own)
    changed = (_changed(call) for call in talk.calls if call.changed and call.exercise == own)
    return Transcript(talk.calls, flaw, next(misshapen, None), next(changed, None), error)


def _flaw(error: BaseException, talk: Conversation) -> Flaw | None:
    """None if the check broke on answers that may be right."""
    if raised := getattr(error, "raised", None):
        return Flaw("", next((call for call in talk.calls if call.actual is raised), None))
    misfit = next(iter(talk.answers.misfits), None)
    if hasattr(error, "pytrace"):  # from `pytest.raises`
        return Flaw("It should raise an exception here.", talk.calls[-1] if talk.calls else None)
    if isinstance(error, AssertionError):
        message = str(error).partition("\n")[0]
        said = (each for each in talk.answers.misfits if message in ("", each.message))
        return next(said, None) or Flaw(message or DOES_NOT_HOLD, _culprit(error, talk))
    if misfit or (wrong := _provably_wrong(talk)):
        return misfit or Flaw(VALUES_DIFFER, wrong)
    if detached := next(filter(_is_detached, talk.calls), None):
        return Flaw("No gradient can flow back through the answer.", detached)
    if talk.interface.checks_only:
        message = f"The check can't use the answer ({type(error).__name__})."
        return Flaw(message, _culprit(error, talk))
    return None


def _provably_wrong(talk: Conversation) -> Observation | None:
    return next((call for call in talk.calls if not call.is_free and call.differs()), None)


def _is_detached(call: Observation) -> bool:
    theirs, ours = (getattr(each, "requires_grad", False) for each in (call.expected, call.actual))
    return theirs and not ours


def _culprit(error: BaseException, talk: Conversation) -> Observation | None:
    """The call that best shows why the check failed."""
    compared = getattr(error, "actual", error)
    holders = [call for call, answer in talk.answers.given if _holds(answer, compared)]
    own = [call for call in talk.calls if call.exercise == talk.own.name]
    if len(talk.calls) == 1 or (len(holders) == 1 and holders[0] in own):
        return (holders or talk.calls)[0]
    unlike = (call for call in own if call.differs(atol=0))
    found = _provably_wrong(talk) or next(unlike, None)
    return found or next(iter(holders or own[::-1] or talk.calls), None)


def _holds(answer: Any, value: Any) -> bool:
    return answer is value or (type(answer) is tuple and any(part is value for part in answer))


def _changed(call: Observation) -> Flaw:
    names = " and ".join(f"`{name}`" for n, name in enumerate(call.arguments) if n in call.changed)
    return Flaw(f"The function changed the caller's {names}. Work on a copy.", call)
