"""Write the pages and the sheet of `autograder report`."""

import io
from dataclasses import dataclass
from pathlib import Path

from defusedcsv import csv

from autograder.files import write_whole
from autograder.gradebook.book import Gradebook
from autograder.gradebook.standing import Standing
from autograder.reports.dashboard import Dashboard
from autograder.reports.markdown import student_markdown
from autograder.reports.pages import render, student_page
from autograder.reports.similarity import Pair, matches_of, rank_class

MOST_CIRCLES_SHOWN = 20


@dataclass(frozen=True)
class Written:
    reports: Path
    dashboard: Path
    similarity: Path
    students: int
    waiting: int
    """Students with no final mark yet."""
    pairs: int


def write_reports(book: Gradebook) -> Written:
    about, folder = book.about, book.folder / "reports"
    dashboard, sheet = book.folder / "dashboard.html", book.folder / "similarity.csv"
    waiting = []

    def write(standing: Standing) -> Standing:
        student = standing.student
        files = book.files(standing.work)
        write_whole(folder / f"{student}.html", student_page(standing, about, files).encode())
        write_whole(folder / f"{student}.md", student_markdown(standing, files).encode())
        waiting.append(bool(standing.waiting))
        return standing

    _remove_stale(folder, set(book.students()))
    summary = Dashboard(book.outline, map(write, book.standings()))
    ranking = rank_class(book)
    pairs, circles = ranking.pairs, ranking.striking[:MOST_CIRCLES_SHOWN]
    shown = [(circle, matches_of(circle.pairs[0], ranking, book)) for circle in circles]
    write_whole(sheet, _sheet(pairs))
    page = render("dashboard.html", board=summary, ranking=ranking, shown=shown)
    write_whole(dashboard, page.encode())
    return Written(folder, dashboard, sheet, len(waiting), sum(waiting), len(pairs))


def _remove_stale(folder: Path, students: set[str]) -> None:
    """A report goes when its student does. Whatever else the staff keep there stays."""
    for page in folder.glob("*.html"):
        if (
            page.stem not in students
            and b'name="generator" content="autograder"' in page.read_bytes()
        ):
            page.with_name(f"{page.stem}.md").unlink(missing_ok=True)
            page.unlink()


def _sheet(pairs: list[Pair]) -> bytes:
    sheet = io.StringIO()
    rows = csv.writer(sheet)
    rows.writerow(["first", "second", "similarity"])
    rows.writerows([pair.first, pair.second, pair.similarity] for pair in pairs)
    return sheet.getvalue().encode()
