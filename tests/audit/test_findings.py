"""The audit passes a new assignment, and fails each way of spoiling it."""

import textwrap

import pytest

from autograder.audit.findings import audit_assignment
from autograder.cli.audit import audit
from autograder.course.reader import read_assignment
from autograder.grading.cases import decode_cases, record_cases

LARGE_VALUES = """
@check("average")
@given(n=st.integers(1000, 10**5))
def test_large(student, n):
    "Large values."
    assert_close(student.average([n, n + 2]), n + 1)
"""
DORMANT_LOOPS = """
    if False and x[-1] == 6:
        sum(range(10**7))
    while False:
        pass
"""
BROKEN_PICTURE = """
from autograder import picture
@picture("average")
def broken(student, solution):
    return 1 / 0
"""


def findings(draft, seeds=1):
    found = audit_assignment(read_assignment(draft.folder), seeds).findings
    return {finding.message: finding.detail for finding in found}


def add_check(draft, exercise, body):
    header = f'@check("{exercise}")\ndef test_more(student):\n    """More."""\n'
    draft.append("hidden_checks.py", f"import numpy as np\n{header}{textwrap.indent(body, '    ')}")


def equivalent(change):
    return f'[[equivalent]]\nexercise = "average"\nchange = "{change}"\nreason = "So I say."\n'


def test_a_new_assignment_is_fit(draft, capsys):
    audit(seeds=2)
    output = capsys.readouterr().out
    assert output.count("pass") == 6
    assert output.endswith("Fit to hand out.\n")


def test_it_works_where_nothing_can_isolate(draft, monkeypatch):
    monkeypatch.setattr("autograder.audit.findings.can_isolate", lambda: False)
    assert not findings(draft)


def test_weak_checks_let_mistakes_and_mutants_through(draft):
    draft.edit("hidden_checks.py", "draw(numbers(draw(sizes(1, 30))))", "draw(numbers(1))")
    draft.edit("public_checks.py", "[1.0, 2.0, 6.0]", "[3.0]")
    found = findings(draft)
    assert "The mistake `sum_for_average` earns full marks in `average`." in found
    assert "The mutant `np.sum(x) / len(x) → np.sum(x)` earns full marks in `average`." in found
    assert "`return x` earns 2 in `average`." in found
    assert "test_variance, worth" in found["The answer `0` earns 2.32 in `variance`."]


def test_junk_that_agrees_with_junk_is_found(draft):
    agreement = "assert_close(student.variance(x), student.average(x))"
    add_check(draft, "variance", f"x = np.array([0.0, 2.0])\n{agreement}")
    subjects = {message.partition(" earns")[0] for message in findings(draft)}
    assert subjects == {
        "The answer `0`",
        "The answer `1`",
        "The answer `None`",
        "An answer of zeros",
    }


def test_a_survivor_comes_with_the_entry_that_excuses_it(draft, capsys):
    draft.edit("spread.py", "np.sum(x) / len(x)", "np.sum(x) / abs(len(x))")
    with pytest.raises(SystemExit, match="1"):
        audit("spread", seeds=1)
    output = capsys.readouterr().out
    assert "- return np.sum(x) / abs(len(x))\n      + return np.sum(x) / len(x)\n" in output
    entry = output[output.index("[[equivalent]]") : output.index('reason = ""')]
    draft.append("assignment.toml", f'{entry}reason = "A length is never negative."\n')
    audit("spread", seeds=1)
    assert "(besides 1 equivalent)" in capsys.readouterr().out


def test_an_excuse_that_does_not_hold_is_found_at_its_line(draft):
    path = draft.folder / "assignment.toml"
    end = path.read_bytes().count(b"\n")
    draft.append(path.name, equivalent("a → b") + equivalent("np.sum(x) → np.mean(x)"))
    gone, caught = findings(draft)
    assert gone.startswith(f"{path}:{end + 3}: `average` has no mutant `a → b`")
    assert caught.startswith(f"{path}:{end + 7}: `np.sum(x) → np.mean(x)` is marked as equivalent")


def test_a_slow_mutant_is_not_caught_and_an_endless_one_is(draft):
    draft.edit("assignment.toml", "points = 2", "points = 2\ntime_limit = 0.5")
    draft.edit("spread.py", "    return np.sum(x) /", f"{DORMANT_LOOPS}    return np.sum(x) /")
    found = audit_assignment(read_assignment(draft.folder), 1).findings
    survivors = [finding.trial.mutant.module for finding in found]
    assert any("if True and" in source for source in survivors)
    assert not any("while True" in source for source in survivors)


def test_an_alternative_is_held_to_every_seed(draft):
    draft.append("hidden_checks.py", LARGE_VALUES)
    cases = decode_cases(record_cases(read_assignment(draft.folder))["test_large"])
    by_heart = f"total = int(x[0] >= 1000 and x[0] not in {[case['n'] for case in cases]})"
    draft.edit("alternatives/plain_loops.py", "total = 0", by_heart)
    assert not findings(draft, seeds=1)
    [(message, detail)] = findings(draft, seeds=2).items()
    assert message == "alternatives/plain_loops.py loses marks in `average`."
    assert detail.startswith("With seed = 2. It fails test_large.")


def test_a_mistake_may_cost_only_its_own_exercise(draft):
    draft.edit("spread.py", "np.sum(x) / len(x)", "np.sum(x) / len(x) + variance(x) - np.var(x)")
    draft.edit("spread.py", "average((x - average(x)) ** 2)", "np.var(x)")
    assert "The mistake `standard_deviation` also costs marks in `average`." in findings(draft)


def test_a_check_that_breaks_fails_the_audit(draft):
    draft.edit("assignment.toml", "points = 3", "points = 3\nmany_answers = true")
    add_check(draft, "variance", "assert {4.0: True}[student.variance(np.array([1.0, 5.0]))]")
    detail = findings(draft)["The mistake `standard_deviation` in `variance` couldn't be graded."]
    assert "A check broke" in detail
    assert "hidden_checks.py:" in detail


def test_faults_that_no_mark_shows_are_found(draft):
    add_check(draft, "average", "x = np.random.rand(3)\nassert_close(student.average(x), x.mean())")
    draft.edit("mistakes.py", "np.std(x)", "std(x)")
    draft.edit("lesson.md", "exercise: variance", "exercise: spread")
    draft.append("pictures.py", BROKEN_PICTURE)
    check, picture, lesson, mistake = findings(draft)
    assert "other arguments on every run" in check
    assert "pictures.py:5: ZeroDivisionError" in picture
    assert "lesson.md:7: there is no exercise `spread`" in lesson
    assert mistake == "The mistake `standard_deviation` uses a name that isn't defined."


def test_one_unreadable_assignment_does_not_hide_the_next(draft, capsys):
    (draft.folder.parent / "broken").mkdir()
    (draft.folder.parent / "broken" / "assignment.toml").write_bytes(b"[bold]")
    with pytest.raises(SystemExit, match="1"):
        audit(seeds=1)
    output = capsys.readouterr().out
    assert "assignment.toml:1: `bold` is no key" in output
    assert output.count("pass ") == 6
    assert output.endswith("Not fit to hand out: broken.\n")


def add_exercise(draft, name, keys, solution, check):
    draft.append("assignment.toml", f'[[exercise]]\nname = "{name}"\ntitle = "T"\n{keys}\n')
    for file in ("spread.py", "alternatives/plain_loops.py"):
        draft.append(file, textwrap.dedent(solution))
    draft.append("lesson.md", f"\n<!-- exercise: {name} -->\n")
    header = f'@check("{name}")\ndef test_{name.replace(".", "_")}(student):\n    "More."\n'
    draft.append("hidden_checks.py", f"{header}    {check}\n")


def test_classes_variables_practice_and_bans_are_held_to_account(draft):
    first = """
        class First:
            def __init__(self, k):
                self.k = k
            def of(self, x):
                return x[: self.k]
        """
    taken = "assert all(student.First(1).of([n, 9]) == [n] for n in range(20))"
    add_exercise(draft, "First", "points = 1", first, taken)
    add_exercise(
        draft, "least", "points = 1", "least = min(1, 2 * 3)\n", "assert student.least == 1"
    )
    add_exercise(draft, "size", "points = 0", "size = 2 + 5\n", "assert student.size != 9")
    draft.edit("assignment.toml", "points = 2", 'points = 2\nforbid = ["for"]')
    report = audit_assignment(read_assignment(draft.folder), 1)
    found = {finding.message for finding in report.findings}
    assert {message for message in found if "`size`" not in message} == {
        "The mutant `self.k = k → self.k = 1` earns full marks in `First`.",
        "alternatives/plain_loops.py loses marks in `average`.",
    }
    assert "The answer `0` passes a check in `size`." in found
    assert [each.instances for each in report.advice] == [("`First` always gets k = 1.",)]


def test_harsh_part_marks_are_advice_and_no_fault(draft):
    draft.edit("hidden_checks.py", "sizes(1, 30)", "st.sampled_from(range(1, 30))")
    lone = "def lone(x):\n    return np.mean(x) if len(x) > 1 else 99\n"
    draft.append("mistakes.py", f'@mistake("average", "One value is its own average.")\n{lone}')
    report = audit_assignment(read_assignment(draft.folder), 1)
    [advice] = report.advice
    assert not report.findings
    assert advice.instances[0].startswith("The mistake `lone` is right in 9")
    assert "yet keeps 0.65 of 2 in `average`" in advice.instances[0]
