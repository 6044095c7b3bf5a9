"""What a report says. Each test reads both the page and the Markdown."""

import json
import re
from datetime import UTC, datetime

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from msgspec.structs import replace

from autograder.course.outline import LatePolicy
from autograder.course.variants import stub_module
from autograder.gradebook.decisions import (
    Acceptance,
    Comment,
    Excusal,
    Extension,
    GroupException,
    GroupNote,
    Override,
    WrittenMark,
)
from autograder.grading.result import Edit, Place, Repair
from autograder.intake.submission import Submission
from autograder.reports import student_page
from autograder.reports.markdown import student_markdown
from autograder.runs.grader import error_result

SUM = "return np.sum((X @ w - y) ** 2)"


@pytest.fixture(params=["page", "markdown"])
def read(request):
    def read(book, student="s001"):
        standing, files = book.standing(student), book.submission(student).files
        if request.param == "page":
            html = student_page(standing, book.about, files).partition("<body>")[2]
        else:
            html = MarkdownIt().render(student_markdown(standing, files))
        return " ".join(BeautifulSoup(html, "html.parser").get_text().replace("—", "").split())

    return read


def test_a_mistake_comes_with_an_example_and_what_to_reread(book_of, module, read):
    book = book_of({"s001": module(train_loss=SUM)})
    text, wrong = read(book), book.standing("s001").result.exercises[2]
    assert "Final mark 27 / 33" in text
    assert "Fix this first: The training loss" in text
    assert wrong.diagnosis.message.replace("`", "") in text
    assert "The values differ" not in text
    example = wrong.failure.example
    assert " ".join((example.code or example.arguments["X"]).split()) in text
    assert f"Reread: {book.outline.tasks[2].reread}" in text


def test_all_that_was_lost_is_listed_and_the_dearest_is_fixed_first(book_of, module, read):
    text = read(
        book_of({"s001": module(predict="return X @ w + 1", gradient_descent="return w0 + 1")})
    )
    lost = text.partition("Where marks were lost")[2].partition("Fix this first")[0]
    assert re.findall(r"−([\d.]+)", lost) == ["4", "3", "2"]
    assert "gradient_descent has 4 marks to gain" in text


@pytest.mark.parametrize("body", ["predict(X, w)", "X @ w"])
def test_follow_through_names_only_what_the_students_code_calls(book_of, module, read, body):
    work = module(predict="return X @ w + 1", train_loss=f"return np.mean(({body} - y) ** 2)")
    section = read(book_of({"s001": work})).partition("The training loss")[2].partition("3 / 3")[2]
    credit = "Follow-through credit: This was graded with a right predict in place of yours"
    assert section.strip().startswith(credit) == ("predict" in body)


@pytest.mark.parametrize(
    "decision",
    [
        Override("s001", "train_loss", 3, "Our fault."),
        Override("s001", "", 30, "Our fault."),
        GroupNote("train_loss", "", "Our fault.", 3, ("s001",)),
        Excusal("s001"),
    ],
)
def test_what_the_staff_overruled_is_not_held_against_the_student(book_of, module, read, decision):
    book = book_of({"s001": module(train_loss=SUM)})
    accusations = ("Fix this", "to gain", "Expected", "Reread", "0 / 3 ")
    assert all(words in read(book) for words in accusations)
    book.log.decide(decision, "ta")
    text = read(book).partition("Written answers")[0]
    assert not any(words in text for words in accusations[:-1])
    assert ("excused" if isinstance(decision, Excusal) else "Our fault.") in text


def test_one_mark_for_the_code_leaves_no_marks_that_add_up_to_another(book_of, module, read):
    book = book_of({"s001": module(train_loss=SUM)})
    book.log.decide(Override("s001", "", 20, "Half of it is from the slides."), "ta")
    text = read(book).partition("Written answers")[0]
    assert re.findall(r"[\d.]+ / \d+", text.partition("Expected")[0]) == [
        "20 / 30",
        "0 / 3",
        "20 / 33",
    ]
    assert "doesn't count" in text and "to gain" not in text


@pytest.mark.parametrize("is_withheld", [False, True])
def test_a_repair_marks_its_line_and_keeps_the_edit_behind_a_click(book_of, module, is_withheld):
    def repaired(result):
        first, *rest = result.exercises
        line = first.code.first_line + first.code.text.count("\n")
        edit = Edit(Place("work.py", line, f"line {line}"), "a wrong name", "return X", "return Z9")
        repair = Repair("def add_bias(X): return Z9", (edit,), is_withheld)
        return replace(result, exercises=(replace(first, repair=repair), *rest))

    book = book_of({"s001": module(add_bias="return X")}, repaired)
    html, markdown = (
        student_page(book.standing("s001"), book.about),
        student_markdown(book.standing("s001")),
    )
    page = BeautifulSoup(html, "html.parser")
    assert page.select_one(".marked").text.strip() == "return X"
    assert "a wrong name" in page.select_one(".hint > p").text and "a wrong name" in markdown
    assert html.count("Z9") == len(page.select("details:not([open]) ins")) == (not is_withheld)
    assert "Z9" not in markdown


def test_control_and_direction_characters_are_spelled_out(book_of, module, read):
    odd = "a\u202eb\x1b[2Jc\u2066"
    text = read(book_of({"s001": module(odd, predict=f"raise ValueError({odd!r})")}))
    assert text.count("a⟨U+202E⟩b⟨U+001B⟩[2Jc⟨U+2066⟩") >= 2
    assert not set(text) & set("\u202e\x1b\u2066")


def test_full_marks_leave_nothing_to_fix(book_of, module, read):
    text = read(book_of({"s001": module()}))
    assert "Code 30 / 30" in text
    assert "Fix this" not in text
    assert "Reread" not in text


def test_an_exception_is_placed_in_its_notebook_cell(book_of, read):
    sources = ["print(1)", "def predict(X, w):\n    z = X @ w\n    return z[99]"]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": each} for each in sources]})
    text = read(book_of({"s001": {"work.ipynb": notebook}}))
    assert "Your code (see cell 2, line 3)" in text
    assert "return z[99]" in text
    assert "cell 1, line 1" in text.partition("Skipped")[2]


def test_the_staffs_decisions_show(book_of, module, read):
    wrong = module("It scales.", train_loss=SUM, predict="return X @ w + 1")
    book = book_of({"s001": wrong, "s002": wrong})
    loss, question = book.standing("s001").result.exercises[2], book.outline.questions[0]
    earned, *unearned = question.rubric
    for decision in [
        Override("s001", "predict", 1.5, "Nearly there."),
        GroupNote("train_loss", loss.group, "See Monday's slides.", 1, ("s001", "s002")),
        GroupException("s002", "train_loss"),
        Comment("s001", "work.py", loss.code.first_line, "Mind the mean."),
        Comment("s001", "work.py", wrong.split("\n").index("import numpy as np") + 1, "Tidy."),
        Comment("s001", "", 0, "A good start."),
        WrittenMark("s001", question.name, "It scales.", (earned.name,), "Say why."),
    ]:
        book.log.decide(decision, "ta")
    text = read(book)
    for words in [
        "changed this mark from 0 to 1.5",
        "Nearly there.",
        "changed this mark from 0 to 1.",
        "See Monday's slides.",
        "Mind the mean.",
        "import numpy as np",
        "Tidy.",
        "A good start.",
        earned.text,
        "Say why.",
        "Final mark 28.5 / 33",
    ]:
        assert words in text
    assert all(re.search(f"{re.escape(item.text)} ?1 missed", text) for item in unearned)
    assert "Monday" not in read(book, "s002")


def test_an_unmarked_answer_is_waiting_and_not_zero(book_of, module, read):
    book = book_of({"s001": module("It scales.")})
    text = read(book)
    assert "Written Waiting Final mark Waiting" in text
    assert not any(item.text in text for item in book.outline.questions[0].rubric)


def test_lateness_and_extensions_show(book_of, module, read):
    def march(day):
        return datetime(2027, 3, day, tzinfo=UTC)

    late = Submission("s001", {"work.py": module().encode()}, submitted_at=march(5))
    book = book_of({"s001": late}, due=march(1), late=LatePolicy(percent_per_day=10))
    book.log.decide(Extension("s001", march(3), "A private matter."), "ta")
    text = read(book)
    assert "2 days late −20% Final mark 24 / 33" in text
    assert "extended to 2027-03-03 00:00 UTC" in text
    assert "private" not in text


def test_an_unreadable_submission_says_why_and_shows_no_zero(book_of, read):
    book = book_of({"s001": {"work.ipynb": "%PDF-1.7"}})
    assert "is a PDF, so nothing could be marked. What to do: Hand in" in read(book)
    assert "Final mark Waiting" in read(book)
    assert "0 /" not in read(book)
    book.log.decide(Acceptance("s001", "We read your PDF."), "ta")
    book.log.decide(WrittenMark("s001", "why_descent", "", ("cost",), "On page 2."), "ta")
    for words in ("Written 1 / 3 Final mark 1 / 33", "We read your PDF.", "On page 2."):
        assert words in read(book)
    assert "nothing could be marked" not in read(book)
    book.log.decide(Excusal("s001"), "ta")
    assert "Final mark Excused" in read(book)


def test_a_fault_of_the_grader_shows_no_traceback(book_of, module, linear, read):
    fault = error_result(linear, "s001", "Traceback: hidden_checks.py")
    book = book_of({"s001": module()}, lambda result: replace(fault, student=result.student))
    text = read(book)
    assert "costs you nothing" in text
    assert "hidden_checks" not in text
    assert "0 /" not in text
    book.log.decide(Override("s001", "", 30, "Read by a person."), "ta")
    assert "again" not in read(book)


def test_a_report_holds_no_solution_no_hidden_check_and_no_classmate(book_of, linear, read):
    stub = stub_module(linear)
    junk = stub.replace("raise NotImplementedError", "return np.ones(2)")
    text = read(book_of({"s001": junk, "s002": junk}))
    secret = linear.source + linear.files["hidden_checks.py"].decode()
    lines = {line.strip() for line in secret.split("\n") if len(line.strip()) > 25}
    assert [line for line in lines if line in text and line not in stub] == []
    assert "s002" not in text
    assert "similar" not in text.lower()
