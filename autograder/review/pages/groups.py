"""By mistake: those who fail an exercise in the same way."""

from flask import Blueprint, render_template, request

from autograder.reports.groups import Group
from autograder.review.desk import desk, found
from autograder.review.pages.pagination import neighbours, paged

pages = Blueprint("groups", __name__)


@pages.get("/groups")
def index() -> str:
    return render_template("groups.html", page=paged(_chosen()))


@pages.get("/groups/<exercise>/<path:key>")
def show(exercise: str, key: str) -> str:
    groups = _chosen()
    place = found(n for n, g in enumerate(groups) if (g.exercise, g.key) == (exercise, key))
    members = set(groups[place].members)
    marks = {
        standing.student: (standing, mark)
        for standing in desk.standings()
        if standing.student in members
        for mark in standing.exercises
        if mark.result.name == exercise
    }
    return render_template(
        "group.html",
        group=groups[place],
        place=f"{place + 1} of {len(groups)}",
        neighbours=neighbours(groups, place),
        scores=sorted({mark.result.score for _, mark in marks.values()}),
        sample=marks.get(request.args.get("sample", ""), marks[groups[place].members[0]]),
        page=paged(list(marks.values()), 25),
    )


def _chosen() -> list[Group]:
    only = request.args.get("only")
    return [group for group in desk.groups() if not only or group.exercise == only]
