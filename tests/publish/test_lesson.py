import json

import pytest

from autograder.course.reader import read_assignment
from autograder.errors import Refusal
from autograder.publish.handout import handout_files

LESSON = """\
# Hold it

Why we clamp.

## The task

```text
<!-- exercise: only_quoted -->
```
<!-- exercise: clamp -->

```python
%matplotlib inline
print(clamp(np.ones(2)))
```

<!-- question: why -->

## Credits

Nobody.
"""


def handout(folder, lesson=None, encoding="utf-8"):
    if lesson is not None:
        (folder / "lesson.md").write_bytes(lesson.encode(encoding))
    return handout_files(read_assignment(folder))


def first_lines(files):
    cells = json.loads(files["clamping.ipynb"])["cells"]
    return [(cell["cell_type"], cell["source"][0].strip()[:32]) for cell in cells]


def test_a_lesson_becomes_cells_in_its_own_order(clamping):
    files = handout(clamping, LESSON)
    assert first_lines(files) == [
        ("markdown", "# Hold it"),
        ("markdown", "## Set-up"),
        ("code", "# @title Set-up: run this cell f"),
        ("code", "import numpy as np"),
        ("markdown", "## The task"),
        ("markdown", "### Exercise 1: Keep it in range"),
        ("code", "def clamp(x: np.ndarray) -> np.n"),
        ("code", 'grader.check("clamp")'),
        ("code", "%matplotlib inline"),
        ("markdown", "### Written question (1 point)"),
        ("markdown", "*Write your answer here.*"),
        ("markdown", "<!-- end of answer -->"),
        ("markdown", "## Hand it in"),
        ("code", "grader.check_all()"),
        ("markdown", "**Save the notebook**, and run t"),
        ("code", "grader.export()"),
        ("markdown", "## Credits"),
    ]
    assert files["README.md"].decode().endswith("## Credits\n\nNobody.\n")


def test_an_imported_lesson_is_the_whole_notebook(clamping):
    lesson = "```python\nclamp = (...\n```\n<!-- check: clamp -->\n\n<!-- question: why bare -->\n"
    files = handout(clamping, lesson)
    assert first_lines(files)[:6] == [
        ("code", "# @title Set-up: run this cell f"),
        ("code", "clamp = (..."),
        ("code", 'grader.check("clamp")'),
        ("markdown", "<!-- question: why -->"),
        ("markdown", "*Write your answer here.*"),
        ("markdown", "<!-- end of answer -->"),
    ]
    assert "clamping.py" not in files and b"clamping.py" not in files["README.md"]


def test_given_code_that_the_lesson_holds_has_no_second_cell(clamping):
    solution = clamping / "clamping.py"
    solution.write_text(f"{solution.read_text()}\n# BEGIN GIVEN\nONES = np.ones(2)\n# END GIVEN\n")
    given = ("code", "ONES = np.ones(2)")
    assert first_lines(handout(clamping, LESSON)).index(given) == 8
    lines = first_lines(handout(clamping, LESSON.replace("%matplotlib inline", given[1])))
    assert lines.count(given) == 1


def test_a_lesson_saved_on_windows_gives_the_same_handout(clamping):
    assert handout(clamping, LESSON.replace("\n", "\r\n"), "utf-16") == handout(clamping, LESSON)


def test_without_a_lesson_the_notebook_holds_the_exercises_and_questions(clamping):
    lines = [line for _, line in first_lines(handout(clamping))]
    assert lines[0] == "# Clamping"
    assert {'grader.check("clamp")', "*Write your answer here.*"} <= set(lines)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (LESSON, "", "1: start with the title"),
        ("# Hold it", "Hold it", "1: start with the title"),
        (
            "exercise: clamp",
            "exercise: clump",
            "10: there is no exercise `clump`. There are: clamp",
        ),
        ("exercise: clamp", "exercize: clamp", "10: write `<!-- exercise: NAME -->`"),
        ("clamp -->", "clamp --> and text", "10: write `<!-- exercise: NAME -->`"),
        ("question: why", "exercise: clamp", "17: the exercise `clamp` is here for the second"),
        ("<!-- question: why -->", "", "19: the lesson ends without the line `<!-- question: why"),
        ("(2)))\n```", "(2)))", "12: this block is never closed"),
        ("print(clamp(np.ones(2)))", "x = = 1", "14: invalid syntax"),
        ("print(clamp(np.ones(2)))", "clamp = 1", "14: this would replace the student's own"),
        ("print(clamp(np.ones(2)))", "def clamp(x): ...", "14: this would replace the student's"),
        ("## The task", "## Credits", "5: `## Credits` must come last"),
    ],
)
def test_a_slip_is_reported_with_its_line(clamping, old, new, message):
    with pytest.raises(Refusal) as refusal:
        handout(clamping, LESSON.replace(old, new))
    assert f"lesson.md:{message}" in str(refusal.value)
