"""Each form becomes one entry in the log of decisions.

A form says who sends it (`author`), which entry it showed (`replacing`) and, where it judges a
submission, which one it showed (`work`).
"""

from secrets import token_hex

from flask import Blueprint, request

from autograder.errors import Refusal
from autograder.gradebook import Standing, decisions
from autograder.gradebook.decisions import Decision, Entry
from autograder.review import fields
from autograder.review.descriptions import describe
from autograder.review.desk import desk, found

changes = Blueprint("changes", __name__)

Saved = dict[str, object]


class Replaced(Refusal):
    """The form showed a submission that is no longer the student's."""

    def __init__(self, work: str) -> None:
        super().__init__("The submission was replaced while this page was open. Read it again.")
        self.work = work


@changes.post("/groups/<exercise>/<path:group>")
def note(exercise: str, group: str) -> Saved:
    task = found(task for task in desk.book.outline.tasks if task.name == exercise)
    score = fields.points("score", most=task.points) if fields.text("score") else None
    return _save(decisions.GroupNote(exercise, group, fields.text("comment"), score))


@changes.post("/students/<student>/exception")
def exception(student: str) -> Saved:
    tasks = desk.book.outline.tasks
    task = found(task for task in tasks if task.name == fields.text("exercise"))
    return _save(decisions.GroupException(student, task.name))


@changes.post("/students/<student>/override")
def override(student: str) -> Saved:
    result, exercise = desk.standing(student).result, fields.text("exercise")
    tasks = desk.book.outline.tasks
    most = found(t.points for t in tasks if t.name == exercise) if exercise else result.max_score
    score = fields.points("score", most=most)
    reason = fields.text("reason", needed="Give a reason for the mark.")
    return _save(decisions.Override(student, exercise, score, reason))


@changes.post("/students/<student>/comment")
def comment(student: str) -> Saved:
    text = fields.text("comment", needed="Write the comment first.")
    return _save(decisions.Comment(student, fields.text("file"), fields.count("line"), text))


@changes.post("/students/<student>/extension")
def extension(student: str) -> Saved:
    outline = desk.book.outline
    until = fields.moment("until", desk.zone)
    if outline.deadline and until < outline.deadline:
        raise Refusal(f"Give a time after the due date, {outline.deadline:%Y-%m-%d %H:%M}.")
    return _save(decisions.Extension(student, until, fields.text("reason")))


@changes.post("/students/<student>/days-late")
def days_late(student: str) -> Saved:
    return _save(decisions.DaysLate(student, fields.count("days"), fields.text("reason")))


@changes.post("/students/<student>/excusal")
def excusal(student: str) -> Saved:
    return _save(decisions.Excusal(student, fields.text("reason")))


@changes.post("/students/<student>/acceptance")
def acceptance(student: str) -> Saved:
    return _save(decisions.Acceptance(student, fields.text("reason")))


@changes.post("/questions/<question>/<alias>")
def written_mark(question: str, alias: str) -> Saved:
    paper = found(each for each in desk.pile(question, including=alias) if each.alias == alias)
    ticked, comment = request.form.getlist("item"), fields.text("comment")
    items = tuple(item.name for item in paper.answer.question.rubric if item.name in ticked)
    if len(items) < len(ticked):
        raise Refusal("An item has been taken out of the rubric. Discard this, and mark it again.")
    if not (items or fields.text("nothing")):
        if comment or not fields.count("replacing"):
            raise Refusal("Tick what the answer earns, or that it earns nothing.")
        return withdraw(fields.count("replacing"))
    _check_work(paper.standing)  # the text below must be the one that was read
    student, answer = paper.standing.student, paper.answer.answer
    return _save(decisions.WrittenMark(student, question, answer, items, comment))


@changes.post("/rubrics/<question>")
def rubric_item(question: str) -> Saved:
    most = found(q.points for q in desk.book.outline.questions if q.name == question)
    item = fields.text("item") or f"added_{token_hex(3)}"
    text = fields.text("text", needed="Say what the item is for.")
    points = fields.points("points", least=-most, most=most)
    return _save(decisions.RubricChange(question, item, text, points))


@changes.post("/changes/<int(max=999999999):number>/confirm")
def confirm(number: int) -> Saved:
    """Make a decision again, for the submission that has come in since."""
    return _save(desk.book.log.entry(number).decision)


@changes.post("/changes/<int(max=999999999):number>/withdraw")
def withdraw(number: int) -> Saved:
    return _saved(desk.book.log.withdraw(number, _author()))


@changes.post("/changes/<int(max=999999999):number>/undo")
def undo(number: int) -> Saved:
    return _saved(desk.book.log.undo(number, _author()))


def _save(decision: Decision) -> Saved:
    log = desk.book.log
    with log.together():
        if student := getattr(decision, "student", ""):
            _check_work(desk.standing(student))
        return _saved(log.decide(decision, _author(), replacing=fields.count("replacing")))


def _check_work(standing: Standing) -> None:
    if standing.work != fields.text("work"):
        raise Replaced(standing.work)


def _author() -> str:
    return fields.text("author", needed="Type your name at the top of the page first.")


def _saved(entry: Entry) -> Saved:
    return {"entry": entry.id, "message": f"You {describe(entry)}"}
