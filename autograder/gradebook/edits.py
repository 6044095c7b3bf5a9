"""What a decision means after the assignment has been edited. It carries over if that is sure."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from autograder.course.outline import Outline, Question
from autograder.gradebook.decisions import (
    Decision,
    GroupException,
    GroupNote,
    Override,
    RubricChange,
    WrittenMark,
)

GONE = " (removed)"
"""After a name that has no successor, so that nothing else is ever taken for it."""


def successors(then: Mapping[str, str], now: Mapping[str, str]) -> dict[str, str]:
    """Today's name for each old one. Both give the wording by name: one of the two must remain."""
    counts = Counter(then.values()) | Counter(now.values())
    by_wording = {wording: name for name, wording in now.items() if counts[wording] == 1}
    found = {name: by_wording[wording] for name, wording in then.items() if wording in by_wording}
    free = now.keys() - found.values()
    return {name: found.get(name) or (name if name in free else name + GONE) for name in then}


def question_names(then: Outline, now: Outline) -> dict[str, str]:
    return successors(*({q.name: q.text for q in each.questions} for each in (then, now)))


class Edits:
    """From the outline that a decision's author saw to today's."""

    def __init__(self, then: Outline, now: Outline) -> None:
        self._outlines = then, now
        self._are_none = (then.tasks, then.questions) == (now.tasks, now.questions)
        self._tasks = successors(*({t.name: t.title for t in o.tasks} for o in self._outlines))
        self._questions = question_names(then, now)

    def carry(self, decision: Decision) -> tuple[Decision, str]:
        """In today's names and points, and with the reason if a person must look again."""
        if self._are_none:
            return decision, ""
        match decision:
            case Override() | GroupNote():
                return self._score(decision)
            case GroupException(exercise=name):
                return replace(decision, exercise=self._tasks.get(name, name)), ""
            case WrittenMark() | RubricChange() if decision.question in self._questions:
                return self._written(decision)
        return decision, ""

    def _score(self, decision: Override | GroupNote) -> tuple[Decision, str]:
        """Nothing stays nothing, and full marks stay full. Between them there is no telling."""
        old, score = decision.exercise, decision.score
        new = self._tasks.get(old, old)
        decision = replace(decision, exercise=new)
        then, now = ({t.name: t.points for t in each.tasks} for each in self._outlines)
        if score is None or (old and old not in then):
            return decision, ""
        is_any_new = bool(now.keys() - self._tasks.values())
        if old and new not in now:
            return decision, f"`{old}` is gone, and may have been renamed" * is_any_new
        was, is_now = (then[old], now[new]) if old else (sum(then.values()), sum(now.values()))
        was, is_now = round(was, 2), round(is_now, 2)
        if was == is_now or (was and not score):
            return decision, ""
        if was and score == was and (old or not is_any_new):
            return replace(decision, score=is_now), ""
        what = f"`{new}`" if old else "The code"
        return decision, f"{what} was worth {was:g} points and is now worth {is_now:g}"

    def _written(self, decision: WrittenMark | RubricChange) -> tuple[Decision, str]:
        then, now = ({q.name: q for q in each.questions} for each in self._outlines)
        old, name = then[decision.question], self._questions[decision.question]
        decision = replace(decision, question=name)
        if name not in now:
            is_any_new = isinstance(decision, WrittenMark) and now.keys() - self._questions.values()
            return decision, f"`{old.name}` is gone, and may have been renamed" * bool(is_any_new)
        new = now[name]
        items = successors(*({item.name: item.text for item in q.rubric} for q in (old, new)))
        before, after = _points(old), _points(new)
        if isinstance(decision, RubricChange):
            item = items.get(decision.item, decision.item)
            if decision.item in before and before[decision.item] != after.get(item):
                item = decision.item + GONE  # assignment.toml has had the last word
            return replace(decision, item=item), ""
        decision = replace(decision, items=tuple(items.get(item, item) for item in decision.items))
        is_rescaled = after.keys() == set(items.values()) and any(
            before[item] != after[items[item]] for item in before
        )
        if old.points != new.points and not is_rescaled:
            return decision, f"It was worth {old.points:g} points and is now worth {new.points:g}"
        return decision, ""


def _points(question: Question) -> dict[str, float]:
    return {item.name: item.points for item in question.rubric}
