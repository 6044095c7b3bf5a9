from hypothesis import given
from hypothesis import strategies as st

from autograder.course.declarations import Plot, Series
from autograder.course.locations import bundled_course
from autograder.course.outline import read_outline
from autograder.grading.result import Excerpt
from autograder.reports.markup import code_lines, coloured, formula
from autograder.reports.plots import BOTTOM, TOP, drawing

FUNCTION = Excerpt("a.py", 5, 'def f(x):\n    """Task.\n\n    More.\n    """\n    return x')


@given(st.text("\"'#<>&\\\n\r\t\x0c\ufeff{} fé1"))
def test_colouring_keeps_every_line_as_it_was(code):
    assert [line.striptags() for line in coloured(code)] == [
        " ".join(line.split()) for line in code.split("\n")
    ]


def test_a_docstring_is_folded_unless_one_of_its_lines_is_wanted():
    assert [line for line, _ in code_lines(FUNCTION)] == [5, 6, 10]
    assert [line for line, _ in code_lines(FUNCTION, [8])] == [5, 6, 7, 8, 9, 10]


def test_every_bundled_formula_becomes_mathml():
    for path in bundled_course().glob("*/assignment.toml"):
        for task in (task for task in read_outline(path).tasks if task.formula):
            assert formula(task.formula).startswith("<math")
            assert "\\" not in formula(task.formula), task.formula


def test_a_formula_that_cannot_be_set_is_shown_as_typed():
    assert formula(r"a<b^") == "<code>a&lt;b^</code>"


def test_an_answer_that_explodes_does_not_flatten_the_right_one():
    series = [Series("", [0, 1], [0, 1e11], "yours"), Series("", [0, 1], [0, 1], "right")]
    (_, start), (_, end) = drawing(Plot("", "", "", series)).points[1]
    assert start - end > (BOTTOM - TOP) / 5


@given(st.lists(st.floats(-1e12, 1e12).map(lambda value: round(value, 4)), max_size=4))
def test_any_values_get_an_axis_with_a_few_ticks(values):
    axis = drawing(Plot("", "", "", [Series("", values, values, "yours")])).y
    assert 2 <= len(axis.ticks) <= 7
