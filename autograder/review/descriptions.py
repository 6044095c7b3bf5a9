"""A decision in words, for the list of changes and for conflicts."""

from autograder.gradebook import decisions
from autograder.gradebook.decisions import Entry


def describe(entry: Entry) -> str:
    words = _words(entry.decision)
    return f"withdrew {words}" if entry.withdrawn else f"saved {words}"


def _words(decision: decisions.Decision) -> str:
    match decision:
        case decisions.Override(student, exercise, score, reason):
            what = f"`{exercise}`" if exercise else "all the code"
            return f"a mark of {score:g} for {what} of {student}{_quoted(reason)}"
        case decisions.Extension(student, until, reason):
            return f"an extension for {student} until {until:%Y-%m-%d %H:%M %z}{_quoted(reason)}"
        case decisions.DaysLate(student, days, reason):
            return f"{days} as the days late of {student}{_quoted(reason)}"
        case decisions.Excusal(student, reason):
            return f"an excusal for {student}{_quoted(reason)}"
        case decisions.Acceptance(student, reason):
            return f"an acceptance of the marks of {student}{_quoted(reason)}"
        case decisions.Comment(student, file, line, text):
            place = f" on line {line} of `{file}`" if file else ""
            return f"a comment for {student}{place}{_quoted(text)}"
        case decisions.GroupNote(exercise, _, comment, score):
            mark = "" if score is None else f" with a mark of {score:g}"
            return f"a note{mark} for a group in `{exercise}`{_quoted(comment)}"
        case decisions.GroupException(student, exercise):
            return f"an exception for {student} from their group in `{exercise}`"
        case decisions.WrittenMark(_, question, _, items, comment):
            earned = ", ".join(f"`{item}`" for item in items) or "nothing"
            # No name: answers are marked without one.
            return f"a mark for an answer to `{question}` that earns {earned}{_quoted(comment)}"
        case decisions.RubricChange(question, item, text, points):
            return f"the rubric item `{item}` of `{question}`, worth {points:g}{_quoted(text)}"


def _quoted(text: str) -> str:
    return f": “{text}”" if text else ""
