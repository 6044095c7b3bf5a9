"""The students' reports, in a zip whose names tell the LMS whose each one is."""

from collections.abc import Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.gradebook import Gradebook
from autograder.gradebook.final_marks import FinalMark
from autograder.reports import student_page

TAKES_FEEDBACK = ("canvas", "moodle", "brightspace")

# Canvas shows a feedback file under the name of the file that the student handed in.
_CANVAS_HINT = "<!-- This is your feedback. Rename it to feedback.html and open that. -->\n"


def name_in_zip(mark: FinalMark, system: str) -> str | None:
    """None if the system has no place for it: the work came by another way, or without a file."""
    if system not in TAKES_FEEDBACK:
        return f"{mark.student}.html"
    label = mark.ids.get("label")
    return label and f"{label}feedback.html"


def pack_feedback(book: Gradebook, names: Mapping[str, str]) -> bytes:
    """`names` gives the name in the zip for each student."""
    about, packed = book.about, BytesIO()
    hint = _CANVAS_HINT if about.system == "canvas" else ""
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for standing in book.standings(list(names)):
            page = student_page(standing, about, book.submission(standing.student).files)
            archive.writestr(names[standing.student], hint + page)
    return packed.getvalue()
