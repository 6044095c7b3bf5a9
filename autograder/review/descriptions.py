"""A change in words: what it is about, and what it made of it."""

from collections.abc import Iterator

from autograder.gradebook import decisions
from autograder.gradebook.decisions import Change, Decision, WrittenMark
from autograder.reports.blocks import counted, number, visible
from autograder.review.answers import alias_of
from autograder.review.desk import desk


def describe(change: Change, *, names: bool = True) -> str:
    """It follows the author's name. Answers are marked without `names`, and go by number then."""
    log, original, undone = desk.book.log, change, 0
    while original.undoes:
        original, undone = log.change(original.undoes), undone + 1
    earlier = log.earlier(original)
    before = earlier.decision if earlier and not earlier.withdrawn else None
    after = None if original.withdrawn else original.decision
    if undone % 2:
        before, after = after, before
    if undone:
        verb = "undid a change to" if undone % 2 else "redid a change to"
    elif before == after:
        verb = "confirmed"
    else:
        verb = "changed" if before and after else "saved" if after else "removed"
    subject, difference = _subject(change.decision, names), _difference(before, after)
    return visible(f"{verb} {subject}: {difference}" if difference else f"{verb} {subject}")


def _subject(decision: Decision, names: bool) -> str:
    match decision:
        case WrittenMark(student, question) if names:
            return f"the mark for the answer of {desk.who(student)} to `{question}`"
        case WrittenMark(student, question):
            alias = alias_of(student, question, desk.outline)
            place = sum(paper.alias <= alias for paper in desk.pile(question, including=alias))
            return f"the mark for answer {place} to `{question}`"
        case decisions.Override(student, exercise):
            what = f"`{exercise}`" if exercise else "all the code"
            return f"the mark of {desk.who(student)} for {what}"
        case decisions.Extension(student):
            return f"the extension of {desk.who(student)}"
        case decisions.DaysLate(student):
            return f"the days late of {desk.who(student)}"
        case decisions.Excusal(student):
            return f"the excusal of {desk.who(student)}"
        case decisions.Acceptance(student):
            return f"the acceptance of the marks of {desk.who(student)}"
        case decisions.AttemptChoice(student):
            return f"the choice of the attempt that counts for {desk.who(student)}"
        case decisions.Comment(student, file, line):
            place_in_file = f" on line {line} of `{file}`" if file else ""
            return f"the comment for {desk.who(student)}{place_in_file}"
        case decisions.GroupNote(exercise=exercise, students=students):
            size = counted(len(students), "student") if students else "students"
            return f"the note for a group of {size} in `{exercise}`"
        case decisions.GroupException(student, exercise):
            return f"an exception for {desk.who(student)} from the group's note in `{exercise}`"
        case decisions.RubricChange(question):
            return f"an item of the rubric of `{question}`"
        case decisions.TakeBack(run):
            return f"the taking back of download {run}"


def _difference(before: Decision | None, after: Decision | None) -> str:
    if isinstance(mark := after or before, WrittenMark) and before != after:
        return ", ".join(_marking(mark.question, before, after))
    old, new = (_value(each) if each else "" for each in (before, after))
    if not after:
        return f"gone, and it was {old}" if old else "gone"
    return f"{new}, and it was {old}" if old and new and old != new else new


def _value(decision: Decision) -> str:
    match decision:
        case decisions.Override(score=score, reason=words):
            value = number(score)
        case decisions.GroupNote(score=score, comment=words):
            value = "" if score is None else f"a mark of {number(score)}"
        case decisions.Extension(until=until, reason=words):
            value = f"until {desk.clock(until)}"
        case decisions.DaysLate(days=days, reason=words):
            value = str(days)
        case decisions.RubricChange(points=points, text=words):
            value = f"{points:+g} for"
        case _:
            value, words = "", getattr(decision, "text", "") or getattr(decision, "reason", "")
    return f"{value} {_quoted(words)}".strip()


def _marking(question: str, before: Decision | None, after: Decision | None) -> Iterator[str]:
    (old, old_comment), (new, comment) = _ticks(question, before), _ticks(question, after)
    yield from (f"ticked {_quoted(text)}" for text in new if text not in old)
    yield from (f"unticked {_quoted(text)}" for text in old if text not in new)
    if comment != old_comment:
        yield f"commented {_quoted(comment)}" if comment else f"took out {_quoted(old_comment)}"


def _ticks(question: str, mark: Decision | None) -> tuple[list[str], str]:
    """The texts of the ticked items, and the comment."""
    if not isinstance(mark, WrittenMark):
        return [], ""
    rubrics = (each.rubric for each in desk.outline.questions if each.name == question)
    texts = {item.name: item.text for rubric in rubrics for item in rubric}
    ticked = [texts.get(item, "an item that is gone") for item in mark.items]
    return ticked or ["Earns nothing"], mark.comment


def _quoted(text: str) -> str:
    return f"“{text}”" if text else ""
