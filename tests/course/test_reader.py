"""An author's slips are reported with their file and line."""

import pytest

from autograder.course.reader import read_assignment
from autograder.errors import Refusal
from autograder.grading.cases import record_cases
from autograder.grading.rehearsal import rehearse

HERE = "  # here"


def refusal_of(folder):
    """What is said on the way from a folder to checks that are ready to replay."""
    with pytest.raises(Refusal) as caught:
        assignment = read_assignment(folder)
        cases = record_cases(assignment)
        for check in assignment.checks:
            rehearse(assignment, check, cases[check.name])
    return str(caught.value)


def assert_reported(draft, file, old, new, words):
    """The slip is on the line of `new` that is marked `# here`, or else on its first."""
    path = draft.edit(file, old, new if HERE in new else f"{new}\n".replace("\n", HERE + "\n", 1))
    line = path.read_text(encoding="utf-8").partition(HERE)[0].count("\n") + 1
    refusal = refusal_of(draft.folder)
    assert refusal.startswith(f"{path}:{line}: ")
    assert words in refusal


def table(name, slip, *keys):
    return "[[question]]", "\n".join([f"[[{name}]]", slip + HERE, *keys, "[[question]]"])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("points = 3", "points = three", "isn't TOML"),
        ("points = 3", "points = 2,5", "isn't TOML"),
        ("points = 3", "points =\xa03", "no-break space"),
        ("points = 3", 'points = "3"', "without quotes"),
        ("points = 3", "points = -3", ">= 0"),
        ("points = 3", "points = nan", ">= 0"),
        ("points = 3", 'forbid = ["np.var"]\npoints = 3', "no `np.var` to forbid"),
        ("points = 3", 'forbid = ["numpy.vra"]\npoints = 3', "no `numpy.vra` to forbid"),
        ("points = 3", 'forbid = ["loops"]\npoints = 3', "for, while"),
        ("points = 3", "pionts = 3", "The keys here are name, title, points"),
        ("points = 3", "points = 3\ndue = 2027-03-01T10:00:00Z  # here", "top of the file"),
        ("points = 3", "points = 3\npoints = 4  # here", "isn't TOML"),
        ('title = "The variance"', "title = “The variance”", "straight quotes"),
        ('title = "The variance"', r'title = "The \sigma"', "single quotes"),
        ("formula = '\\frac", 'formula = "\\frac{1}{N}"  # here\nreread = \'', "single quotes"),
        ("formula = '\\frac", 'formula = "\\theta"  # here\nreread = \'', "single quotes"),
        ('[[exercise]]\nname = "variance"', "[[exercise]]", "`name` is missing from this"),
        ('name = "variance"', 'name = "average"', "listed twice"),
        ('name = "variance"', 'name = "the variance"', "letters, digits"),
        ('name = "why_square"', 'name = "variance"', "listed twice"),
        ("[[question]]", "[question]", "double brackets"),
        ("[[question]]", "[[questions]]", "`questions` is no key"),
        ('." },\n', '." },\n{ name = "b", point = 1, text = "" },  # here\n', "`point` is no key"),
        ('." },\n', '." },\n{ name = "cancel", points = 1, text = "" },  # here\n', "twice"),
        ("# due = 2027-03-01T23:59:00", "due = 2027-03-01", "a date and a time"),
        ("# due = 2027-03-01T23:59:00", 'due = "1 March"', "a date and a time"),
        ("# due = 2027-03-01T23:59:00", "due = 2027-03-01T23:59:00", "needs a time zone"),
        ("# due = 2027-03-01T23:59:00", 'timezone = "Ghent"', "no time zone"),
        ("# due = 2027-03-01T23:59:00", "late = { percent_per_day = 110 }", "<= 100"),
        ("# due = 2027-03-01T23:59:00", "late = { percent = 10 }", "percent_per_day"),
        ("# due = 2027-03-01T23:59:00", 'libraries = ["scikit-learn"]', "names of modules"),
        ("# due = 2027-03-01T23:59:00", 'libraries = ["nmupy"]', "isn't installed"),
        (*table("equivalent", 'exercise = "mean"', 'change = ""', 'reason = "r"'), "no exercise"),
        (*table("equivalent", 'reason = " "', 'exercise = "average"', 'change = ""'), "say why"),
        (*table("exercise", 'name = "mode"', 'title = ""', "points = 1"), "defines no function"),
        (
            'title = "The variance"\npoints = 3',
            'title = """\npoints = 1\n"""\npoints = -1  # here',
            ">= 0",
        ),
    ],
)
def test_a_slip_in_the_outline(draft, old, new, words):
    assert_reported(draft, "assignment.toml", old, new, words)


MARKER = '@check("variance", weight=3)'
GIVEN = "@given(x=samples())"
HEADER = "def test_variance(student, solution, x):"
ASSERTION = "assert_close(spread, solution.variance(x))"


def decorated(*lines):
    return f"{MARKER}\n{GIVEN}\n{HEADER}", "\n".join(lines)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (ASSERTION, "assert_close(spread solution)", "syntax"),
        (ASSERTION, "assert_close(spread, solution.varaince(x))", "varaince"),
        (ASSERTION, "assert_close(sprad, 0)", "NameError"),
        (ASSERTION, "assert_close(spread, -1)", "The solution fails test_variance"),
        (ASSERTION, 'pytest.fail("no")', "no meaning in grading"),
        ("import numbers, sizes", "import numbers, size", "ImportError"),
        ("import numbers, sizes", "import numbers, sizes; raise SystemExit", "SystemExit"),
        ("return draw(numbers(draw(sizes(1, 30))))", "return draw(numbrs(3))", "NameError"),
        (MARKER, "@check", '@check("exercise")'),
        (MARKER, "@check()", '@check("exercise")'),
        (MARKER, '@check("variance", points=3)', "points"),
        (MARKER, '@check("variance", weight=-1)', "weight"),
        (MARKER, f"@pytest.mark.skip  # here\n{MARKER}", "no meaning in grading"),
        (HEADER, "def variance_is_right(student, solution, x):", "named test_"),
        (HEADER, "def test_average(student, solution, x):", "defined twice"),
        (HEADER, "def test_variance_of_two(student, solution, x):", "has the same name"),
        (HEADER, "def test_variance(student, solution, x, y):", "it takes (student, solution, y)"),
        (HEADER, f"{HEADER}  # here\n    pass", "docstring"),
        (*decorated(MARKER + HERE, f"async {HEADER}"), "plain function"),
        (*decorated("class TestIt:", f" {MARKER}{HERE}", f" {HEADER} ...", HEADER), "plain func"),
        (*decorated(GIVEN, HEADER + HERE), "marked with @check"),
        (*decorated(MARKER, "@given(x=st.data())", HEADER + HERE), "plain data"),
        (*decorated(MARKER, "@given(x=samples)" + HERE, HEADER), "SearchStrategy"),
        (*decorated(MARKER, "@given(x=st.nothing())", HEADER + HERE), "empty strategy"),
        (*decorated(MARKER, "@given(y=samples())", HEADER + HERE), "keyword argument 'y'"),
        (*decorated('@check("spread")', GIVEN, HEADER + HERE), "no exercise `spread`"),
        (*decorated('@check("average")', GIVEN, HEADER + HERE), "never calls"),
    ],
)
def test_a_slip_in_a_check(draft, old, new, words):
    assert_reported(draft, "hidden_checks.py", old, new, words)


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("public_checks.py", "of_two(student):", "of_two(student, solution):", "may take"),
        ("spread.py", "def variance(x: np.ndarray) -> float:", "def average(x):", "defined twice"),
        ("spread.py", "import numpy as np", "import nmupy as np", "ModuleNotFoundError"),
        ("spread.py", "import numpy as np", "return", "outside function"),
        ("mistakes.py", "def sum_for_average(x):", "def sum_for_average(x, y):", "takes what its"),
        ("mistakes.py", '@mistake("average", ', "@mistake  # here ", "What to tell the student"),
        ("mistakes.py", '@mistake("average", ', '@mistake("average")  # here ', "message"),
        (
            "mistakes.py",
            "def sum_for_average(x):",
            "def a(x): ...\n@mistake('mean', '')\ndef b(x):  # here",
            "no exercise",
        ),
    ],
)
def test_a_slip_in_another_file(draft, file, old, new, words):
    assert_reported(draft, file, old, new, words)


def test_points_that_cannot_be_shared_are_refused(draft):
    draft.edit("assignment.toml", "points = 3", "points = 0.01")
    assert "assignment.toml:15: `variance` has too few points" in refusal_of(draft.folder)


def test_a_missing_file_is_named(draft):
    (draft.folder / "hidden_checks.py").unlink()
    assert refusal_of(draft.folder).startswith(f"{draft.folder / 'hidden_checks.py'} is missing")


def test_an_empty_outline_is_refused(draft):
    (draft.folder / "assignment.toml").write_bytes(b"")
    assert refusal_of(draft.folder).endswith("assignment.toml:1: `title` is missing.")


def test_a_folder_that_students_could_not_import_is_refused(draft):
    assert "couldn't import" in refusal_of(draft.folder.rename(draft.folder.with_name("week-1")))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_read_the_same_as_windows_saves_them(draft, encoding):
    clean = read_assignment(draft.folder)
    for path in draft.folder.glob("*.*"):
        path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    saved = read_assignment(draft.folder)
    assert (saved.outline, saved.source) == (clean.outline, clean.source)
    assert saved.exercises[0].mistakes == clean.exercises[0].mistakes


def test_with_checks_only_the_shares_are_exact(draft):
    draft.edit("assignment.toml", "seed =", "checks_only = true\nseed =")
    draft.edit("assignment.toml", "points = 3", "points = 0.5")
    variance = read_assignment(draft.folder).exercise("variance")
    assert [check.points for check in variance.checks] == [0.125, 0.375]


def test_checks_share_the_points_by_weight(draft):
    variance = read_assignment(draft.folder).exercise("variance")
    assert [check.points for check in variance.checks] == [0.68, 2.02]
    assert (variance.shape_points, variance.argument_points, variance.points) == (0.15, 0.15, 3)


@pytest.mark.parametrize(
    ("keys", "weight", "points"),
    [
        ("points = 0", 3, [0, 0, 0, 0]),
        ("points = 3", 0, [2.7, 0, 0.15, 0.15]),
        ("points = 4\nchanges_arguments = true", 3, [0.95, 2.85, 0.2, 0]),
    ],
)
def test_some_checks_are_worth_nothing(draft, keys, weight, points):
    draft.edit("assignment.toml", "points = 3", keys)
    draft.edit("hidden_checks.py", MARKER, f'@check("variance", weight={weight})')
    variance = read_assignment(draft.folder).exercise("variance")
    form = [variance.shape_points, variance.argument_points]
    assert [check.points for check in variance.checks] + form == points
