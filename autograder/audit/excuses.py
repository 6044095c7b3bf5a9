"""The mutants that no check should catch, because they are right."""

import pickle
from contextlib import suppress

from autograder.audit.mutants import Mutant
from autograder.audit.outcomes import Outcome
from autograder.audit.trials import Trial
from autograder.course.assignment import Assignment
from autograder.course.locations import OUTLINE_FILE
from autograder.course.outline import EVERY_CHANGE
from autograder.course.toml_lines import TomlFile
from autograder.values import is_close


def excuses(assignment: Assignment, outcomes: list[Outcome]) -> tuple[set[Trial], list[str]]:
    """The mutants that are right, and what is wrong with the author's list of them."""
    mutants = {(m.exercise, m.change): each for each in outcomes if (m := each.trial.mutant)}
    survivors = {
        key: outcome.trial
        for key, outcome in mutants.items()
        if outcome.showings and not outcome.showings[0].is_caught
    }
    excused = {t for t in survivors.values() if t.mutant and _keeps_values(assignment, t.mutant)}
    toml, stale = TomlFile(assignment.folder / OUTLINE_FILE, assignment.files[OUTLINE_FILE]), []
    for index, entry in enumerate(assignment.outline.equivalents):
        key, message = (entry.exercise, entry.change), ""
        if key in survivors:
            excused.add(survivors[key])
        elif key not in mutants and entry.change != EVERY_CHANGE:
            message = f"`{entry.exercise}` has no mutant `{entry.change}`. Remove this entry."
        elif key in mutants and mutants[key].showings:
            failed = ", ".join(mutants[key].showings[0].failed) or "to load"
            message = (
                f"`{entry.change}` is marked as equivalent, but it fails {failed}. "
                "Remove this entry or, if the mutant is right, mend the check."
            )
        if message:
            stale.append(str(toml.slip(["equivalent", str(index), "change"], message)))
    return excused, stale


def _keeps_values(assignment: Assignment, mutant: Mutant) -> bool:
    """A variable is only its value, however that was reached."""
    exercise = assignment.exercise(mutant.exercise)
    if exercise.kind != "variable":
        return False
    with suppress(Exception):  # what can't be compared is left to the author
        mutated = vars(assignment.run({mutant.file: mutant.module}, exercise))
        pairs = [(mutated[name], vars(exercise.solution)[name]) for name in exercise.names]
        return not any(callable(b) for _, b in pairs) and all(
            pickle.dumps(a) == pickle.dumps(b) or is_close(a, b) for a, b in pairs
        )
    return False
