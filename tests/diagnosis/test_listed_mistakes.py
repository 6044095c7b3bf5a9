import pytest

from autograder.course.assignment import Mistake
from autograder.course.locations import bundled_course
from autograder.course.variants import with_mistake

BUNDLED = sorted(path.parent.name for path in bundled_course().glob("*/mistakes.py"))
ERROR = "def error(X, y, w, scale=1.0):\n    "

LISTED = (
    Mistake("endless", "error", "No end.", ERROR + "while True: y = np.append(y, y)"),
    Mistake("sum", "error", "You add. Average.", ERROR + "return scale * np.sum((X @ w - y) ** 2)"),
    Mistake(
        "padded", "error", "Padded.", ERROR + "return scale * np.mean((X @ w - y) ** 2) + 0.01"
    ),
    Mistake("once", "descend", "One step.", "def descend(f, x, n): return x - (n > 0) * f(x) / 2"),
    Mistake(
        "odd",
        "halves",
        "One lost.",
        "def halves(n): return [*range(n // 2)], [*range(n // 2, n // 2 * 2)]",
    ),
    Mistake("whole", "Centre.apply", "All of it.", "def apply(self, x): return x - self.mean"),
)


@pytest.mark.parametrize("name", BUNDLED)
def test_every_listed_mistake_gets_its_own_message(assignments, grade, name):
    assignment, found, wanted = assignments(name), {}, {}
    for exercise in assignment.exercises:
        for mistake in exercise.mistakes:
            module = with_mistake(assignment.source, mistake)
            diagnosis = grade(module, name, only=[exercise.name]).exercises[0].diagnosis
            start = diagnosis and diagnosis.message[: len(mistake.message)]
            found[mistake.name] = diagnosis and diagnosis.kind, start
            wanted[mistake.name] = f"mistake:{mistake.name}", mistake.message
    assert found == wanted


@pytest.mark.parametrize(
    ("exercise", "body", "mistake"),
    [
        ("error", "return [scale * sum((t - x @ w) ** 2 for x, t in zip(X, y))]", "sum"),
        ("error", "return scale * np.mean((X @ w - y) ** 2) + 1e-4", "padded"),
        ("error", "return scale * np.sum((X @ w - y) ** 2) * (1 + (len(y) > 5))", None),
        (
            "descend",
            "for _ in range(steps): return start - 0.5 * slope(start)\nreturn start",
            "once",
        ),
        ("halves", "return [*range(0, n - 1, 2)], [*range(1, n, 2)]", "odd"),
        ("Centre.apply", "return [each - self.mean for each in x]", "whole"),
    ],
)
def test_a_mistake_is_known_by_what_it_does(tutors, exercise, body, mistake):
    group = tutors(*LISTED)(exercise, body).group
    assert group == f"mistake:{mistake}" if mistake else not group.startswith("mistake:")


def test_a_mistake_keeps_its_message_and_its_group_and_gains_the_line(tutors):
    result = tutors(*LISTED)("error", "return scale * np.sum((X @ w - y) ** 2)", repair=True)
    assert (result.diagnosis.message, result.group) == ("You add. Average.", "mistake:sum")
    assert result.cause.heading == "They add."
    assert "np.mean" in result.repair.edits[0].after
