"""Turn a gradebook of format 1 into one run and its decisions, with the same final marks."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec import json
from msgspec.structs import replace

from autograder.gradebook import decisions
from autograder.gradebook.decisions import Change, GroupNote, Seen
from autograder.gradebook.records import About, Attempt, Delivery
from autograder.gradebook.storage import changes, files, results, runs
from autograder.gradebook.storage.database import Database, create_tables, fact, set_fact
from autograder.gradebook.storage.results import Failing
from autograder.intake.roster import Person
from autograder.intake.submission import NOTHING_HANDED_IN, Submission

Group = tuple[str, str]
"""An exercise and a way of failing it."""


def migrate(database: Database) -> None:
    """Call it in a transaction. Results and submissions' files stay where they are."""
    editions = database.execute("SELECT digest, files, cases FROM editions").fetchall()
    database.execute("DROP TABLE editions")
    create_tables(database)
    for edition, *bundles in editions:
        kept, cases = (files.work_files(database, bundle) for bundle in bundles)
        files.keep_edition(database, edition, kept, cases, recording="")
    spent = ((bundle,) for _, *bundles in editions for bundle in bundles)
    database.executemany("DELETE FROM bundles WHERE digest = ?", spent)
    for [number] in database.execute("SELECT id FROM results").fetchall():
        results.add_brief(database, number, results.result(database, number))
    if about := fact(database, "about", About):
        [made_at] = database.execute("SELECT max(graded_at) FROM results").fetchone()
        runs.add_run(database, _delivery(database, replace(about, counts_hours=True)), made_at)
        for change in _changes(database, about):
            changes.add_change(database, change)
        set_fact(database, "about", None)
    for old in ("TABLE students", "TABLE decisions", "INDEX results_of_work"):
        database.execute(f"DROP {old}")
    database.execute("DROP INDEX failures_of_group")


def _delivery(database: Database, about: About) -> Delivery:
    attempts, absent = [], []
    rows = database.execute("SELECT details, work FROM students ORDER BY student").fetchall()
    for stored, work in rows:
        details = json.decode(stored, type=Submission)
        if details.problem == NOTHING_HANDED_IN:
            absent.append(Person(details.student, details.name, details.ids))
            continue
        details = replace(details, submitted_at=_as_downloaded(details, about))
        counted = Attempt.of(replace(details, files=files.work_files(database, work)))
        attempts += [*_earlier(database, counted), replace(counted, work=work)]
    return Delivery("format 1", about, attempts=tuple(attempts), roster=tuple(absent))


def _as_downloaded(details: Submission, about: About) -> datetime | None:
    """These systems give no zone. Format 1 added one, which a corrected zone must now replace."""
    time = details.submitted_at
    if time and about.zone and details.ids.keys() & {"moodle", "brightspace", "username"}:
        clock = time.replace(tzinfo=None)
        return clock if clock.replace(tzinfo=about.zone).utcoffset() == time.utcoffset() else time
    return time


def _earlier(database: Database, counted: Attempt) -> Iterator[Attempt]:
    """Their files were kept, though not their times."""
    student = counted.details.student
    query = "SELECT work FROM results WHERE student = ? GROUP BY work ORDER BY min(id)"
    for [work] in database.execute(query, (student,)).fetchall():
        attempt = Attempt.of(Submission(student, files.work_files(database, work)))
        if attempt.work == work and attempt.content != counted.content:
            yield attempt


def _changes(database: Database, about: About) -> Iterator[Change]:
    query = "SELECT id, decision, withdrawn, author, made_at, work FROM decisions ORDER BY id"
    log = [
        Change(
            *(number, json.decode(decision, type=decisions.Decision), bool(withdrawn), author),
            *(datetime.fromisoformat(made_at), Seen(1, work)),
        )
        for number, decision, withdrawn, author, made_at, work in database.execute(query)
    ]
    members = _members(database, about)
    reach = _reach(database, about, log)
    groups = {(student, group[0]): group for group in members for student in members[group]}
    holding = decisions.in_force(each for each in log if not isinstance(each.decision, GroupNote))
    until = {
        c.student: c.decision.until for c in holding if isinstance(c.decision, decisions.Extension)
    }

    def ways(chosen: list[Group]) -> frozenset[str]:
        return frozenset(" ".join(Failing(about.edition, *group)) for group in chosen)

    for change in log:
        decision, seen = change.decision, change.seen
        if isinstance(decision, GroupNote):
            reached = reach[decision.exercise, decision.group]
            works = {student: work for g in reached for student, work in members[g].items()}
            decision = replace(decision, students=tuple(sorted(works)))
            seen = Seen(1, "", None, frozenset(works.values()), ways(reached), ways(reached))
        elif isinstance(decision, decisions.GroupException):
            own = groups.get((decision.student, decision.exercise))
            seen = replace(seen, groups=ways([own] if own else []))
        elif isinstance(decision, decisions.DaysLate) and (due := about.outline.deadline):
            deadline = max(due, until.get(decision.student, due)).astimezone(about.zone)
            seen = replace(seen, deadline=deadline.replace(tzinfo=None))
        yield replace(change, decision=decision, seen=seen)
    yield from _without_lost_items(holding, about)


def _members(database: Database, about: About) -> dict[Group, dict[str, str]]:
    """Each member's work."""
    query = """
        SELECT exercise, grouping, student, work FROM students
        CROSS JOIN results USING (student, work) CROSS JOIN failures ON failures.result = id
        WHERE edition = ?"""
    members: dict[Group, dict[str, str]] = defaultdict(dict)
    for exercise, group, student, work in database.execute(query, (about.edition,)):
        members[exercise, group][student] = work
    return members


def _reach(database: Database, about: About, log: list[Change]) -> dict[Group, list[Group]]:
    """The present groups that each note reached: its own, and all that its members had moved to.
    Where two reached the same one, the later counted."""
    query = """
        SELECT DISTINCT now.grouping FROM failures AS before
        CROSS JOIN results AS old ON old.id = before.result
        CROSS JOIN results AS new
            ON (new.student, new.work, new.edition) = (old.student, old.work, ?)
        CROSS JOIN failures AS now ON (now.result, now.exercise) = (new.id, before.exercise)
        WHERE (before.exercise, before.grouping) = (?, ?) AND old.edition != new.edition"""
    notes = {(d.exercise, d.group): c for c in log if isinstance(d := c.decision, GroupNote)}
    owners: dict[Group, Group] = {}
    for note in sorted(notes, key=lambda note: (not notes[note].withdrawn, notes[note].id)):
        heirs = [(note[0], heir) for [heir] in database.execute(query, (about.edition, *note))]
        owners |= dict.fromkeys([note, *heirs], note)
    reach = defaultdict(list)
    for group, note in owners.items():
        reach[note].append(group)
    return reach


def _without_lost_items(holding: list[Change], about: About) -> Iterator[Change]:
    """Format 1 passed over ticks whose rubric item was gone, where format 2 would wait."""
    known = {(q.name, item.name) for q in about.outline.questions for item in q.rubric}
    added = (each.decision for each in holding)
    known |= {(d.question, d.item) for d in added if isinstance(d, decisions.RubricChange)}
    for change in holding:
        if isinstance(mark := change.decision, decisions.WrittenMark):
            items = tuple(item for item in mark.items if (mark.question, item) in known)
            if items != mark.items:
                kept = replace(mark, items=items)
                yield Change(0, kept, False, "the upgrade", datetime.now(UTC), change.seen)
