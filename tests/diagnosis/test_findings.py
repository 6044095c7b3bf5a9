import pytest

from autograder.course.variants import with_functions
from tests.writing import lost, rewritten

LOOP = "for i, item in enumerate(seq):\n  if x {} item: return i\n"


@pytest.mark.parametrize(
    ("exercise", "body", "words"),
    [
        ("position", LOOP.format("<=") + "return i + 1", "fails only when `seq` is empty."),
        ("position", LOOP.format("<") + "return len(seq)", "fails only when `x` is in `seq`."),
        ("position", LOOP.format("<="), "`seq` is empty"),
        ("position", LOOP.format("<=") + "  else: return 0", "never has a second round"),
        ("distinct", "return items", "`items`, just as it came in"),
        ("distinct", "return list(dict.fromkeys(items)).reverse()", "`reverse` works in place"),
        ("distinct", "print(list(dict.fromkeys(items)))", "Printing isn't returning"),
        ("distinct", "found = list(set(items))\nreturn fuond", "Do you mean `found`?"),
        ("distinct", "found = list(items)\nsorted(found)\nreturn found", "you don't store it"),
        (
            "distinct",
            "for e in items:\n  if items.count(e) > 1: items.remove(e)\nreturn items",
            "while looping",
        ),
        ("error", "return scale * np.sum((X @ w - y) ** 2)", "right one times `len(X)`"),
        ("error", "return np.mean((X @ w - y) ** 2)", "never uses its argument `scale`"),
        ("error", "raise NotImplementedError\nreturn 1", "A `raise` stands above"),
        ("error", "return scale * np.mean((y[:, None] - X @ w) ** 2)", "a column minus a flat"),
        (
            "error",
            "for _ in [0]:\n  e = y.reshape(len(y), -1) - X.dot(w)\nreturn scale * np.mean(e**2)",
            "a column minus a flat",
        ),
        ("error", "w = 0 * X[0]\nreturn scale * np.mean((X @ w - y) ** 2)", "overwrites it first"),
        ("error", "return scale * np.mean((X @ w - y) ** 2) / 0", "1/0 and the logarithm of 0"),
        ("distinct", "return list(items).reverse().copy()", "`reverse` works in place"),
        (
            "position",
            LOOP.format("<") + "return i + 1",
            "only when `seq` is empty; it also gives a wrong answer only when `x` is in `seq`",
        ),
        ("halves", "return range(n // 2), range(n // 2, n // 2 * 2)", ""),
        ("Centre.apply", "return x + self.share * self.maen", "has no attribute 'maen'"),
    ],
)
def test_what_a_student_is_told(tutor, exercise, body, words):
    result = tutor(exercise, body)
    assert words in (result.diagnosis or result.failure).message
    assert "you" not in result.cause.heading.lower().split()


def test_a_crash_comes_with_the_values_on_its_line(tutor):
    failure = tutor("error", "k = 3\nreturn scale * k * (X.T @ y @ X)").failure
    assert failure.values.keys() == {"scale", "k", "X", "y"}
    assert failure.values["k"] == "3"
    assert failure.values["X"].startswith("an array of shape (")


def test_a_helper_is_shown_with_every_exercise_that_it_spoils(tutor):
    bodies = {"position": "return size(seq)", "distinct": "return items[: size(items)]"}
    module = tutor.module("def size(values):\n    return values.len()", **bodies)
    for name in bodies:
        result = tutor.graded(module, name)
        [helper] = result.helpers
        assert result.failure.place.line == helper.first_line + 1


def test_unrelated_crashes_are_apart_and_like_ones_together(tutor):
    bodies = ["(X @ w - y) ^ 2", "len(5)", "ww", "yy", "X[9][9]", "[][0]", "()[0]"]
    groups = [tutor("error", f"return {body}").group for body in bodies]
    assert len(set(groups)) == len(bodies)
    assert tutor("error", "v = w\nreturn (X@v-y)^2").group == groups[0]


@pytest.mark.parametrize(
    ("exercise", "body"),
    [
        ("error", "return scale * np.mean(abs(X @ w - y))"),
        ("descend", "return start - steps * slope(start) / 2"),
        ("Centre.apply", "return x - self.mean"),
    ],
)
def test_every_example_can_be_pasted_and_gives_what_it_says(tutor, exercise, body):
    result = tutor(exercise, body)
    examples = [
        e.failure.example for e in (result, *result.checks) if e.failure and e.failure.example
    ]
    assert examples
    for example in examples:
        *lines, call = example.code.split("\n")
        for source, shown in (
            (tutor.module(**{exercise: body}), example.actual),
            (tutor.assignment.source, example.expected),
        ):
            exec("\n".join([source, *lines]), names := {})
            assert eval(call, names) == pytest.approx(eval(shown))
        assert example.actual != example.expected


def test_a_changed_argument_is_the_subject_of_its_example(tutor):
    example = tutor("error", "y -= X @ w\nreturn scale * np.mean(y**2)").failure.example
    assert example.subject == "`y` after the call"
    assert example.expected != example.actual


def test_hidden_cases_can_be_kept_out_of_a_result(tutors):
    body = "if len(items) > 3: raise ValueError(items)\nreturn list(dict.fromkeys(items))"
    shown, withheld = (
        tutor("distinct", body) for tutor in (tutors(), tutors(show_hidden_cases=False))
    )
    assert "[7" in shown.failure.message
    assert withheld.failure.is_withheld and withheld.score == shown.score
    assert "[7" not in repr([withheld.checks, withheld.failure, withheld.diagnosis])


def test_a_wrong_variable_is_shown_beside_the_right_one(tutor):
    module = with_functions(tutor.assignment.source, {"best": "best = 2"})
    example = tutor.graded(module, "best").failure.example
    assert (example.code, example.expected, example.actual) == ("best", "1", "2")


def test_a_fault_in_diagnosing_is_logged_and_costs_no_mark(tutor, monkeypatch, caplog):
    usual = tutor("distinct", "return items[:1]")
    monkeypatch.setattr("autograder.diagnosis.diagnoser.signs_in", lambda *_: 1 / 0)
    result = tutor("distinct", "return items[:1]")
    assert result.score == usual.score and result.failure
    assert "ZeroDivisionError" in caplog.text and "ZeroDivisionError" in result.cause.heading
    caplog.clear()


def test_an_earlier_exercises_listed_mistake_is_named_where_it_is_made_again(grade, linear):
    inlined = "return np.mean((X[:, 1:] @ w[1:] - y) ** 2)"
    [result] = lost(grade(rewritten(linear, train_loss=inlined))).values()
    assert result.diagnosis.message.startswith("Look at the part that does the job of `predict`.")


def test_a_list_of_tables_beside_a_number_is_explained(toy):
    checks = """
        import pandas as pd

        @check("rows")
        @given(n=st.integers(0, 9))
        def test_rows(student, n):
            "T."
            assert student.rows([pd.DataFrame({"a": [1, 2]})], n) == 2 * n
    """
    right = "def rows(tables, n):\n    return n * len(tables[0])"
    grade = toy(right, checks, {"rows": ""}, ["pandas"])
    [result] = grade(right.replace("n * len", "(n or 1) * len")).exercises
    assert "only when `n` is 0" in result.diagnosis.message


def test_a_loop_is_not_blamed_for_what_happens_without_items(tutor):
    result = tutor("position", "for _ in seq:\n  return sum(item < x for item in seq)")
    assert "`seq` is empty" in result.diagnosis.message
    assert "second round" not in result.diagnosis.message
