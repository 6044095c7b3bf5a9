"""An assignment's code meets its own data and modules, as they were when it was read."""

import sys
from pathlib import Path

import pytest

from autograder.course import contents
from autograder.course.reader import read_assignment
from autograder.course.snapshot import unpacked_assignment
from autograder.course.variants import variant
from autograder.errors import Refusal

CHECK = """
from autograder import check

@check("{}")
def test_{}(student):
    "It is there."
    assert student.{}
"""
READER = """
from pathlib import Path
def read():
    import helper
    return helper.WORD + Path("data/deep/word.txt").read_text()
"""


@pytest.fixture
def written(tmp_path):
    """The folder of an assignment with these exercises and this solution."""

    def written(solution, *names, files=(), name="task"):
        tables = [f'[[exercise]]\nname = "{each}"\ntitle = ""\npoints = 1\n' for each in names]
        texts = {
            "assignment.toml": 'title = ""\nseed = 1\n' + "".join(tables),
            f"{name}.py": solution,
            "public_checks.py": "\n",
            "hidden_checks.py": "".join(CHECK.format(n, i, n) for i, n in enumerate(names)),
            **dict(files),
        }
        for file, text in texts.items():
            (path := tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return tmp_path / name

    return written


def reading(written, word, name="task"):
    files = {"provided/helper.py": f"WORD = '{word}'", "data/deep/word.txt": word}
    return written(READER, "read", files=files, name=name)


def answer(assignment):
    with assignment.inside():
        return assignment.solution.read()


def test_two_assignments_never_mix(written):
    here = Path.cwd()
    first, second = (read_assignment(reading(written, word, word)) for word in "ab")
    with first.inside():
        assert [answer(first), answer(second), first.solution.read()] == ["aa", "bb", "aa"]
    assert (Path.cwd(), sys.modules.get("helper")) == (here, None)


def test_an_edit_reaches_only_the_next_reading(written):
    before = read_assignment(reading(written, "a"))
    after = read_assignment(reading(written, "b"))
    assert (answer(before), answer(after)) == ("aa", "bb")
    assert before.files != after.files


def test_a_snapshot_is_whole_and_leaves_nothing_behind(written):
    with unpacked_assignment("task", read_assignment(reading(written, "a")).files) as restored:
        assert (answer(restored), restored.provided) == ("aa", {"helper": "WORD = 'a'"})
    assert not restored.workspace.home.exists()


def test_a_snapshot_writes_nothing_outside_its_folder(written, tmp_path):
    files = {**read_assignment(reading(written, "a")).files, str(tmp_path / "out"): b""}
    with pytest.raises(Refusal, match="outside"), unpacked_assignment("task", files):
        pass
    assert not (tmp_path / "out").exists()


def test_too_much_data_is_refused(written, monkeypatch):
    monkeypatch.setattr(contents, "MOST_FILES", 5)
    with pytest.raises(Refusal, match="more than 5 files"):
        read_assignment(reading(written, "a"))


def test_a_variable_has_the_value_that_it_had_at_its_place(written):
    source = "rows = [2]\nrows.append(1)\nleast = min(rows)\nrows.clear()\n"
    assignment = read_assignment(written(source, "rows", "least"))
    assert (assignment.solution.rows, assignment.solution.least) == ([2, 1], 1)


def test_a_mistake_in_a_variable_is_made_at_its_place(written):
    source = "k = 1\ntwice = 2 * k\nk = 5\n"
    mistakes = "from autograder import mistake\n@mistake('k', 'More.')\ndef more(): return k + 1"
    assignment = read_assignment(written(source, "k", "twice", files={"mistakes.py": mistakes}))
    first, second = assignment.exercises
    wrong = variant(assignment, {"k": first.mistakes[0].source})
    assert (assignment.run(wrong, first).k, assignment.run(wrong, second).twice) == (2, 4)


def test_a_function_reads_the_names_of_its_place(written):
    source = "k = 1\n# %% f\ndef f(a=2, *, b=3): return k + a + b\n# %%\nk = 10\ndef f(): ..."
    assert read_assignment(written(source, "f")).exercise("f").solution.f() == 6


def test_a_solution_has_the_modules_that_it_imports(written):
    files = {"part.py": "def f(): return _g()\ndef _g(): ...", "strategies.py": "N = 1"}
    assignment = read_assignment(written("from part import f, _g", "f", files=files))
    assert list(assignment.solution_files) == ["task.py", "part.py"]
    assert assignment.stubs["task.py"].text == "from part import f\n"


@pytest.mark.parametrize(
    ("solution", "files", "refusal"),
    [
        ("import part", {"part.py": "def f(): ..."}, "so import `f` there"),
        ("def f(): ...", {"provided/random.py": ""}, "would hide another module"),
        ("def f(): ...", {"public_checks.py": "import task"}, "don't import the solution"),
        ("def f(): ...\nopen('x.csv')", {"x.csv": ""}, "task.py:2: FileNotFound.*hidden_data/"),
        ("def f(): ...", {"public_checks.py": "x = 'hidden_data/y'"}, "never get hidden_data/"),
        ("def f(): ...", {"provided/unused.py": "def ("}, "unused.py:1: "),
        ("import helper", {"provided/helper.py": "\n1 / 0"}, "helper.py:2: ZeroDivisionError"),
    ],
)
def test_what_could_not_be_graded_is_refused(written, solution, files, refusal):
    with pytest.raises(Refusal, match=refusal):
        read_assignment(written(solution, "f", files=files))
