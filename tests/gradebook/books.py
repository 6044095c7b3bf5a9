"""Put a class into a gradebook, without a download."""

from dataclasses import replace

from msgspec import structs

from autograder.gradebook import Gradebook, updates
from autograder.gradebook.records import About, Delivery
from autograder.runs.pipeline import grade_pending


def fill(folder, assignment, submissions, grade, *, roster=(), **outline):
    """One more run. `grade` turns a submission into a result. Changes to the outline last."""
    with Gradebook(folder, create=True) as book:
        edition = updates.Edition(assignment, "test")
        is_new = book.is_empty
        edition.store(book, {})
        digest = edition.digest if is_new else book.about.edition
        changed = structs.replace(assignment.outline if is_new else book.about.outline, **outline)
        about = About(assignment.name, changed, digest, "folder")
        attempts = updates.store_files(book, submissions)
        updates.store_run(book, Delivery("test", about, "", attempts, roster=tuple(roster)))
        grade_pending(
            book, replace(assignment, outline=changed), {}, lambda _, __, s: map(grade, s)
        )
