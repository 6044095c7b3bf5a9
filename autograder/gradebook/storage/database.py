"""Open the file, and keep small facts in it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from msgspec import json

from autograder.errors import Refusal

T = TypeVar("T")
Database = sqlite3.Connection

FILE_NAME = "gradebook.sqlite"
FORMAT_VERSION = 2

_SCHEMA = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE bundles (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE blobs (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE editions (
    digest TEXT PRIMARY KEY, files BLOB NOT NULL, cases BLOB NOT NULL, recording TEXT NOT NULL
);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, made_at TEXT NOT NULL, about BLOB NOT NULL, delivery BLOB NOT NULL
);
CREATE TABLE results (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL, work TEXT NOT NULL, edition TEXT NOT NULL,
    status TEXT NOT NULL, score REAL, graded_at TEXT NOT NULL, result BLOB NOT NULL
);
CREATE INDEX results_by_work ON results (work, edition, status, student);
CREATE TABLE failures (
    result INTEGER NOT NULL, exercise TEXT NOT NULL, grouping TEXT NOT NULL,
    PRIMARY KEY (result, exercise)
);
CREATE TABLE briefs (result INTEGER PRIMARY KEY, brief BLOB NOT NULL);
CREATE TABLE unrepaired (result INTEGER PRIMARY KEY);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL, decision BLOB NOT NULL,
    withdrawn INTEGER NOT NULL, author TEXT NOT NULL, made_at TEXT NOT NULL, seen BLOB NOT NULL,
    undoes INTEGER NOT NULL
);
CREATE INDEX changes_by_student ON changes (student);
CREATE INDEX undos ON changes (id, undoes) WHERE undoes > 0;
CREATE TABLE enrolments (student TEXT PRIMARY KEY, work TEXT NOT NULL, enrolment BLOB NOT NULL);
CREATE TABLE aliases (alias TEXT PRIMARY KEY, student TEXT NOT NULL)
"""


def connect(folder: Path, *, create: bool) -> Database:
    path = folder / FILE_NAME
    if not (create or path.is_file()):
        raise Refusal(f"{folder} holds no gradebook. Give the --out folder of `autograder grade`.")
    return sqlite3.connect(path, timeout=30, isolation_level=None)


def copy_in_memory(database: Database) -> Database:
    copy = sqlite3.connect(":memory:", isolation_level=None)
    database.backup(copy)
    database.close()
    return copy


def forbid_writing(database: Database) -> None:
    database.execute("PRAGMA query_only = ON")


def format_of(database: Database) -> int:
    """0 for an empty file."""
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def version_of(database: Database) -> int:
    """It changes whenever another connection writes."""
    return int(database.execute("PRAGMA data_version").fetchone()[0])


def create_tables(database: Database) -> None:
    """Those that it lacks. `executescript` would end the transaction."""
    for statement in _SCHEMA.split(";"):
        kind, rest = statement.split(maxsplit=2)[1:]
        database.execute(f"CREATE {kind} IF NOT EXISTS {rest}")
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


@contextmanager
def transaction(database: Database, *, writes: bool = True) -> Iterator[None]:
    """All or nothing, with no other writer in between. An inner one joins the outer one."""
    if database.in_transaction:
        yield
        return
    database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
    with database:
        yield


def fact(database: Database, name: str, kind: type[T]) -> T | None:
    row = database.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return json.decode(row[0], type=kind) if row else None


def set_fact(database: Database, name: str, value: object) -> None:
    """None removes it."""
    if value is None:
        database.execute("DELETE FROM facts WHERE name = ?", (name,))
    else:
        database.execute("INSERT OR REPLACE INTO facts VALUES (?,?)", (name, json.encode(value)))


def listed(values: object) -> str:
    """A parameter for `IN (SELECT value FROM json_each(?))`, which takes any number of values."""
    return json.encode(values).decode()
