import socket
import sys
from contextlib import closing
from fractions import Fraction

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.errors import Refusal
from autograder.loading.work import read_work
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.messages import HEADER, Kind, Returned, decode_replies, encode
from autograder.sandbox.process import Process, Remembered
from autograder.sandbox.sandbox import Sandbox
from autograder.sandbox.values import Codec, Opaque, has_changed
from autograder.sandbox.watch import Halt

plain = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats()
    | st.text()
    | arrays.arrays(st.sampled_from(["d", "l", "?"]), arrays.array_shapes(min_side=0, max_side=3)),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)
nonsense = st.recursive(
    st.none() | st.integers(-2, 5) | st.sampled_from(["d", "list", "dict", "f"]) | st.binary(),
    lambda inner: st.lists(inner, max_size=4),
)


def across(value):
    [reply] = decode_replies(encode([Returned(Codec().pack(value))]))
    return Codec().unpack(reply.value)


@given(plain)
def test_plain_data_crosses_unchanged(value):
    assert repr(across(value)) == repr(value)
    assert not has_changed(across(value), Codec().pack(value))


@pytest.mark.parametrize(
    ("value", "arrives"),
    [
        (range(2), [0, 1]),
        (map(float, "12"), [1.0, 2.0]),
        (Fraction(1, 2), 0.5),
        (np.float32(0.5), np.float64(0.5)),
        (np.asmatrix([[1.0]]), np.array([[1.0]])),
        (np.array([1, [2]], dtype=object), [1, [2]]),
    ],
)
def test_other_containers_arrive_as_plain_ones(value, arrives):
    assert repr(across(value)) == repr(arrives)


def test_other_objects_arrive_as_descriptions():
    assert isinstance(across(object()), Opaque)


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
