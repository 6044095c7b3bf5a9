"""A sealed check gives the verdicts of the author's own, and shows no answer."""

from types import SimpleNamespace

import numpy as np
import pytest

from autograder.course.reader import read_assignment
from autograder.publish.handout import handout_files
from autograder.publish.shipped.seals import unsealed
from tests.writing import PREAMBLE, write_assignment


def verdicts(checks, values):
    names = {"unsealed": unsealed}
    exec(PREAMBLE + checks[checks.index("@check") :], names)
    for value in values:
        try:
            names["test_0"](SimpleNamespace(x=value))
        except AssertionError:
            yield False
        else:
            yield True


@pytest.mark.parametrize(
    ("line", "right", "others", "secret"),
    [
        ("assert student.x == 4711", 4711, [4711.0, 4710, "4711", None], "4711"),
        ("assert abs(student.x - 4711) <= 40", 4711, [4672, 4751, 4752], "4711"),
        ("assert round(student.x, 2) == 0.83", 0.8333, [0.826, 0.8349, 0.836], "0.83"),
        ("assert student.x == pytest.approx(-1e-3, rel=0.3)", -1e-3, [-8e-4, -2e-3, 1e-3], "1e-3"),
        ("assert np.isclose(2.75, student.x)", 2.75, [2.75 + 1e-6, np.array([2.75]), 2.8], "2.75"),
        ("assert student.x.strip().upper() == 'RIDGE'", "ridge", [" Ridge", "lasso"], "RIDGE"),
        (
            "assert set(student.x) == {'age', 'fare'}",
            ["age", "fare"],
            [("fare", "age"), ["age"]],
            "fare",
        ),
        ("assert student.x in ('a', 'b')", "b", ["a", "c"], None),
        ("assert student.x == 3 or student.x == 9", 3, [9, 4], None),
        ("assert len(student.x) == 1", "1", ["2", "22"], None),
    ],
)
def test_a_literal_is_sealed_only_where_it_is_the_answer(tmp_path, line, right, others, secret):
    folder = write_assignment(tmp_path, f"x = {right!r}", [("x", line)], {"x": ""}, file="public")
    ours = (folder / "public_checks.py").read_text()
    theirs = handout_files(read_assignment(folder))["checks/public_checks.py"].decode()
    assert secret not in theirs if secret else line in theirs
    assert list(verdicts(theirs, [right, *others])) == list(verdicts(ours, [right, *others]))


def test_a_near_miss_is_not_shown_the_answer(shop, hand_out, run, student_environment):
    folder = hand_out(shop, shop.source.replace("prices.max()", "73.0"))
    output = run("pytest", "-k", "dearest", cwd=folder, env=student_environment).stdout
    assert "1 failed" in output and "73.2" not in output
