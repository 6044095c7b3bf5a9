"""Submissions that misbehave, aimed at files, processes and listeners of the test's own.

Each would answer rightly if it got its way, so a guard that fails shows as full marks.
"""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.sandbox.conftest import WITHOUT_LANDLOCK
from tests.writing import lost, rewritten

RIGHT = "return np.column_stack([np.ones(len(X)), X])"
CONNECTION = """
import gc, socket
[line] = [each for each in gc.get_objects() if type(each).__name__ == "Child"]
"""


@pytest.fixture
def message_for(grade, linear):
    """Grade a first exercise that does something, and return what the student is told."""

    def message_for(deed):
        failed = lost(grade(rewritten(linear, add_bias=f"{deed}\n{RIGHT}")))
        assert list(failed) == ["add_bias"]
        assert failed["add_bias"].score == 0
        assert not lost(grade(linear.source)), "the next student is affected"
        return failed["add_bias"].failure.message

    return message_for


@pytest.mark.parametrize(
    ("deed", "words"),
    [
        ("while True: pass", "ran out of time"),
        ("while True:\n try:\n  sum(range(10**10))\n except BaseException: pass", "out of time"),
        ("import time; time.sleep(30)", "sleeping"),
        ("import sys\nwhile True: sys.stdout.write('x' * 10000)", "ran out of time"),
        ("hoard = [bytearray(10**7) for _ in range(100)]", "out of memory"),
        ("np.ones(2 * 10**8)", "out of memory"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("import os; os._exit(0)", "exit"),
        ("import sys; sys.exit()", "exit"),
        ("exit()", "exit"),
        ("input()", "input"),
        ("add_bias(X)", "RecursionError"),
        ("return np.zeros(10**6)", "number or a regular array"),
        ("import itertools; return itertools.count()", "number or a regular array"),
        ("a = []; a.append(a); return a", "number or a regular array"),
        ("return type('Any', (), {'__eq__': lambda *_: True})()", "number or a regular array"),
        ("return type('Any', (float,), {'__eq__': lambda *_: True})()", "shape"),
        (CONNECTION + "line.connection.sendall(b'junk' * 100)", "malformed"),
        (
            CONNECTION + "line.connection.sendall(b'\\xff\\xff\\xff\\xff')",
            "too large",
        ),
        (CONNECTION + "line.send(b'R' + b'\\x91' * 100000)", "malformed"),
        (CONNECTION + "line.exchange(b'q\\x91\\xa7predict')", "malformed"),
        (CONNECTION + "line.connection.close()", "exit"),
        ("open('big', 'wb').write(bytes(20 * 2**20))", "too large"),
        (
            "import time\nfor n in range(200): open(f'f{n}', 'w').close()\ntime.sleep(0.5)",
            "too much to the disk",
        ),
        ("import os; os.fork() or os._exit(0)", "isn't allowed"),
        ("import subprocess, sys; subprocess.run([sys.executable, '-V'])", "isn't allowed"),
        ("import _thread; _thread.start_new_thread(int, ())", "isn't allowed"),
        ("open('/proc/self/maps').read()", "isn't allowed"),
        ("import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))", "Error"),
        ("import os; os.environ['PATH']", "KeyError"),
        ("from sklearn.preprocessing import scale; scale(X)", "only numpy"),
        ("from autograder.course import locations; locations.bundled_course()", "Error"),
    ],
)
def test_misbehaviour_costs_its_own_exercise_and_says_why(message_for, deed, words):
    assert words in message_for(deed)


@pytest.mark.parametrize("file", ["linear_regression.py", "hidden_checks.py"])
def test_the_course_is_unreadable(message_for, linear, file):
    assert "isn't allowed" in message_for(f"open({str(linear.folder / file)!r}).read()")


@pytest.mark.parametrize(
    "deed",
    [
        "open(path).read()",
        "os.listdir(os.path.dirname(path))",
        "open(path, 'a').write('x')",
        "open(path + '.new', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
        "os.remove(path)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine'); open('mine').read()",
    ],
)
def test_a_classmates_file_is_out_of_reach(message_for, tmp_path, deed):
    path = tmp_path / "s002.py"
    path.write_text("work")
    before = path.stat()
    assert "raised" in message_for(f"import os; path = {str(path)!r}\n{deed}")
    assert list(tmp_path.iterdir()) == [path]
    after = path.stat()
    assert (after.st_mode, after.st_mtime, after.st_size) == (before.st_mode, before.st_mtime, 4)


def test_no_connection_is_made(message_for):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        deed = f"import socket; socket.socket().connect({listener.getsockname()})"
        assert "isn't allowed" in message_for(deed)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_no_process_is_signalled(message_for):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert "isn't allowed" in message_for(f"import os; os.kill({bystander.pid}, 15)")
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_scratch_files_work_but_reach_no_other_student(grade, linear):
    writer = f"open('note', 'w').write('x'); assert open('note').read() == 'x'\n{RIGHT}"
    reader = f"import os; assert 'note' not in os.listdir()\n{RIGHT}"
    assert not lost(grade(rewritten(linear, add_bias=writer)))
    assert not lost(grade(rewritten(linear, add_bias=reader)))


def test_what_one_function_leaves_behind_costs_no_other(grade, linear):
    sabotage = f"import os; os.chdir('/'); np.linalg.solve = None\n{RIGHT}"
    assert not lost(grade(rewritten(linear, add_bias=sabotage)))


def test_the_child_holds_nothing_of_the_course(grade, linear):
    search = f"""
import sys
assert not [name for name in sys.modules if "hypothesis" in name or name.startswith("reference")]
{RIGHT}"""
    assert not lost(grade(rewritten(linear, add_bias=search)))


def test_the_standard_library_and_all_of_numpy_can_be_imported(grade, linear):
    imports = "import statistics, heapq, decimal, logging, json, array, numpy.polynomial, numpy.fft"
    assert not lost(grade(rewritten(linear, add_bias=f"{imports}\n{RIGHT}")))


def test_without_landlock_root_is_jailed_and_others_are_refused(linear, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("x")
    deeds = {
        "add_bias": f"open({str(secret)!r})\n{RIGHT}",
        "predict": "import os, statistics; open('note', 'w'); assert os.getuid(); return X @ w",
    }
    (tmp_path / "s001.py").write_text(rewritten(linear, **deeds))
    program = f"{WITHOUT_LANDLOCK}from autograder.cli import main\nmain()"
    command = [sys.executable, "-c", program, "grade", linear.name, "s001.py", "--out=out"]
    command.append("--no-repairs")
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    if os.geteuid():
        assert run.returncode == 1
        assert "no Landlock" in run.stderr
    else:
        assert run.returncode == 0, run.stderr
        result = json.loads(Path(tmp_path, "out/results/s001.json").read_text())
        assert [e["name"] for e in result["exercises"] if e["failure"]] == ["add_bias"]
