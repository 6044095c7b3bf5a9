"""The zip for otter and Gradescope: what otter's generator makes, around our own grader."""

import json
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from msgspec import msgpack
from otter import generate

from autograder.course.assignment import Assignment
from autograder.course.locations import assignments_in
from autograder.course.reader import read_assignment
from autograder.files import write_whole
from autograder.grading.cases import Cases
from autograder.publish.archive import Files, inside
from autograder.publish.environment import PYTHON, grader_requirements
from autograder.publish.wheel import own_wheel

CARGO = "ml_autograder_cargo"
"""The one folder in files/. Otter copies it beside the submission, so no student's may match it."""

_CASES = "cases.msgpack"
_SHIPPED = Path(__file__).parent / "shipped"
_CONFIG = {"plugins": ["autograder.publish.plugin.Plugin"]}


def package_files(assignment: Assignment, cases: Cases) -> Files:
    for_pip, for_conda = grader_requirements(assignment.outline.libraries)
    cargo = {
        **own_wheel(),
        **inside(assignment.name, assignment.files),
        _CASES: msgpack.encode(cases),
    }
    inputs = {
        **inside(CARGO, cargo),
        "tests/placeholder.py": (_SHIPPED / "otter_placeholder.py").read_bytes(),
        "otter_config.json": json.dumps(_CONFIG).encode(),
        "requirements.txt": "\n".join(for_pip).encode(),
        "environment.yml": json.dumps({"dependencies": for_conda}).encode(),
    }
    # Otter's own entry point refuses a broken notebook, or two of them, before it calls a plugin.
    return {**_generate(inputs), "run_otter.py": (_SHIPPED / "run_otter.py").read_bytes()}


def read_package(source: Path) -> tuple[Assignment, Cases]:
    """From the folder that the zip was unpacked in."""
    cargo = source / "files" / CARGO
    cases = msgpack.decode((cargo / _CASES).read_bytes(), type=dict[str, bytes])
    return read_assignment(assignments_in(cargo)[0]), cases


def _generate(inputs: Files) -> Files:
    """Otter's generator finds its inputs by their names, in the current directory."""
    with TemporaryDirectory() as folder, chdir(folder):
        for name, data in inputs.items():
            write_whole(Path(name), data)
        generate.main(
            files=[CARGO],
            overwrite_requirements=True,
            python_version=PYTHON,
        )
        with ZipFile("autograder.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}
