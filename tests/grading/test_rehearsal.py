"""The engine's promises to an author, on a one-exercise assignment."""

from textwrap import dedent

import pytest

from autograder.course.reader import read_assignment
from autograder.errors import Refusal
from autograder.grading.cases import record_cases
from autograder.grading.rehearsal import rehearse
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader


@pytest.fixture
def toy(tmp_path):
    def toy(body, strategy="st.integers(1, 3)"):
        folder = tmp_path / "toy"
        folder.mkdir()
        outline = 'title="Toy"\nseed=1\n[[exercise]]\nname="double"\ntitle="Double"\npoints=1'
        (folder / "assignment.toml").write_text(outline)
        (folder / "toy.py").write_text("def double(x): return 2 * x")
        (folder / "public_checks.py").write_text("")
        checks = f"""
            from hypothesis import assume, given, strategies as st
            from autograder import assert_close, check
            @check("double")
            @given(x={strategy})
            def test_it(student, x):
                "It doubles."
                {body}"""
        (folder / "hidden_checks.py").write_text(dedent(checks))
        return read_assignment(folder)

    return toy


def graded(assignment, source):
    with Grader(assignment, record_cases(assignment)) as grader:
        return grader.grade(Submission("s001", {"toy.py": source.encode()}))


def test_no_answer_of_the_solutions_is_in_the_batch(toy):
    assignment = toy("a = student.double(x); student.double(-x); student.double(a * 100)")
    rehearsal = rehearse(assignment, assignment.checks[0], record_cases(assignment)["test_it"])
    assert len(rehearsal.cases) == 3
    assert not any(case.batched for case in rehearsal.cases)


def test_calls_that_need_no_reply_go_in_one_batch(toy):
    assignment = toy("assert_close(student.double(x), 2 * x); assert student.double(-x) == -2 * x")
    rehearsal = rehearse(assignment, assignment.checks[0], record_cases(assignment)["test_it"])
    assert [len(case.requests) for case in rehearsal.cases] == [2, 2, 2]


def test_a_call_that_depends_on_a_reply_is_made_live(toy):
    assignment = toy("assert_close(student.double(student.double(x)), 4 * x)")
    assert graded(assignment, "def double(x): return x + x").score == 1
    assert graded(assignment, "def double(x): return x + 2").score == 0


def test_two_equal_calls_are_made_twice(toy):
    assignment = toy("a, b = student.double(x), student.double(x); assert a == b")
    assert graded(assignment, "import random\ndef double(x): return random.random()").score == 0


def test_a_check_that_breaks_on_a_right_answer_is_no_zero(toy):
    assignment = toy("{float: 1}[float if student.double(x / 2) == x else None]")
    result = graded(assignment, "def double(x): return 2 * x + 1e-12")
    assert (result.status, result.score) == ("error", None)
    assert "hidden_checks.py:8" in result.message


@pytest.mark.parametrize(
    ("body", "strategy", "words"),
    [
        ("student.double(1)", "st.data()", "plain data"),
        ("assume(student.double(x) > 2)", "st.integers(1, 3)", "`assume` after a call"),
        ("assert student.double(x) == 0", "st.just(1)", "The solution fails"),
        ("pass", "st.just(1)", "never calls"),
    ],
)
def test_what_cannot_be_replayed_is_refused_at_its_line(toy, body, strategy, words):
    with pytest.raises(Refusal, match=r"hidden_checks\.py:\d") as refusal:
        graded(toy(body, strategy), "")
    assert words in str(refusal.value)
