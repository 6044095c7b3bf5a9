"""Progress, the list of changes, and what every page needs."""

from datetime import datetime
from urllib.parse import urlencode

from flask import Blueprint, Response, render_template, request

from autograder.reports.feedback import is_unwritten
from autograder.review.answers import alias_of, pile_of
from autograder.review.desk import desk
from autograder.review.pages.pagination import paged

pages = Blueprint("overview", __name__)
pages.add_app_template_global(alias_of)


@pages.get("/")
def home() -> str:
    standings, outline = desk.standings(), desk.book.outline
    groups = [group for group in desk.groups() if not is_unwritten(group.sample)]
    notes = desk.book.group_notes()
    return render_template(
        "home.html",
        standings=standings,
        groups=groups,
        unseen=[group for group in groups if (group.exercise, group.key) not in notes],
        piles=[(question, pile_of(question.name, standings)) for question in outline.questions],
    )


@pages.get("/changes")
def history() -> str:
    log = desk.book.log
    page = paged(range(sum(entry.id for entry in log.recent(1))))
    entries = log.recent(page.skipped + len(page.items))[page.skipped :]
    return render_template("changes.html", page=page, entries=entries)


@pages.get("/desk.css")
def style() -> Response:
    return Response(render_template("desk.css"), mimetype="text/css")


@pages.app_template_filter()
def clock(moment: datetime) -> str:
    return f"{moment.astimezone(desk.zone):%Y-%m-%d %H:%M %Z}"


@pages.app_template_global()
def here(**changed: str | int | None) -> str:
    """The present address, with other parameters."""
    values = request.args.to_dict() | changed
    return "?" + urlencode({name: value for name, value in values.items() if value is not None})
