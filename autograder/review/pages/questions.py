"""Written answers, one question at a time."""

from collections import Counter

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from autograder.gradebook.decisions import RubricChange
from autograder.review.answers import Paper
from autograder.review.desk import desk, found
from autograder.review.pages.pagination import neighbours, paged

pages = Blueprint("questions", __name__)


@pages.get("/questions/<question>")
def index(question: str) -> str:
    pile = desk.pile(question)
    others = (each for each in desk.outline.questions if each.name != question)
    waiting = (each for each in others if any(p.is_waiting for p in desk.pile(each.name)))
    return _render("question.html", question, pile, page=paged(pile), onward=next(waiting, None))


@pages.get("/questions/<question>/next")
def deal(question: str) -> ResponseReturnValue:
    names = request.args.get("names")
    if paper := desk.dealer.deal(desk.pile(question), request.args.get("after", "")):
        return redirect(url_for(".show", question=question, alias=paper.alias, names=names))
    return redirect(url_for(".index", question=question, names=names))


@pages.get("/questions/<question>/<alias>")
def show(question: str, alias: str) -> str:
    pile = desk.pile(question, including=alias)
    place = found(n for n, paper in enumerate(pile) if paper.alias == alias)
    around, files = neighbours(pile, place), desk.book.files(pile[place].standing.work)
    return _render("answer.html", question, pile, number=place + 1, neighbours=around, files=files)


def _render(template: str, name: str, pile: list[Paper], **values: object) -> str:
    """Both pages show the question, the progress and the rubric."""
    return render_template(
        template,
        question=found(each for each in desk.outline.questions if each.name == name),
        pile=pile,
        uses=Counter(item.name for paper in pile for item in paper.answer.items),
        edits={
            change.decision.item: change
            for change in desk.book.log.in_force("")
            if isinstance(change.decision, RubricChange) and change.decision.question == name
        },
        names=request.args.get("names"),
        **values,
    )
