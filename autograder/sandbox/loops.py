"""In the sandbox: end at once a loop that provably never would.

A `while` loop that comes back to its head in a state that it has been in before will do so for
ever. Nothing else is ended here, so slow code keeps all of its time.
"""

import ast
import inspect
import os
import signal
import sys
import time
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from autograder.sandbox import limits
from autograder.sandbox.snapshots import Snapshot

_TICK = 0.01
_LONGEST_LOOK = 0.002
_LONGEST_REST = 16
"""Ticks between two looks, which so take about a hundredth of the time."""

_SCOPES = (ast.comprehension, ast.Lambda)
_SUSPENDS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def watch_loops(texts: Mapping[str, str]) -> None:
    """`texts` holds what the submission was compiled from, by the file name in its code."""
    if hasattr(signal, "setitimer") and any("while" in text for text in texts.values()):
        signal.signal(signal.SIGVTALRM, _Lookout(texts).tick)
        signal.setitimer(signal.ITIMER_VIRTUAL, _TICK, _TICK)


class _Loop:
    def __init__(self, node: ast.While) -> None:
        self.lines = range(node.lineno, (node.end_lineno or 0) + 1)
        self.head = range(node.lineno, (node.test.end_lineno or 0) + 1)
        nodes = list(ast.walk(node))
        counting = {name for each in nodes for name in _counting_in(each)}
        self.names = sorted({n.id for n in nodes if isinstance(n, ast.Name) and n not in counting})
        self.tallies = sorted({name.id for name in counting})
        self.attributes = {each.attr for each in nodes if isinstance(each, ast.Attribute)}
        # `while True: pass` compiles to a jump to itself, which no tracer is told of.
        self.is_empty = (
            isinstance(node.test, ast.Constant)
            and bool(node.test.value)
            and all(isinstance(each, ast.Pass | ast.Continue) for each in node.body)
        )
        # A comprehension on the head's line would pass for a turn of the loop.
        on_head = [node.test, *(each for each in node.body if each.lineno in self.head)]
        self.is_provable = not (
            any(isinstance(each, _SCOPES) for part in on_head for each in ast.walk(part))
            or any(isinstance(each, ast.Import | ast.ImportFrom) for each in nodes)
        )


def _counting_in(node: ast.AST) -> Iterator[ast.Name]:
    """Where a name only adds up or collects. One that does nothing else can't end a loop."""
    match node:
        case ast.AugAssign(ast.Name() as name, ast.Add() | ast.Sub()):
            yield name
        case ast.Assign([ast.Name() as name], ast.BinOp(ast.Name() as old, ast.Add() | ast.Sub())):
            yield from [name, old] * (name.id == old.id)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name() as name, "append"))):
            yield name


class _Lookout:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._loops: dict[CodeType, list[_Loop]] = {}
        self._rest, self._ticks_to_wait = 1, 0
        self._deadline = 0.0

    def tick(self, number: int, frame: FrameType | None) -> None:
        """Now and then, follow the running loops for a moment."""
        self._ticks_to_wait -= 1
        with suppress(Exception):  # it would surface in the student's code
            if self._ticks_to_wait > 0 or sys.gettrace() or signal.getitimer(signal.ITIMER_REAL)[0]:
                return  # the last, since an alarm could end any loop
            followed = False
            while frame:
                loops = [each for each in self._loops_in(frame) if frame.f_lineno in each.lines]
                if any(loop.is_empty for loop in loops):
                    os._exit(limits.ENDLESS_LOOP)
                if loops:
                    frame.f_trace, followed = self._follower(loops), True
                frame = frame.f_back
            if followed:
                self._ticks_to_wait, self._rest = self._rest, min(2 * self._rest, _LONGEST_REST)
                self._deadline = time.process_time() + _LONGEST_LOOK
                sys.settrace(self._keep_time)

    def _keep_time(self, *event: Any) -> None:
        if time.process_time() > self._deadline:
            sys.settrace(None)

    def _follower(self, loops: list[_Loop]) -> Any:
        seen: dict[_Loop, set[Hashable]] = {loop: set() for loop in loops}
        last_line = 0

        def follow(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal last_line
            self._keep_time()
            if event != "line":
                return follow
            for loop in list(seen):
                has_turned = len(loop.lines) == 1 or (last_line and last_line not in loop.head)
                if frame.f_lineno not in loop.lines:
                    del seen[loop]
                elif frame.f_lineno in loop.head and has_turned:
                    try:
                        state = _state_of(loop, frame)
                    except Exception:  # `Unknowable`, and never one for the student to meet
                        del seen[loop]
                        continue
                    if state in seen[loop]:
                        os._exit(limits.ENDLESS_LOOP)
                    seen[loop].add(state)
            last_line = frame.f_lineno
            return follow

        return follow

    def _loops_in(self, frame: FrameType) -> list[_Loop]:
        code = frame.f_code
        if code.co_filename not in self._texts or code.co_flags & _SUSPENDS:
            return []
        if code not in self._loops:
            self._loops[code] = []
            with suppress(SyntaxError, ValueError):
                nodes = ast.walk(_parse(code, self._texts[code.co_filename]))
                loops = (_Loop(node) for node in nodes if isinstance(node, ast.While))
                self._loops[code] = [loop for loop in loops if loop.is_provable]
        return self._loops[code]


def _parse(code: CodeType, text: str) -> ast.Module:
    """Only the code's own lines, since the rest of the file may not be Python."""
    numbers = [
        number for place in code.co_positions() if place[0] for number in place[:2] if number
    ]
    first, last = min(numbers), max(numbers)
    lines = "\n".join(text.split("\n")[first - 1 : last])
    is_indented = lines[:1].isspace()
    return ast.increment_lineno(ast.parse("if 1:\n" * is_indented + lines), first - 1 - is_indented)


def _state_of(loop: _Loop, frame: FrameType) -> Hashable:
    snapshot = Snapshot(loop.attributes)
    scopes = frame.f_locals, frame.f_globals, frame.f_builtins
    snapshot.add_names(loop.names, scopes)
    snapshot.add_names(loop.tallies, scopes, only_grow=True)
    return frame.f_lasti, snapshot.finish()
