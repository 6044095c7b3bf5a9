import ast

import pytest

from autograder.diagnosis.repair.differences import Difference
from autograder.diagnosis.repair.grafts import functions_in, grafts
from autograder.diagnosis.repair.patch import Patch
from autograder.diagnosis.repair.rewordings import reworded
from autograder.diagnosis.repair.slips import slips_of

LOOP = "for e in a:\n  if e:\n    b += e\n  else:\n    return 0\nreturn b"
VERSIONS = [
    LOOP,
    "for e in a:\n  b += e\nreturn b",
    "while a:\n  if a[0]:\n    b += a.pop()\n  elif b:\n    break\nelse:\n  return 0",
    "with a:\n  try:\n    b += e\n  finally:\n    return b",
    "def g(e):\n  return e\nreturn g(b)",
]


def function(body):
    return ast.parse("def f(a, b):\n " + body.replace("\n", "\n "))


def difference(old, new):
    return Difference(Patch(None, function(old).body).start.tree, function(new))


@pytest.mark.parametrize("old", VERSIONS)
def test_all_changes_give_the_new_version_and_none_give_the_old(old):
    for new in VERSIONS:
        found = difference(old, new)
        assert ast.unparse(found.applied(found.changes)) == ast.unparse(function(new))
        assert ast.unparse(found.applied(())) == ast.unparse(function(old))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("b += a", "b += [a]", "a missing pair of list brackets"),
        ("b += a", "b += b", "a wrong name"),
        ("return a < b", "return a <= b", "a comparison that treats equal values wrongly"),
        ("return a < b", "return a > b", "a wrong comparison"),
        ("return a", "return -a", "a missing minus sign"),
        ("return a * 2 + b", "return a * 2", "a term too many"),
        ("return a.sum()", "return a.sum(axis=0)", "a missing argument"),
        ("return a.sum()", "return a.mean()", "a wrong function"),
        ("print(a)", "return a", "a missing `return`"),
        ("a.reverse()\nreturn a", "return sorted(a)", "a statement that doesn't belong there"),
        ("a = a.append(b)", "a.append(b)", "the use of a result that is None"),
        ("return a[0]", "if not a:\n  return 0\nreturn a[0]", "no right answer for an empty `a`"),
        (
            LOOP,
            "for e in a:\n  if e:\n    b += e\nreturn b",
            "a `return` that doesn't belong there",
        ),
        ("for e in a:\n  b += e\n  return b", VERSIONS[1], "a line that is indented wrongly"),
    ],
)
def test_a_slip_is_named_by_what_the_change_does(old, new, words):
    assert slips_of(difference(old, new))[0].words == words


def test_a_line_that_becomes_two_is_not_called_missing():
    slips = slips_of(
        difference("return g(b, t, a), a", "c = np.mean((b - t @ a) ** 2) / 2\nreturn a, c")
    )
    assert "a missing `return`" not in [each.words for each in slips]


@pytest.mark.parametrize(
    "body",
    [
        "return [e * b for e in a if e > 1]",
        "return sum(e < b for e in a)",
        "rest, n = list(a), b\nreturn n + max(rest, key=lambda e: e % 3)",
        "for i in range(len(a)):\n  if b <= a[i]:\n    return i\nreturn len(a)",
        "return twice(a[0] + b) > 4",
    ],
)
def test_rewordings_do_what_the_original_does(body):
    helper = "def twice(x):\n  y = x * 2\n  return y\n"

    def answer(version):
        exec(helper + ast.unparse(version), names := {})
        return names["f"]([3, 2, 1], 2)

    first, *others = reworded(function(body).body[0], functions_in(ast.parse(helper)))
    assert others and all(answer(each) == answer(first) for each in others)


def test_a_docstring_is_no_slip():
    found = difference('"Adds."\nreturn a - b', '"Adds."\nreturn a + b')
    assert [each.words for each in slips_of(found)] == ["a wrong operator"]


def test_a_graft_takes_the_names_of_the_student():
    model = ast.parse("def f(x, y):\n t = 0\n for v in x:\n  t += v * y\n return t")
    [graft] = grafts(function("n = 1\nfor e in a:\n  n += e\nreturn n"), [functions_in(model)])
    assert ast.dump(graft) == ast.dump(function("n = 0\nfor e in a:\n  n += e * b\nreturn n"))
