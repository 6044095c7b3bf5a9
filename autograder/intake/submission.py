"""What one student handed in."""

from datetime import datetime

from msgspec import Struct

NOTHING_HANDED_IN = "Nothing was handed in."
"""The problem of a student who is only on the roster."""


class Submission(Struct, frozen=True):
    student: str
    """Unique in the class, the same in every download, and safe as a file name."""
    files: dict[str, bytes]
    """The modules and notebooks, by relative path with forward slashes."""
    name: str = ""
    submitted_at: datetime | None = None
    """Only where the download states it. Without a zone, it is on the assignment's clock."""
    problem: str = ""
    """Why there is nothing to grade, in words for the student and the staff."""
    ids: dict[str, str] = {}
    """What the download knows the student by: `canvas`, `moodle` or `brightspace` (that system's
    own number), `sid`, `username`, `email`, and the `label` that feedback has to be named after."""
    late: bool | None = None
    """Canvas gives no time, but says whether it was late."""
    doubts: tuple[str, ...] = ()
    """Reasons for a person to look, such as an archive beside the files that couldn't be read."""
