"""By mistake: those who fail an exercise in the same way."""

from flask import Blueprint, render_template, request

from autograder.reports.groups import Group, failure_groups
from autograder.review.desk import desk, found
from autograder.review.pages.paging import neighbours, paged

pages = Blueprint("groups", __name__)


@pages.get("/groups")
def index() -> str:
    groups = _chosen(failure_groups(desk.standings()))
    return render_template("groups.html", page=paged(groups), notes=desk.book.group_notes())


@pages.get("/groups/<exercise>/<path:key>")
def show(exercise: str, key: str) -> str:
    standings = desk.standings()
    groups = _chosen(failure_groups(standings))
    place = found(n for n, g in enumerate(groups) if (g.exercise, g.key) == (exercise, key))
    members = set(groups[place].members)
    marks = {
        standing.student: (standing, mark)
        for standing in standings
        if standing.student in members
        for mark in standing.exercises
        if mark.result.name == exercise
    }
    return render_template(
        "group.html",
        group=groups[place],
        place=f"{place + 1} of {len(groups)}",
        neighbours=neighbours(groups, place),
        note=desk.book.group_notes().get((exercise, key)),
        scores=sorted({mark.result.score for _, mark in marks.values()}),
        sample=marks.get(request.args.get("sample", ""), marks[groups[place].members[0]]),
        page=paged(list(marks.values()), 25),
    )


def _chosen(groups: list[Group]) -> list[Group]:
    only = request.args.get("only")
    return [group for group in groups if not only or group.exercise == only]
