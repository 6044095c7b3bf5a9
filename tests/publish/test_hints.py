"""What the handout's checks say beyond a verdict."""

import pytest

from autograder.course.reader import read_assignment
from autograder.course.variants import with_functions, with_mistake
from autograder.publish.handout import handout_in_memory
from autograder.publish.shipped.checker import Checker
from tests.writing import rewritten


def test_most_listed_mistakes_are_named_and_none_as_another(linear, at_home):
    hints = []
    for mistake in (each for exercise in linear.exercises for each in exercise.mistakes[::3]):
        [report] = at_home(linear, with_mistake(linear.source, mistake), mistake.exercise).values()
        named = {
            m.message
            for m in linear.exercise(mistake.exercise).mistakes
            if m.message in report.hint
        }
        assert named <= {mistake.message}
        hints += [bool(named)] if report.state == "failed" else []
    assert sum(hints) >= 0.8 * len(hints) > 0


@pytest.mark.parametrize(
    ("exercise", "code", "hint"),
    [
        (
            "total",
            "def total(a, b): return float(sum(map(float, a * b)))",
            "You leave out the tax.",
        ),
        (
            "Till.mean",
            "def mean(self): return np.sum(self.bills)",
            "You give the sum of the bills.",
        ),
        ("dearest", "dearest = 2.5", "That is the lowest price."),
        ("total", "def total(a, b): return 1.25 * (a @ b) - 3.5", ""),  # alike only on the example
        ("Till.mean", "def mean(self): return 4 * self.bills[0] - 0.5", ""),
    ],
)
def test_a_mistake_is_known_by_its_answers_in_any_style(shop, at_home, exercise, code, hint):
    report = at_home(shop, with_functions(shop.source, {exercise: code}), exercise)[exercise]
    assert (report.state, report.hint.removeprefix("Hint: ")) == ("failed", hint)


def test_a_wrong_earlier_exercise_gets_the_blame(linear, at_home):
    module = rewritten(linear, predict="return 2 * X @ w")
    assert "uses `predict`, which fails" in at_home(linear, module, "train_loss")["train_loss"].hint


def test_an_author_can_turn_hints_off(clamping, at_home):
    mistake = "@mistake('clamp', 'You forget the floor.')\ndef same(x):\n    return x\n"
    (clamping / "mistakes.py").write_text(f"from autograder import mistake\n{mistake}")

    def hints():
        assignment = read_assignment(clamping)
        modules = ("def clamp(x): return x", "def clamp(x): return [1, 1]")
        return [at_home(assignment, module)["clamp"].hint for module in modules]

    listed, general = hints()
    assert "You forget the floor." in listed and "never uses its argument" in general
    outline = clamping / "assignment.toml"
    outline.write_text(f"hints = false\n{outline.read_text()}")
    assert hints() == ["", ""]


@pytest.mark.parametrize(
    ("body", "state", "words"),
    [
        ("return 1.25 * sum(p * n for p, n in zip(prices, counts))", "failed", "without `for`"),
        ("from numpy import dot as d\nreturn 1.25 * d(prices, counts)", "failed", "`numpy.dot`"),
        ("import psutil\npsutil.__name__\nreturn 17.5", "failed", "`psutil` isn't allowed"),
        ("import psutil\nif not RATE: psutil.pids()\nreturn 17.5", "passed", "Warning: `psutil`"),
        ("import psutil, IPython\nIPython.__name__\nreturn 17.5", "passed", "passed!$"),
    ],
)
def test_what_the_grader_would_refuse_is_said_at_home(shop, at_home, body, state, words):
    report = at_home(shop, rewritten(shop, total=body), "total")["total"]
    assert report.state == state and words in f"{report!r}$"


def test_code_that_relies_on_another_version_is_warned_of(clamping, tmp_path):
    handout = handout_in_memory(read_assignment(clamping))
    path = tmp_path / "mine.py"
    path.write_text(
        "import math as m, warnings\n"
        "def clamp(x):\n"
        "    warnings.warn('It will go.', DeprecationWarning)\n"
        "    match x:\n"
        "        case _: return x.clip(0, m.cbrt(1))\n"
    )
    exec(compile(path.read_text(), path, "exec"), namespace := {"__file__": str(path)})
    assert Checker(namespace, handout).report("clamp").warnings == []

    versions = handout.facts.versions
    versions["releases"] = {"Python": "3.9", "numpy": "9.0"}
    versions["names"]["math"] = versions["names"]["math"].replace("cbrt", "")
    report = Checker(namespace, handout).report("clamp")
    absent, syntax, deprecated = report.warnings
    assert report.state == "passed" and "Python 3.9, in which there is no `math.cbrt`" in absent
    assert (
        "Pattern matching" in syntax and "numpy 9.0, which may refuse this. It will" in deprecated
    )
