"""The gradebook's file and its format."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.errors import Refusal

FILE_NAME = "gradebook.sqlite"
FORMAT_VERSION = 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value BLOB NOT NULL);
-- Files of submissions, files of assignments and recorded cases, each kept once.
CREATE TABLE IF NOT EXISTS bundles (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
-- One state of everything that automatic marks depend on.
CREATE TABLE IF NOT EXISTS editions (
    digest TEXT PRIMARY KEY, files TEXT NOT NULL, cases TEXT NOT NULL, version TEXT NOT NULL
);
-- `details` is a Submission without its files. `written` is the result that results/ holds.
CREATE TABLE IF NOT EXISTS students (
    student TEXT PRIMARY KEY, details BLOB NOT NULL, work TEXT NOT NULL, written INTEGER
);
CREATE TABLE IF NOT EXISTS results (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL, work TEXT NOT NULL, edition TEXT NOT NULL,
    status TEXT NOT NULL, score REAL, graded_at TEXT NOT NULL, result BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS results_of_work ON results (student, work, edition);
CREATE TABLE IF NOT EXISTS failures (
    result INTEGER NOT NULL, exercise TEXT NOT NULL, grouping TEXT NOT NULL,
    PRIMARY KEY (result, exercise)
);
CREATE INDEX IF NOT EXISTS failures_of_group ON failures (exercise, grouping);
CREATE TABLE IF NOT EXISTS decisions (
    id INTEGER PRIMARY KEY, subject TEXT NOT NULL, student TEXT NOT NULL, decision BLOB NOT NULL,
    withdrawn INTEGER NOT NULL, author TEXT NOT NULL, made_at TEXT NOT NULL, work TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS decisions_of_subject ON decisions (subject);
CREATE INDEX IF NOT EXISTS decisions_of_student ON decisions (student);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def connect(folder: Path, *, create: bool) -> sqlite3.Connection:
    path = folder / FILE_NAME
    if not (create or path.is_file()):
        raise Refusal(f"{folder} holds no gradebook. Give the --out folder of `autograder grade`.")
    database = sqlite3.connect(path, timeout=30, isolation_level=None)
    try:
        [version] = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise Refusal(f"{path} was written by a newer autograder. Upgrade to open it.")
        if version == 0:
            database.executescript(_SCHEMA)
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """All or nothing, with no other writer in between. An inner one joins the outer one."""
    if database.in_transaction:
        yield
        return
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield
