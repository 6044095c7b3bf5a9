"""Follow-through between methods, and from a class to what uses it."""

import pytest

from tests.writing import lost

MODEL = """
import numpy as np

class Model:
    def __init__(self, k):
        self.k = k

    def fit(self, x):
        self.centre = np.mean(x)
        return self

    def _gap(self, x):
        return x - self.centre

    def distance(self, x):
        return np.abs(self._gap(x))

    def predict(self, x):
        return self.distance(x) < self.k

def count(x):
    return Model(1).fit(x).predict(x).sum()
"""
FITTED = "x = np.array([0.0, 1.5, 3.0]); model = student.Model(1).fit(x)\n"
CHECKS = {
    "Model.fit": "model = student.Model(1); assert model.fit(np.ones(2)) is model",
    "Model.distance": FITTED + "assert_close(model.distance(x), [1.5, 0, 1.5])",
    "Model.predict": FITTED + "assert_close(model.predict(x), [0, 1, 0])",
    "count": "assert student.count(np.array([0.0, 1.5, 3.0])) == 1",
}
OWN_NAMES = MODEL.replace("centre", "middle").replace("_gap", "_offset")


@pytest.mark.parametrize("style", [MODEL, OWN_NAMES], ids=["same names", "own names"])
def test_a_wrong_method_costs_marks_once(toy, style):
    grade = toy(MODEL, CHECKS.items(), dict.fromkeys(CHECKS, ""))
    assert not lost(grade(style))
    for right, wrong, exercise in [
        ("return self\n", "return None\n", "Model.fit"),
        ("np.abs(", "(", "Model.distance"),
        ("return np.abs(", "raise NotImplementedError(", "Model.distance"),
        ("< self.k", "> self.k", "Model.predict"),
    ]:
        assert list(lost(grade(style.replace(right, wrong)))) == [exercise], wrong


def test_a_whole_class_stands_in(toy):
    checks = [("Model", CHECKS["Model.predict"]), ("count", CHECKS["count"])]
    grade = toy(MODEL, checks, {"Model": "", "count": ""})
    assert list(lost(grade(MODEL.replace("np.mean", "np.sum")))) == ["Model"]
    assert list(lost(grade(MODEL[MODEL.index("def count") :]))) == ["Model"]
    assert list(lost(grade(MODEL.replace("np.mean", "np.sum").replace(".sum()", ".size")))) == [
        "Model",
        "count",
    ]


def test_a_stand_in_gives_objects_of_the_students_own_class(toy):
    right = """
        class Mean:
            @classmethod
            def of(cls, xs):
                mean = cls()
                mean.total, mean.count = sum(xs), len(xs)
                return mean

            def value(self):
                return self.total / self.count"""
    checks = {
        "Mean.of": "assert student.Mean.of([2, 5]).total == 7",
        "Mean.value": "assert student.Mean.of([2, 5]).value() == 3.5",
    }
    grade = toy(right, checks.items(), dict.fromkeys(checks, ""))
    wrong = right.replace("return mean", "return 0")
    assert list(lost(grade(wrong))) == ["Mean.of"]
    assert list(lost(grade(wrong.replace("self.total / self.count", "0")))) == list(checks)


def test_a_function_in_place_stands_in(toy):
    right = "def step(w): w -= 1\ndef train(n):\n  w = np.zeros(1)\n  step(w); step(w)\n  return w"
    right = "import numpy as np\n" + right
    checks = [
        ("step", "w = np.ones(1); student.step(w); assert w == 0"),
        ("train", "assert student.train(2) == -2"),
    ]
    grade = toy(right, checks, {"step": "changes_arguments = true", "train": ""})
    assert list(lost(grade(right.replace("w -= 1", "w = w - 1")))) == ["step"]


def test_a_right_function_is_not_replaced_for_being_unlike_the_solutions(toy):
    right = "def pack(a, b): return a + b, (a, b)\ndef unpack(cache): return cache[0]"
    checks = [
        ("pack", "assert student.pack(1, 2)[0] == 3"),
        ("unpack", "assert student.unpack(student.pack(1, 2)[1]) == 1"),
    ]
    grade = toy(right, checks, {"pack": "", "unpack": ""})
    assert list(lost(grade(right.replace("b, (a, b)", "b, (b, a)")))) == ["unpack"]


def test_an_answer_in_float32_costs_nothing_in_what_builds_on_it(toy):
    right = "import numpy as np\ndef third(x): return x / 3\ndef rest(x): return x - 3 * third(x)"
    checks = [
        ("third", "assert_close(student.third(np.array([1.0])), [1 / 3])"),
        ("rest", "assert_close(student.rest(np.array([1000.0])), [0])"),
    ]
    grade = toy(right, checks, {"third": "", "rest": ""})
    assert not lost(
        grade(
            right.replace("x / 3", "np.float32(x / 3)").replace(
                "3 * third(x)", "3 * third(x).astype(float)"
            )
        )
    )
