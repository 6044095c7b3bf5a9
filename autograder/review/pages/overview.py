"""Progress, the list of changes, and what every page needs."""

from urllib.parse import urlencode

from flask import Blueprint, Response, render_template, request

from autograder.review.answers import alias_of, pile_of
from autograder.review.desk import desk
from autograder.review.pages.pagination import paged

pages = Blueprint("overview", __name__)
pages.add_app_template_global(alias_of)


@pages.get("/")
def home() -> str:
    standings, groups = desk.standings(), desk.groups()
    return render_template(
        "home.html",
        standings=standings,
        groups=groups,
        unseen=[group for group in groups if not group.is_seen],
        piles=[(each, pile_of(each.name, standings)) for each in desk.outline.questions],
    )


@pages.get("/changes")
def history() -> str:
    log = desk.book.log
    page = paged(range(log.count()))
    changes = log.recent(len(page.items), page.skipped)
    return render_template("changes.html", page=page, changes=changes, runs=desk.book.runs())


@pages.get("/desk.css")
def style() -> Response:
    return Response(render_template("desk.css"), mimetype="text/css")


@pages.app_template_global()
def here(**changed: str | int | None) -> str:
    """The present address, with other parameters."""
    values = request.args.to_dict() | changed
    return "?" + urlencode({name: value for name, value in values.items() if value is not None})
