"""Know the same student in several gradebooks, where they may have different ids."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.intake.matches import Named, match
from autograder.intake.roster import Person


@dataclass(eq=False)
class Classmate:
    person: Person
    ids: dict[str, str] = field(default_factory=dict)
    """By assignment."""


class Classmates:
    def __init__(self) -> None:
        self.everyone: list[Classmate] = []

    def meet(self, assignment: str, students: Sequence[Named]) -> dict[str, Classmate]:
        """By their ids in this assignment. Whoever can't be told for sure is someone new."""
        people = {each.student: _lasting(each) for each in students}
        found, known = {}, {mate.person.student: mate for mate in self.everyone}
        for student, person in people.items():
            if (mate := known.get(student)) and mate.person == person and "label" not in person.ids:
                found[student] = mate
        taken = set(found.values())
        free = [mate for mate in self.everyone if mate not in taken]
        rest = [person for student, person in people.items() if student not in found]
        for index, person in match([mate.person for mate in free], rest).pairs.items():
            mate = found[person.student] = free[index]
            own = mate.person
            mate.person = Person(own.student, own.name or person.name, person.ids | own.ids)
        for student, person in people.items():
            if student not in found:
                found[student] = Classmate(person)
                self.everyone.append(found[student])
            found[student].ids[assignment] = student
        return found


def _lasting(student: Named) -> Person:
    """Moodle numbers its participants anew for each assignment, so only their names remain."""
    ids = {kind: value for kind, value in student.ids.items() if kind not in ("moodle", "label")}
    if not ids:
        ids = {"label": ""} if student.ids else {"student": student.student}
    return Person(student.student, student.name, ids)
