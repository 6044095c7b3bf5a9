"""Pairs of submissions that share what is rare in the class."""

from flask import Blueprint, render_template

from autograder.review.desk import desk, found
from autograder.review.pages.pagination import neighbours, paged

pages = Blueprint("similar", __name__)


@pages.get("/similar")
def index() -> str:
    if not (ranking := desk.pairing.ranking(desk.book)):
        return render_template("comparing.html")
    standings = {standing.student: standing for standing in desk.standings()}
    return render_template("pairs.html", page=paged(ranking.pairs), standings=standings)


@pages.get("/similar/<first>/<second>")
def show(first: str, second: str) -> str:
    if not (ranking := desk.pairing.ranking(desk.book)):
        return render_template("comparing.html")
    pairs = ranking.pairs
    place = found(n for n, pair in enumerate(pairs) if (pair.first, pair.second) == (first, second))
    return render_template(
        "pair.html",
        pair=pairs[place],
        standings=[desk.standing(first), desk.standing(second)],
        neighbours=neighbours(pairs, place),
        matches=ranking.side_by_side(desk.book, pairs[place]),
    )
