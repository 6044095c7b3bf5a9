import socket
import struct
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import Refusal
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.messages import Begin, encode
from autograder.sandbox.process import Process
from autograder.sandbox.sandbox import Sandbox
from autograder.sandbox.watch import Halt
from autograder.values import show

nonsense = st.recursive(
    st.none() | st.integers(-2, 5) | st.sampled_from(["d", "list", "mine", "call"]) | st.binary(),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.just("raised"), inner),
)


class ScriptedLauncher(Launcher):
    """A child that sends some bytes and hangs up."""

    def _start(self, connection):
        self.end = connection.dup()
        self.end.sendall(self.script)
        self.end.shutdown(socket.SHUT_WR)
        return 0

    def stop(self):
        self.end.close()
        return 0


@given(st.sampled_from(Kind), nonsense.map(msgspec.msgpack.encode) | st.binary(), st.binary())
def test_whatever_a_child_sends_gives_a_value_or_a_halt(kind, body, tail):
    with closing(ScriptedLauncher()) as launcher:
        launcher.script = HEADER.pack(kind, 1, len(body)) + body + tail
        process = Process(launcher, Remembered())
        try:
            value = process.call_remote("f", (len,), {})
        except Halt as halt:
            assert halt.cause in ("garbled", "exit")
        else:
            assert repr(value) == repr(across(value))
        finally:
            process.stop()


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_trusted_code_runs_and_is_stopped_on_every_system(monkeypatch, platform):
    source = b"def twice(f, x): return f(f(x))\ndef spin():\n    while True: pass"
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(sys, "platform", platform)
        sandbox = Sandbox(["numpy"], isolated=False)
    with closing(sandbox):
        sandbox.hold(read_work({"a.py": source}, "a", ["twice", "spin"]).program)
        process = sandbox.process()
        process.begin(0.2, {})
        assert process.call_remote("twice", (lambda x: x + 1, 1), {}) == 3
        with pytest.raises(Halt, match="out of time"):
            process.call_remote("spin", (), {})


def test_a_system_that_cannot_isolate_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(Refusal, match=r"Dockerfile or WSL"):
        Sandbox(["numpy"], isolated=True)
