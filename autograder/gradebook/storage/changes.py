"""The rows of the log of decisions."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from msgspec import json

from autograder.gradebook.decisions import Change, Decision, Seen
from autograder.gradebook.storage.database import Database, listed

_decision, _seen = json.Decoder(Decision).decode, json.Decoder(Seen).decode


def add_change(database: Database, change: Change) -> int:
    """Returns its id, which is the next one unless the change has one."""
    row = (
        *(change.id or None, change.student, json.encode(change.decision), change.withdrawn),
        change.author,
        change.made_at.astimezone(UTC).isoformat(timespec="seconds"),
        *(json.encode(change.seen, order="deterministic"), change.undoes),
    )
    return database.execute("INSERT INTO changes VALUES (?,?,?,?,?,?,?,?)", row).lastrowid or 0


def everything(database: Database) -> list[Change]:
    return _select(database, "ORDER BY id")


def of_students(database: Database, students: Collection[str]) -> list[Change]:
    condition = "WHERE student IN (SELECT value FROM json_each(?)) ORDER BY id"
    return _select(database, condition, listed(students))


def numbered(database: Database, number: int) -> list[Change]:
    return _select(database, "WHERE id = ?", number)


def undos_of(database: Database, number: int) -> list[Change]:
    return _select(database, "WHERE undoes > 0 AND undoes = ? ORDER BY id", number)


def recent(database: Database, count: int, skip: int) -> list[Change]:
    return _select(database, "ORDER BY id DESC LIMIT ? OFFSET ?", count, skip)


def count(database: Database) -> int:
    return int(database.execute("SELECT count(*) FROM changes").fetchone()[0])


def latest(database: Database) -> dict[str, int]:
    """The last id for each student."""
    return dict(database.execute("SELECT student, max(id) FROM changes GROUP BY student"))


def _select(database: Database, condition: str, *parameters: Any) -> list[Change]:
    rows = database.execute(f"SELECT * FROM changes {condition}", parameters).fetchall()
    undone = _undone(database) if rows else set()
    return [
        Change(
            *(number, _decision(decision), bool(withdrawn), author),
            *(datetime.fromisoformat(made_at), _seen(seen), undoes, number in undone),
        )
        for number, _, decision, withdrawn, author, made_at, seen, undoes in rows
    ]


def _undone(database: Database) -> set[int]:
    """An undo counts unless it has been undone itself."""
    undone: set[int] = set()
    query = "SELECT id, undoes FROM changes WHERE undoes > 0 ORDER BY id DESC"
    for number, undoes in database.execute(query):
        if number not in undone:
            undone.add(undoes)
    return undone
