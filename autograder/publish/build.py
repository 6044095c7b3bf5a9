"""Build what an assignment is handed out and graded with."""

from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.errors import Refusal
from autograder.files import write_whole
from autograder.publish.archive import inside, zipped
from autograder.publish.generated import refresh
from autograder.publish.handout import handout_files
from autograder.publish.package import package_files
from autograder.runs.pool import record_in_parallel, require_full_marks


def build_assignment(assignment: Assignment, out: Path) -> dict[Path, str]:
    """Returns what was written, and whom each is for. After a refusal, nothing has changed."""
    name, folder = assignment.name, handout_folder(assignment)
    if folder and out.resolve().is_relative_to(folder.parent):
        raise Refusal(f"{out} is for students, and one zip holds the solution. Give another --out.")
    handout, cases = handout_files(assignment), record_in_parallel(assignment)
    require_full_marks(assignment, cases, isolated=False)
    package = package_files(assignment, cases)
    handout_zip, package_zip = out / f"{name}-handout.zip", out / f"{name}-autograder.zip"
    if folder:
        refresh(folder, handout)
    write_whole(handout_zip, zipped(inside(name, handout)))
    write_whole(package_zip, zipped(package))
    students = {path: "for students" for path in (folder, handout_zip) if path}
    return students | {package_zip: "for otter and Gradescope; it holds the solution"}


def handout_folder(assignment: Assignment) -> Path | None:
    """An installed package's course has none, and neither has a folder outside any course."""
    course = assignment.folder.resolve().parent
    return course.parent / "assignments" / assignment.name if course.name == "reference" else None
