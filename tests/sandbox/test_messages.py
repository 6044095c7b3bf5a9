import marshal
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
from autograder.sandbox.program import Module, Program, Statement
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


@given(st.sampled_from(b"RRRQqrp?"), nonsense.map(encode) | st.binary(), st.binary())
def test_whatever_a_child_sends_gives_a_value_an_error_or_a_halt(kind, body, tail):
    with closing(ScriptedLauncher()) as launcher:
        launcher.script = struct.pack("<IB", len(body) + 1, kind) + body + tail
        process = Process(launcher)
        try:
            outcome = show(process.call("f", lambda: 1))
        except Halt as halt:
            outcome = halt.message
            assert halt.cause in ("garbled", "exit")
        except Exception as error:
            outcome = error.raised.message
        finally:
            process.stop()
    assert isinstance(outcome, str)


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_trusted_code_runs_and_is_stopped_on_every_system(monkeypatch, platform):
    source = "def twice(f, x): return f(f(x))\ndef spin():\n    while True: pass"
    statement = Statement(1, 1, marshal.dumps(compile(source, "a.py", "exec")))
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(sys, "platform", platform)
        sandbox = Sandbox(["numpy"], isolated=False)
    with closing(sandbox):
        sandbox.hold(Program((Module("a", "a.py", (statement,)),)))
        process = sandbox.process()
        process.begin(Begin("twice", 1000), 0.2)
        assert process.call("twice", lambda x: x + 1, 1) == 3
        with pytest.raises(Halt, match="out of time"):
            process.call("spin")


def test_a_system_that_cannot_isolate_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(Refusal, match=r"Dockerfile or WSL"):
        Sandbox(["numpy"], isolated=True)
