import json

import pytest
from msgspec.structs import replace

from autograder.course.variants import with_functions
from autograder.grading.cases import record_cases
from autograder.intake.submission import Submission
from autograder.runs.repairs import repair_class
from tests.writing import notebook

TIE = "for i, item in enumerate(seq):\n    if x<item: # found\n        return i\nreturn len(seq)"


@pytest.mark.parametrize(
    ("exercise", "body", "after"),
    [
        ("position", TIE, "if x <= item:"),
        ("position", "i = 0\nwhile i < len(seq) and seq[i] < x:\n    pass\nreturn i", "i += 1"),
        (
            "distinct",
            "kept = []\nfor e in items:\n  if e not in kpet:\n    kept += e\nreturn kept",
            "[e]",
        ),
        ("error", "return scale * np.mean((X @ w - y) ^ 2)", "** 2"),
        ("error", "y -= X @ w\nreturn scale * np.mean(y**2)", "y = "),
        ("descend", "for _ in range(steps):\n    start += slope(start) / 2\nreturn start", "-="),
        ("halves", "return [*range(0, n - 1, 2)], [*range(1, n, 2)]", "range(0, n, 2)"),
        ("Centre.fit", "self.mean = np.mean(x)", "return self"),
        ("Centre.apply", "return x - self.mean", "self.share"),
    ],
)
def test_a_repair_is_small_and_makes_the_exercise_pass(tutor, exercise, body, after):
    repair = tutor(exercise, body, repair=True).repair
    assert after in "\n".join(edit.after for edit in repair.edits)
    assert tutor(exercise, body, repair.code).score == 2


def test_an_edit_names_its_line_and_the_rest_keeps_its_layout(tutor):
    body = TIE.replace("return i", "# here\n        return  (i)")
    result = tutor("position", body, repair=True)
    [edit] = result.repair.edits
    assert edit.before == tutor.module(position=body).split("\n")[edit.place.line - 1]
    assert edit.before.strip() == "if x<item: # found"
    assert "# here\n            return  (i)" in result.repair.code
    assert not result.awaits_repair and not result.repair.is_withheld


def test_faults_that_hide_each_other_are_mended_together_and_each_is_named(tutor):
    body = "for n in range(1, len(seq)):\n    if seq[n] == x:\n        return n + 1\nreturn -1"
    repair = tutor("position", body, repair=True).repair
    assert "for n in range(" in repair.code and tutor("position", body, repair.code).score == 2
    assert "removes a term" in " ".join(edit.slip for edit in repair.edits)
    assert all(edit.slip.startswith("the repair ") for edit in repair.edits)


def test_a_helper_is_repaired(tutor):
    helper = "def squared(values):\n    return values * 2"
    result = tutor("error", "return scale * np.mean(squared(X @ w - y))", helper, repair=True)
    [edit], [shown] = result.repair.edits, result.helpers
    assert edit.place.line == shown.first_line + 1


def test_a_variable_is_repaired_but_not_given_away(tutor):
    def repair(line):
        module = with_functions(tutor.assignment.source, {"best": line})
        return tutor.graded(module, "best", repair=True).repair

    assert "argmin" in repair("best = int(np.argmax(LOSSES))").code
    assert repair("best = 2") is None
    # To make the last line raise would leave the right value, and mend nothing.
    assert "argmin" in repair("best = 1\nbest = int(np.argmax(LOSSES, axis=0))").code


def test_a_notebook_is_repaired(tutor):
    text = notebook("%matplotlib inline", tutor.module(position=TIE))
    [edit] = tutor.graded(text, "position", repair=True, file="sampler.ipynb").repair.edits
    assert edit.place.label.startswith("cell 2, line ")
    assert edit.before + "\n" in json.loads(text)["cells"][1]["source"]


def test_a_method_is_repaired_beside_a_wrong_earlier_one(tutor):
    module = tutor.module(Centre__fit="return 0", Centre__apply="return x + self.share * self.mean")
    [edit] = tutor.graded(module, "Centre.apply", repair=True).repair.edits
    assert edit.after.strip() == "return x - self.share * self.mean"


@pytest.mark.parametrize(
    "body",
    [
        "kept = []\nfor i in range(3):\n    kept.append(i * i + len(kept))\nreturn kept",
        "return [0]",
        "return [each for each in items[:] + items[:1] + items[1:] if each or not each]",
    ],
)
def test_the_solution_is_never_pasted(tutor, body):
    assert tutor("distinct", body, repair=True).repair is None


def test_students_with_one_fix_come_together(tutor):
    bodies = [
        "return scale * np.mean((X @ w - y) ^ 2)",
        "e = y - X @ w\nreturn scale * (e^2).mean()",
    ]
    assert len({tutor("error", body).group for body in bodies}) == 2
    assert len({tutor("error", body, repair=True).cause for body in bodies}) == 1


def test_the_edit_can_be_withheld(tutors):
    assert tutors(show_repairs=False)("position", TIE, repair=True).repair.is_withheld


def test_code_that_answers_the_search_with_lies_gets_no_repair(tutor):
    body = "return 0 if '__trials__' not in globals() else sum(e < x for e in seq) + 1"
    assert tutor("position", body, repair=True).repair is None


def test_a_class_is_repaired_as_each_student_is_alone_and_keeps_its_marks(tutor, sampler):
    bodies = [TIE, TIE.replace("x<", "x>=")]
    files = [{"sampler.py": tutor.module(position=body).encode()} for body in bodies]
    submissions = [Submission(f"s00{number}", each) for number, each in enumerate(files)]
    graded = [(each, tutor.grader.grade(each)) for each in submissions]
    together = {e.student: e for e in repair_class(sampler, record_cases(sampler), graded, jobs=1)}
    for submission, result in reversed(graded):
        alone = tutor.repairer.repaired(submission.files, result)
        assert alone == together[result.student] and alone.exercises[0].repair
        assert replace(alone, exercises=()) == replace(result, exercises=())
