from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from autograder.course.outline import Task
from autograder.grading.result import (
    Example,
    Excerpt,
    ExerciseResult,
    Failure,
    Place,
    Result,
    Skipped,
)
from autograder.reports.markdown import exercise_markdown, notes_markdown

PIECES = [
    *"`*_~#>-+=|\\[]()!<&;$. \n\ra1",
    *["```", "<b>", "<!--", "&lt;", "[a](b)", "![a](b)", "<http://a.b>", "1. ", "    ", "\n\n"],
]
hostile = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def rendered(markdown):
    html = MarkdownIt().enable(["table", "strikethrough"]).render(markdown)
    return BeautifulSoup(html, "html.parser")


def letters(text):
    return "".join(text.replace("`", "").split())


@settings(max_examples=500)
@given(hostile, st.sampled_from(["", "."]))
def test_a_message_stays_text(text, end):
    page = rendered(notes_markdown(Result("s001", "flagged", 0, 1, (), text + end)))
    assert {tag.name for tag in page.find_all()} <= {"p", "strong", "code"}
    assert letters(page.get_text()) == letters(text + end)


@settings(max_examples=300)
@given(hostile)
def test_values_code_and_file_names_stay_text(text):
    place = Place(text, 1, "line 1")
    failure = Failure("It is wrong.", Example("f", {"x": text}, "1", text), place)
    exercise = ExerciseResult("f", 0, 1, failure=failure, code=Excerpt(text, 1, text))
    result = Result("s001", "graded", 0, 1, (), "", text, (Skipped(place, text, text),))
    markdown = exercise_markdown(exercise, Task("f", "F", 1)) + "\n\n" + notes_markdown(result)
    tags = {tag.name for tag in rendered(markdown).find_all()}
    assert tags <= {"p", "strong", "code", "pre", "ul", "li"}


def test_plain_words_are_not_escaped():
    message = "Keep train_loss (the mean) - it is < 1, and > 0"
    assert notes_markdown(Result("s001", "flagged", 0, 1, (), message)) == message


def test_there_is_nothing_to_say_of_a_right_exercise():
    assert exercise_markdown(ExerciseResult("f", 1, 1), Task("f", "F", 1, reread="Notes")) == ""
