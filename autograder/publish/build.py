"""Build what an assignment is handed out and graded with."""

from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.errors import Refusal
from autograder.files import write_whole
from autograder.grading.cases import Cases, record_cases
from autograder.intake.submission import Submission
from autograder.publish.archive import inside, zipped
from autograder.publish.generated import refresh
from autograder.publish.handout import handout_files
from autograder.publish.package import package_files
from autograder.runs.grader import Grader


def build_assignment(assignment: Assignment, out: Path) -> dict[Path, str]:
    """Returns what was written, and whom each is for. After a refusal, nothing has changed."""
    name, folder = assignment.name, handout_folder(assignment)
    if folder and out.resolve().is_relative_to(folder.parent):
        raise Refusal(f"{out} is for students, and one zip holds the solution. Give another --out.")
    handout, cases = handout_files(assignment), record_cases(assignment)
    _require_full_marks(assignment, cases)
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


def _require_full_marks(assignment: Assignment, cases: Cases) -> None:
    solution = Submission("solution", {f"{assignment.name}.py": assignment.source.encode()})
    with Grader(assignment, cases, isolated=False) as grader:
        result = grader.grade(solution)
    if result.score != assignment.points:
        reasons = [f"{e.name}: {e.failure.message}" for e in result.exercises if e.failure]
        raise Refusal(
            f"The solution of {assignment.name} fails its own checks, so nothing was built. "
            f"Mend it or the checks.\n" + "\n".join(reasons or [result.message])
        )
