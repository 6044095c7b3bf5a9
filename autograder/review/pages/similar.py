"""Submissions that share what is rare in the class."""

from flask import Blueprint, render_template, request

from autograder.reports.similarity import matches_of
from autograder.review.desk import desk, found
from autograder.review.pages.pagination import neighbours, paged

pages = Blueprint("similar", __name__)


@pages.get("/similar")
def index() -> str:
    if not (ranking := desk.pairing.ranking(desk.book)):
        return render_template("comparing.html")
    page = paged(ranking.ordinary if request.args.get("only") else ranking.striking, 20)
    shown = [(circle, matches_of(circle.pairs[0], ranking, desk.book)) for circle in page.items]
    return render_template("circles.html", ranking=ranking, page=page, shown=shown)


@pages.get("/similar/<first>/<second>")
def show(first: str, second: str) -> str:
    if not (ranking := desk.pairing.ranking(desk.book)):
        return render_template("comparing.html")
    pair, circle, circles = found(
        (pair, circle, circles)
        for circles in (ranking.striking, ranking.ordinary)
        for circle in circles
        for pair in circle.pairs
        if (pair.first, pair.second) == (first, second)
    )
    pairs = [each for circle in circles for each in circle.pairs]
    return render_template(
        "pair.html",
        ranking=ranking,
        pair=pair,
        circle=circle,
        is_striking=circles is ranking.striking,
        neighbours=neighbours(pairs, pairs.index(pair)),
        matches=matches_of(pair, ranking, desk.book),
    )
