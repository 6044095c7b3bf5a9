"""What the names on a line held when it raised. None of the student's own methods is run."""

import dis
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

import numpy as np

from autograder.values.display import show

MOST_NAMES = 8
LONGEST = 60

_PLAIN = (int, float, bool, str, type(None))


def values_at(frame: FrameType, line: int) -> dict[str, str]:
    """Of its local variables and attributes of `self`; at the top of a module, of its globals."""
    held, found = frame.f_locals, {}
    for name, attribute in _names_on(frame.f_code, line):
        scope = getattr(held.get("self"), "__dict__", {}) if attribute else held
        if (attribute or name) in scope and (text := _described(scope[attribute or name])):
            found[f"self.{attribute}" if attribute else name] = text
    return dict(list(found.items())[:MOST_NAMES])


@lru_cache(maxsize=64)
def _names_on(code: CodeType, line: int) -> list[tuple[str, str]]:
    steps = [e for e in dis.get_instructions(code) if e.positions and e.positions.lineno == line]
    names = []
    for step, after in zip(steps, [*steps[1:], None], strict=False):
        if step.opname.startswith(("LOAD_FAST", "LOAD_DEREF", "LOAD_NAME")):
            for name in step.argval if type(step.argval) is tuple else [step.argval]:
                is_own = name == "self" and after is not None and after.opname == "LOAD_ATTR"
                names.append((name, after.argval if is_own and after else ""))
    return [each for each in names if each[0].isidentifier()]


def _described(value: Any) -> str:
    kind, library = type(value), type(value).__module__.partition(".")[0]
    if library in ("numpy", "pandas", "scipy", "torch") and getattr(value, "shape", None):
        noun = "an array" if library == "numpy" else f"a {kind.__name__}"
        return f"{noun} of shape {tuple(value.shape)}"
    if _is_short(value, 2) and len(text := show(value)) <= LONGEST:
        return text
    if kind not in (list, tuple, dict, set):
        return ""
    return f"a {kind.__name__} of {len(value)} item{'s' * (len(value) != 1)}"


def _is_short(value: Any, depth: int) -> bool:
    if type(value) in (list, tuple):
        return depth > 0 and len(value) < 12 and all(_is_short(e, depth - 1) for e in value)
    return type(value) in _PLAIN or issubclass(type(value), np.number)
