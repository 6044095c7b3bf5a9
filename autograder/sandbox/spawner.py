"""The launcher for systems that can't fork or isolate."""

import os
import socket
from collections.abc import Sequence
from contextlib import suppress

from autograder.errors import Refusal
from autograder.sandbox.child import map_progress, prepare_child, run_child
from autograder.sandbox.interpreter import hide_other_packages, prepare_interpreter
from autograder.sandbox.launcher import ENVIRONMENT, Launcher
from autograder.sandbox.premises import Premises


class SpawningLauncher(Launcher):
    """Any system, for trusted code: each child is a new interpreter."""

    def _start(self, connection: socket.socket) -> int:
        import multiprocessing
        from unittest.mock import patch

        import psutil

        self.premises.tidy(is_data_protected=False)
        context = multiprocessing.get_context("spawn")
        greeting, greet = socket.socketpair()
        arguments = (connection, greet, self._libraries, self.premises)
        self._child = context.Process(target=_spawned, args=arguments, daemon=True)
        with greeting:
            with greet, patch.dict(os.environ, ENVIRONMENT):
                self._child.start()
            outcome = greeting.recv(2000).decode(errors="replace")
        if outcome != "ready":
            self.stop()
            raise Refusal(outcome or "Python couldn't be started for a submission.")
        self._usage = psutil.Process(self._child.pid)
        self.start_up_seconds = sum(self._usage.cpu_times()[:2])
        self.most_resident = self._ceiling = self._usage.memory_info().rss + self._most_memory
        return self._usage.pid

    def _limit_memory(self, more: int) -> None:
        import psutil

        with suppress(psutil.NoSuchProcess):
            self.most_resident = min(self._usage.memory_info().rss + more, self._ceiling)

    def stop(self) -> int:
        self._child.kill()
        self._child.join()
        return self._child.exitcode or 0


def _spawned(
    connection: socket.socket, greet: socket.socket, listed: Sequence[str], premises: Premises
) -> None:
    os.chdir(premises.scratch)
    try:
        libraries = prepare_interpreter(listed)
        prepare_child(listed)
    except Refusal as refusal:
        greet.sendall(str(refusal).encode())
        return
    hide_other_packages()
    greet.sendall(b"ready")
    run_child(connection, sorted(libraries.names), map_progress(premises.progress))
