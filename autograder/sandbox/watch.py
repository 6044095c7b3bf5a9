"""Keep a child within its time and its disk quota, from outside.

Time is processor time plus the time that the child was seen asleep. Waiting for a free core counts
as neither, so a busy machine fails nobody.
"""

import select
import signal
import socket
import time
from contextlib import suppress
from typing import Literal

from autograder.boundary.errors import Stop
from autograder.sandbox import limits
from autograder.sandbox.budget import Budget
from autograder.sandbox.launcher import Launcher

TICK = 0.1
WAITING = "while it was sleeping or waiting for something"
_GRACE = 1.03
"""The child's search for endless loops must cost no student any time."""
_OUT_OF_TIME = ": it ran out of time. Is there a loop that never ends?"

Cause = Literal["time", "sleep", "budget", "memory", "disk", "crash", "exit", "garbled", "stand_in"]


class Halt(Stop):
    """The child can't go on."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause
        self.message = message
        self.position = 0
        """The call of the batch, or the statement of the program, that was running."""


class Watch:
    def __init__(
        self, pid: int, connection: socket.socket, launcher: Launcher, budget: Budget | None = None
    ) -> None:
        self._budget = budget or Budget()
        self._pid = pid
        self._connection = connection
        self._launcher = launcher
        self._processor_time = launcher.start_up_seconds
        self._next_look = time.monotonic() + TICK
        self._requests = 0
        self._running = (0, 0)
        self._limit = limits.LOADING_SECONDS
        self._in_call = self._in_all = 0.0

    def allow(self, seconds_per_call: float, memory: int | None = None) -> None:
        """Start an exercise, with its `time_limit` and its `memory_limit`."""
        self._launcher.limit_memory(memory)
        self._limit = seconds_per_call
        self._in_call = self._in_all = 0.0

    def start_request(self) -> None:
        self._requests += 1
        if self._budget.has_cut_off:
            self._enforce_budget()

    def patience(self) -> float:
        """Seconds until the next look at the child. Looks now if one is overdue."""
        if time.monotonic() >= self._next_look:
            self.look(waiting=False)
        return max(self._next_look - time.monotonic(), 0.001)

    def look(self, *, waiting: bool) -> None:
        """`waiting` means that it is the child's turn, so that any sleep is its own choice."""
        import psutil

        self._next_look = time.monotonic() + TICK
        total, asleep = self._processor_time, False
        with suppress(psutil.NoSuchProcess):
            child = psutil.Process(self._pid)
            if child.memory_info().rss > self._launcher.most_resident:
                raise Halt("memory", "It was stopped because it ran out of memory.")
            total = sum(child.cpu_times()[:2])
            idle = child.status() == psutil.STATUS_SLEEPING or (
                not psutil.LINUX and total == self._processor_time
            )
            asleep = waiting and idle and not select.select([self._connection], [], [], 0)[0]
        spent = max(total - self._processor_time, TICK * asleep)
        self._processor_time = total
        running = (self._requests, self._launcher.progress[0])
        self._in_call = self._in_call + spent if running == self._running else 0.0
        self._in_all += spent
        self._running = running
        self._budget.spend(spent)
        self._enforce_time(asleep)
        self._enforce_budget()
        if self._launcher.premises.is_over_quota():
            raise Halt("disk", "It was stopped because it wrote too much to the disk.")

    def death(self, exit_code: int) -> Halt:
        """Why the child has ended by itself."""
        if exit_code == limits.ENDLESS_LOOP:
            return Halt("time", self._too_long() + _OUT_OF_TIME)
        if exit_code >= 0 or exit_code == -9:
            return Halt("exit", "It made Python exit before there was an answer.")
        return Halt("crash", f"It crashed Python ({signal.strsignal(-exit_code)}).")

    def _too_long(self) -> str:
        return f"It was stopped, as a call may take only {self._limit:g} seconds"

    def _enforce_time(self, asleep: bool) -> None:
        budget = self._limit * limits.CALLS_WORTH_OF_TIME
        if self._in_call > self._limit * _GRACE:
            spent = self._too_long()
        elif self._in_all > budget * _GRACE:
            spent = f"It was stopped when its calls had taken {budget:g} seconds in all"
        else:
            return
        if asleep:
            raise Halt("sleep", f"{spent}, {WAITING}.")
        raise Halt("time", spent + _OUT_OF_TIME)

    def _enforce_budget(self) -> None:
        if self._budget.is_spent:
            self._budget.has_cut_off = True
            whole = f"the submission as a whole had used its {self._budget.seconds:g} seconds"
            raise Halt("budget", f"It was stopped because {whole}.")
