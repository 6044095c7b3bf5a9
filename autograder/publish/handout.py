"""Everything that a student gets, as files."""

import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from autograder.course.assignment import Assignment, Exercise
from autograder.course.definitions import imported_modules
from autograder.course.locations import DATA, PROVIDED, PUBLIC_CHECKS
from autograder.course.outline import Question
from autograder.loading.answers import (
    CODE_PLACEHOLDER,
    END_MARK,
    PLACEHOLDER,
    answer_variable,
    question_mark,
)
from autograder.publish.archive import Files, inside
from autograder.publish.checks_folder import (
    checks_folder,
    otter_tests,
    public_checks_copy,
    rehearse_in_public,
)
from autograder.publish.environment import (
    grader_versions,
    importable,
    student_packages,
    student_requirements,
)
from autograder.publish.hints import hints_for
from autograder.publish.lesson import parse_cell, read_lesson
from autograder.publish.notebook import write_notebook
from autograder.publish.set_up_cell import portable, set_up_cell
from autograder.publish.sheet import task_sheet
from autograder.publish.shipped.handout import Facts, Handout
from autograder.publish.spelling import in_ascii
from autograder.publish.wording import rules_of, worth
from autograder.sandbox.placeholders import DISPLAY_LIBRARIES

_PYTEST_INI = f"""\
[pytest]
testpaths = checks
python_files = {PUBLIC_CHECKS}
addopts = -q -rN --assert=plain
"""


def handout_files(assignment: Assignment) -> Files:
    lesson, handout = read_lesson(assignment), handout_in_memory(assignment)
    facts, rehearsed = handout.facts, handout.rehearsed
    modules = {file: _module(assignment, file).encode() for file in assignment.stubs}
    main = {assignment.main_file: modules.pop(assignment.main_file)}
    needed = modules | inside("checks", checks_folder(assignment, facts, rehearsed))
    for file, text in assignment.files.items():
        if file.startswith(f"{PROVIDED}/"):
            needed[PurePosixPath(file).relative_to(PROVIDED).as_posix()] = text
    data = {file: assignment.files[file] for file in facts.data}
    set_up = set_up_cell({**needed, **portable(data)})
    texts = {
        "README.md": task_sheet(assignment, lesson, facts),
        f"{assignment.name}.ipynb": write_notebook(assignment, lesson, set_up),
        "requirements.txt": student_requirements(facts.packages),
        "pytest.ini": _PYTEST_INI,
        **otter_tests(assignment),
    }
    files = needed | data | {file: text.encode() for file, text in texts.items()}
    return files if lesson.is_whole else files | main


def require_fit_to_hand_out(assignment: Assignment) -> None:
    """Refuse what `handout_files` would, without the work of making them."""
    read_lesson(assignment)
    public_checks_copy(assignment)


def handout_in_memory(assignment: Assignment) -> Handout:
    """What its checks load from their folder."""
    libraries, rehearsed = assignment.outline.libraries, rehearse_in_public(assignment)
    facts = Facts(
        name=assignment.name,
        exercises={
            each.name: {"kind": each.kind, "names": each.names, "forbids": each.task.forbid}
            for each in assignment.exercises
        },
        libraries=sorted(importable(libraries) | DISPLAY_LIBRARIES | {"pylab"}),
        provided=list(assignment.provided),
        packages=student_packages(libraries, _imports(assignment)),
        data=[file for file in assignment.files if file.startswith(f"{DATA}/")],
        hints=hints_for(assignment, rehearsed) if assignment.outline.hints else None,
        versions=grader_versions(libraries),
    )
    checks = [check.test for check in assignment.checks if check.public]
    return Handout(assignment.workspace.home, facts, rehearsed, checks)


def _imports(assignment: Assignment) -> Iterator[str]:
    """Of all the code that a notebook runs, but for the assignment's own modules."""
    codes = [part.content for part in read_lesson(assignment).parts if part.kind == "code"]
    codes += [stub.text for stub in assignment.stubs.values()]
    codes += [question.starter for question in assignment.outline.questions]
    for code in [*codes, *assignment.provided.values(), assignment.workspace.texts[PUBLIC_CHECKS]]:
        with suppress(SyntaxError):  # a starter cell may have gaps
            for _, module in imported_modules(parse_cell(code)):
                if module not in ("autograder", *assignment.provided):
                    yield module


def _module(assignment: Assignment, file: str) -> str:
    """The stub, with each exercise's own rules above it. The main one ends with the questions."""
    stub, parts = assignment.stubs[file], []
    for piece in stub.pieces:
        exercises = map(assignment.exercise, piece.exercises)
        parts.append("".join(map(_remark, exercises)) + piece.text)
    if file == assignment.main_file:
        parts += map(_question_in_code, assignment.outline.questions)
    return in_ascii("\n\n\n".join(filter(None, [stub.header, *parts])) + "\n")


def _remark(exercise: Exercise) -> str:
    """A variable has no docstring to say what it is."""
    task = exercise.task
    words = rules_of(task)
    if exercise.kind == "variable" or not task.points:
        words = f"{task.title} ({worth(task.points)}). {words}"
    return _comment(f"{exercise.name}: {words}") if words else ""


def _question_in_code(question: Question) -> str:
    """A written answer is a raw string, so that LaTeX in it is no syntax error."""
    if question.kind == "code":
        comment = _comment(f"Question ({worth(question.points)}): {question.text.strip()}")
        starter = textwrap.indent(question.starter.strip(), "# ") or CODE_PLACEHOLDER
        return f"# {question_mark(question)}\n{comment}{starter}\n# {END_MARK}"
    comment = _comment(f"Written question ({worth(question.points)}): {question.text.strip()}")
    return f'{comment}{answer_variable(question)} = r"""\n{PLACEHOLDER}\n"""'


def _comment(text: str) -> str:
    return textwrap.fill(text, 96, initial_indent="# ", subsequent_indent="# ") + "\n"
