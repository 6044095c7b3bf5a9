import csv

import pytest

from autograder.cli.report import report
from autograder.errors import Refusal
from autograder.gradebook.decisions import TakeBack
from autograder.reports.files import write_reports


def test_report_writes_the_pages_and_says_where(book_of, module, capsys):
    folder = book_of({"s001": module("It scales."), "s002": module()}).folder
    report(folder)
    names = sorted(path.name for path in (folder / "reports").iterdir())
    assert names == ["s001.html", "s001.md", "s002.html", "s002.md"]
    assert (folder / "similarity.csv").read_text("utf-8") == "first,second,similarity\n"
    printed = capsys.readouterr().out
    assert str(folder / "dashboard.html") in printed
    assert "No final mark yet in 1 report." in printed


@pytest.mark.parametrize("works", [{}, {"s001": {"work.ipynb": ""}}, {"s001": "", "s002": ""}])
def test_a_class_with_no_work_still_has_a_dashboard(book_of, works):
    assert "need a person" in write_reports(book_of(works)).dashboard.read_text("utf-8")


def test_a_folder_with_no_gradebook_is_refused(tmp_path):
    with pytest.raises(Refusal, match="holds no gradebook"):
        report(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_removed_students_report_goes_and_other_files_stay(book_of, module):
    book_of({"s.001": module()})
    book = book_of({"s.002": module()})
    folder = write_reports(book).reports
    (folder / "notes.html").write_text("Mine", "utf-8")
    book.log.decide(TakeBack(2), "ta")
    write_reports(book)
    assert sorted(path.name for path in folder.iterdir()) == [
        "notes.html",
        "s.001.html",
        "s.001.md",
    ]


def test_names_are_no_formulas_in_the_sheet(book_of, linear):
    copy = linear.alternatives["plain_loops"]
    sheet = write_reports(book_of({"=1+1": copy, "@a,b": copy})).similarity
    _, (first, second, similarity) = csv.reader(sheet.read_text("utf-8").splitlines())
    assert (first, second) == ("'=1+1", "'@a,b")
    assert 0.5 < float(similarity) <= 1
