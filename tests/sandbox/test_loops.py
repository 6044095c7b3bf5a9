"""Only a proof ends a loop before its time limit."""

import marshal
from contextlib import closing
from textwrap import indent

import pytest

from autograder.sandbox import limits
from autograder.sandbox.messages import Begin
from autograder.sandbox.program import Module, Program, Statement
from autograder.sandbox.sandbox import Sandbox
from autograder.sandbox.watch import Halt

PRELUDE = """\
import math, random, signal, time, numpy as np
N, calls = 600_000, 0
def halve(x): return x / 2
def count():
    global calls
    calls += 1
    return calls < N
class Model:
    def __init__(self): self.n, self.w = 0, np.ones(2)
    def step(self): self.n += 1
def f():
"""


@pytest.fixture(scope="module")
def ending():
    """How a function's body ends: "returned", "proved endless", or at its "time" limit."""

    def ending(body):
        text = PRELUDE + indent(body, "    ")
        statement = Statement(1, 1, marshal.dumps(compile(text, "s.py", "exec")))
        sandbox.hold(Program((Module("s", "s.py", (statement,), text=text),)))
        process = sandbox.process()
        process.begin(Begin("f", 1000), 5)
        try:
            process.call("f")
        except Halt as halt:
            assert "ran out of time" in halt.message
            return "proved endless" if process.stop() == limits.ENDLESS_LOOP else halt.cause
        return "returned"

    with closing(Sandbox(["numpy"], isolated=True)) as sandbox:
        yield ending


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n    continue",
        "i, row = 0, [3, 1]\nwhile i < len(row):\n    if row[i] > 5:\n        i += 1",
        "i = 0\nwhile (\n    i != 7\n):\n    i = (i + 2) % 10",
        "i = total = 0\nwhile i < 3:\n    total += i + 1",
        "row, out = [1], []\nwhile row:\n    for x in row:\n        out.append(max(row))",
        "i = 0\nwhile i < 2:\n    j = 0\n    while j < 3:\n        j += 1",
        "x = 1.0\nwhile x >= 0:\n    x = math.fabs(halve(x))",
        "w, n = np.ones(2), 0\nwhile np.linalg.norm(w) > 0.1:\n    w = -w\n    n = n + 1",
        "model = Model()\nwhile model.n < 3:\n    model.w *= -1",
        "try:\n    while 1:\n        pass\nexcept BaseException:\n    pass",
    ],
)
def test_a_loop_whose_state_repeats_is_ended(ending, body):
    assert ending(body) == "proved endless"


@pytest.mark.parametrize(
    "body",
    [
        "i = 0\nwhile i < 3 * N:\n    i += 1",
        "while count():\n    pass",
        "end = time.process_time() + 0.08\nwhile time.process_time() < end:\n    pass",
        "random.seed(1)\nwhile random.random() > 1e-6:\n    pass",
        "np.random.seed(1)\nwhile np.random.rand() > 3e-6:\n    pass",
        "items = iter([1] * 3 * N)\nwhile next(items, 0):\n    pass",
        "for _ in [0] * 2 * N:\n    while False or not N:\n        pass",
        "for _ in [0] * N:\n    go = True\n    while go:\n        go = False",
        "a = b = []\nwhile len(b) < 2 * N:\n    a.append(0)",
        "n = 0\ndone = lambda: n > N\nwhile not done():\n    n += 1",
        "global calls\nwhile (lambda: calls)() < N:\n    calls += 1",
        "more = np.frompyfunc(lambda _: count(), 1, 1)\nwhile more(0):\n    pass",
        "model = Model()\nwhile model.n < N:\n    model.step()",
        "a = np.zeros(2)\nview = a[:1]\nwhile view[0] < N / 5:\n    a += 1",
        "row, i = [0] * 3 * N, 0\ntry:\n    while True:\n        row[i]\n        i += 1\n"
        "except IndexError:\n    pass",
        "def ones():\n    while True:\n        yield 1\nall(zip(range(3 * N), ones()))",
        "go = True\nwhile go: go = not [0 for _ in [0] * 5 * N]",
        "def more(seen=[0]):\n    seen[0] += 1\n    return seen[0] < N\nwhile more():\n    pass",
        "def more():\n    import time\n    return time.process_time() < 0.08\nwhile more(): pass",
        "done = []\nsignal.signal(signal.SIGALRM, lambda *_: done.append(1))\n"
        "signal.setitimer(signal.ITIMER_REAL, 0.2)\nwhile not done:\n    pass",
    ],
)
def test_a_slow_loop_that_only_seems_to_repeat_runs_to_its_end(ending, body):
    assert ending(body) == "returned"
