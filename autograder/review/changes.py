"""Each form becomes one change in the log of decisions.

A form says who sends it (`author`), which change it showed (`replacing`) and, where it judges
submissions, which ones it showed (`work`). The log refuses what makes no sense.
"""

from collections.abc import Callable
from secrets import token_hex

from flask import Blueprint, request, url_for

from autograder.errors import Refusal
from autograder.gradebook import decisions
from autograder.gradebook.decisions import Change, Decision
from autograder.gradebook.outputs import write_outputs
from autograder.review import fields
from autograder.review.descriptions import describe
from autograder.review.desk import desk, found

changes = Blueprint("changes", __name__)

Saved = dict[str, object]


class Replaced(Refusal):
    """The form showed other submissions than those that it would now apply to."""

    def __init__(self, message: str, work: str) -> None:
        super().__init__(message)
        self.work = work


@changes.post("/groups/<exercise>/<path:key>")
def note(exercise: str, key: str) -> Saved:
    group = found(each for each in desk.groups() if (each.exercise, each.key) == (exercise, key))
    most = group.sample.max_score
    score = fields.points("score", most=most) if fields.text("score") else None
    if group.work != fields.text("work"):
        raise Replaced("The group has changed while this page was open. Look again.", group.work)
    members = tuple(group.members)
    return _decide(decisions.GroupNote(exercise, key, fields.text("comment"), score, members))


@changes.post("/students/<student>/exception")
def exception(student: str) -> Saved:
    return _decide(decisions.GroupException(student, fields.text("exercise")))


@changes.post("/students/<student>/override")
def override(student: str) -> Saved:
    result, exercise = desk.standing(student).result, fields.text("exercise")
    tasks = desk.outline.tasks
    most = found(t.points for t in tasks if t.name == exercise) if exercise else result.max_score
    score = fields.points("score", most=most)
    reason = fields.text("reason", needed="Give a reason for the mark.")
    return _decide(decisions.Override(student, exercise, score, reason))


@changes.post("/students/<student>/comment")
def comment(student: str) -> Saved:
    text = fields.text("comment", needed="Write the comment first.")
    file = request.args.get("file", "")  # in the address, where no character of it is altered
    return _decide(decisions.Comment(student, file, fields.count("line"), text))


@changes.post("/students/<student>/extension")
def extension(student: str) -> Saved:
    until = fields.moment("until", desk.zone)
    return _decide(decisions.Extension(student, until, fields.text("reason")))


@changes.post("/students/<student>/days-late")
def days_late(student: str) -> Saved:
    return _decide(decisions.DaysLate(student, fields.count("days"), fields.text("reason")))


@changes.post("/students/<student>/excusal")
def excusal(student: str) -> Saved:
    return _decide(decisions.Excusal(student, fields.text("reason")))


@changes.post("/students/<student>/acceptance")
def acceptance(student: str) -> Saved:
    return _decide(decisions.Acceptance(student, fields.text("reason")))


@changes.post("/students/<student>/attempt")
def attempt(student: str) -> Saved:
    chosen = fields.text("attempt", needed="Choose an attempt.")
    return _decide(decisions.AttemptChoice(student, chosen, fields.text("reason")))


@changes.post("/downloads/<int(max=999999999):run>")
def take_back(run: int) -> Saved:
    return _decide(decisions.TakeBack(run))


@changes.post("/questions/<question>/<alias>")
def written_mark(question: str, alias: str) -> Saved:
    paper = found(each for each in desk.pile(question, including=alias) if each.alias == alias)
    ticked, comment = request.form.getlist("item"), fields.text("comment")
    items = tuple(item.name for item in paper.answer.question.rubric if item.name in ticked)
    if len(items) < len(ticked):
        raise Refusal("An item has been taken out of the rubric. Discard this, and mark it again.")
    if not (items or "nothing" in request.form):
        if comment or not fields.count("replacing"):
            raise Refusal("Tick what the answer earns, or that it earns nothing.")
        return withdraw(fields.count("replacing"))
    _check_work(paper.standing.work)  # the text below must be the one that was read
    student, answer = paper.standing.student, paper.answer.answer
    return _decide(decisions.WrittenMark(student, question, answer, items, comment))


@changes.post("/rubrics/<question>")
def rubric_item(question: str) -> Saved:
    most = found(q.points for q in desk.outline.questions if q.name == question)
    text = fields.text("text", needed="Say what the item is for.")
    points = fields.points("points", least=-most, most=most)
    item = fields.text("item") or f"added_{token_hex(3)}"
    return _decide(decisions.RubricChange(question, item, text, points))


@changes.post("/changes/<int(max=999999999):number>/confirm")
def confirm(number: int) -> Saved:
    """The decision holds for what has changed since, too."""

    def write(author: str) -> Change:
        _check_work(desk.standing(request.args.get("student", "")).work)
        return desk.book.log.confirm(number, author)

    return _logged(write)


@changes.post("/changes/<int(max=999999999):number>/withdraw")
def withdraw(number: int) -> Saved:
    return _logged(lambda author: desk.book.log.withdraw(number, author))


@changes.post("/changes/<int(max=999999999):number>/undo")
def undo(number: int) -> Saved:
    return _logged(lambda author: desk.book.log.undo(number, author))


def _decide(decision: Decision) -> Saved:
    def write(author: str) -> Change:
        if student := getattr(decision, "student", ""):
            _check_work(desk.standing(student).work)
        return desk.book.log.decide(decision, author, replacing=fields.count("replacing"))

    return _logged(write)


def _check_work(work: str) -> None:
    if work != fields.text("work"):
        raise Replaced("The submission was replaced while this page was open. Read it again.", work)


def _logged(write: Callable[[str], Change]) -> Saved:
    """The reply says what is in force now, and how to undo just this change."""
    log = desk.book.log
    author = fields.text("author", needed="Type your name at the top of the page first.")
    with log.together():
        count = log.count()
        change = write(author)
        is_new, current = log.count() > count, log.current(change.decision)
    if isinstance(change.decision, decisions.AttemptChoice | decisions.TakeBack):
        write_outputs(desk.book)
    return {
        "current": current.id if current else 0,
        "message": f"You {describe(change, names=False)}" if is_new else "Nothing was changed.",
        "undo": url_for(".undo", number=change.id) if is_new and not change.undoes else None,
    }
