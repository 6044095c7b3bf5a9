"""Data, memory and time are the same however a child is started."""

import marshal

import pytest

from autograder.sandbox.budget import Budget
from autograder.sandbox.messages import Begin
from autograder.sandbox.probe import errors_of
from autograder.sandbox.program import Module, Program, Statement
from autograder.sandbox.watch import Halt
from tests.writing import lost, rewritten

FUNCTIONS = """
import time
def hold(megabytes):
    held = b"x" * (megabytes * 2**20)
    time.sleep(0.25)
def spin():
    while time.time(): pass
"""


def process_of(sandbox):
    statement = Statement(1, 1, marshal.dumps(compile(FUNCTIONS, "s.py", "exec")))
    sandbox.hold(Program((Module("s", "s.py", (statement,)),)))
    return sandbox.process()


@pytest.mark.parametrize("kind", ["landlock", "jail", "forked", "spawned"])
def test_data_can_be_read_and_no_change_to_it_lasts(open_sandbox, tmp_path, kind):
    (data := tmp_path / "data/rows").mkdir(parents=True)
    (data / "a.csv").write_text("1,2")
    (tmp_path / "hidden_data").mkdir()
    (tmp_path / "hidden_data/b.csv").write_text("3,4")
    sandbox = open_sandbox(kind, data=tmp_path / "data")
    reading = [f"assert open('{each}/a.csv').read() == '1,2'" for each in ("data/rows", "rows")]
    writing = ["open('data/rows/a.csv', 'a').write('x')", "open('data/new', 'w')"]
    hidden = ["open('data/../hidden_data/b.csv')", "open('hidden_data/b.csv')"]
    errors = errors_of([*reading, *writing, *hidden], sandbox)
    assert list(errors) == writing * (kind in ("landlock", "jail")) + hidden
    assert not errors_of([*reading, "import os; assert os.listdir('data') == ['rows']"], sandbox)


@pytest.mark.parametrize("kind", ["landlock", "jail", "spawned"])
def test_each_exercise_has_its_own_memory(open_sandbox, kind):
    sandbox = open_sandbox(kind, memory=400)

    def fits(megabytes, limit):
        process = sandbox.process()
        process.begin(Begin("hold", 1000), 5, limit)
        try:
            process.call("hold", megabytes)
        except Halt as halt:
            assert halt.cause == "memory"
            sandbox.discard()
            return False
        except MemoryError:
            return False
        return True

    process_of(sandbox)
    assert [fits(20, 40), fits(300, 400), fits(60, 40), fits(300, None)] == [1, 1, 0, 0]


def test_a_slow_start_of_python_is_not_the_students_time(open_sandbox, tmp_path, monkeypatch):
    (tmp_path / "sluggish.py").write_text("import time\nwhile time.process_time() < 2: pass")
    monkeypatch.syspath_prepend(tmp_path)
    sandbox = open_sandbox("spawned", ["sluggish"])
    process = process_of(sandbox)
    process.begin(Begin("hold", 1000), 0.3)
    process.call("hold", 1)
    with pytest.raises(Halt, match="ran out of time"):
        process.call("spin")


def test_what_the_overall_budget_cuts_off_is_flagged(grade, linear, monkeypatch):
    slow = "import time; time.sleep(0.05); return X @ w"
    monkeypatch.setattr(Budget, "seconds", 0.5)
    result = grade(rewritten(linear, predict=slow))
    assert result.status == "flagged"
    assert "cut off" in result.message
    assert "add_bias" not in lost(result)
    monkeypatch.undo()
    assert grade(linear.source).status == "graded"


@pytest.mark.parametrize("kind", ["landlock", "jail"])
def test_subfolders_work_within_the_quota_and_reach_no_other_student(open_sandbox, tmp_path, kind):
    sandbox = open_sandbox(kind)
    honest = [
        "import os, tempfile, time; os.makedirs('output/plots'); open('a', 'w').close()",
        "os.rename('a', 'output/plots/a'); tempfile.TemporaryDirectory().cleanup()",
    ]
    outside, closed = f"os.mkdir({str(tmp_path / 'new')!r})", "os.mkdir('closed', 0o300)"
    assert list(errors_of([*honest, outside, closed], sandbox)) == [outside, closed]
    for deed in (
        "for n in range(200): open(f'output/{n}', 'w').close()",
        "for n in range(1500): os.mkdir('deep'); os.chdir('deep')",
        "for n in range(30): os.mkdir('long' * 60); os.chdir('long' * 60)",
    ):
        [error] = errors_of([honest[0], f"{deed}\ntime.sleep(1)"], sandbox).values()
        assert "too much to the disk" in error.message
    assert not errors_of(["import os; assert not os.listdir()"], sandbox)


@pytest.mark.parametrize(
    ("waiting", "status"),
    [("threading.Event().wait()", "flagged"), ("time.sleep(30)", "graded")],
)
def test_a_wait_that_a_thread_might_have_ended_is_for_a_person(toy, waiting, status):
    grade = toy(
        "def f():\n    return 1", [("f", "assert student.f() == 1")], {"f": "time_limit = 0.2"}
    )
    result = grade(f"import threading, time\ndef f():\n    {waiting}\n    return 1")
    assert (result.score, result.status) == (0, status)
