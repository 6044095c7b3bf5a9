"""By student: results and code side by side."""

from contextlib import suppress
from io import BytesIO

from flask import Blueprint, Response, render_template, request, send_file
from markupsafe import escape

from autograder.gradebook import Standing
from autograder.gradebook.decisions import Change, Comment
from autograder.loading.listing import Listing, Unreadable, read_listing
from autograder.reports import student_page
from autograder.reports.markup import coloured
from autograder.review.desk import desk, found
from autograder.review.pages.pagination import neighbours, paged
from autograder.review.search import is_found

pages = Blueprint("students", __name__)

LINES_A_PAGE = 2000
MOST_COLOURED = 60_000
"""Characters. More would take Pygments too long."""
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)


@pages.get("/students")
def index() -> str:
    wanted, only = request.args.get("find", ""), request.args.get("only")
    standings = [
        each
        for each in desk.standings()
        if is_found(each, wanted) and (only != "troubled" or each.troubles)
    ]
    return render_template("students.html", page=paged(standings), count=len(standings))


@pages.get("/students/<student>")
def show(student: str) -> str:
    standings = desk.standings()
    place = found(n for n, each in enumerate(standings) if each.student == student)
    standing, others = standings[place], standings[place + 1 :] + standings[:place]
    files = desk.book.submission(student).files
    listing = _listing(files, request.args.get("file") or standing.result.graded_file)
    page = paged(listing.lines if listing else [], LINES_A_PAGE)
    text = "\n".join(page.items)
    return render_template(
        "submission.html",
        standing=standing,
        neighbours=neighbours(standings, place),
        next_troubled=next((each for each in others if each.troubles), None),
        files=files,
        listing=listing,
        page=page,
        lines=coloured(text) if len(text) <= MOST_COLOURED else list(map(escape, page.items)),
        comments=_line_comments(standing, listing.file) if listing else {},
        scores=desk.book.attempt_scores(standing) if standing.attempts[1:] else {},
        history=desk.book.log.history(student)[::-1],
        LINES_A_PAGE=LINES_A_PAGE,
    )


@pages.get("/students/<student>/report")
def report(student: str) -> Response:
    page = student_page(
        desk.standing(student), desk.book.about, desk.book.submission(student).files
    )
    return Response(page, headers={"Content-Security-Policy": _REPORT_POLICY})


@pages.get("/students/<student>/file")
def download(student: str) -> Response:
    """As it was handed in, for what a listing can't show: plots, prose, a misnamed PDF."""
    files = desk.book.submission(desk.standing(student).student).files
    file = found(file for file in files if file == request.args.get("file"))
    name = "".join(filter(str.isprintable, file.rpartition("/")[2]))
    content = BytesIO(files[file])
    return send_file(content, "application/octet-stream", as_attachment=True, download_name=name)


@pages.app_template_filter()
def change_on(standing: Standing, kind: str, **fields: object) -> Change | None:
    """The decision in force of this kind, with these fields."""
    for change in standing.changes:
        is_kind = type(change.decision).__name__ == kind
        if is_kind and all(getattr(change.decision, name) == fields[name] for name in fields):
            return change
    return None


def _listing(files: dict[str, bytes], wanted: str) -> Listing | None:
    # A notebook that was handed in as `x.py` is listed as `x.py.ipynb`.
    named = [file for file in (wanted, wanted.rpartition(".")[0]) if file in files]
    for file in named[:1] or sorted(files):
        with suppress(Unreadable):
            return read_listing(file, files[file])
    return None


def _line_comments(standing: Standing, file: str) -> dict[int, Change]:
    return {
        change.decision.line: change
        for change in standing.changes
        if isinstance(change.decision, Comment) and change.decision.file == file
    }
