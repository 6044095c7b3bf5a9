"""Grades the submission, on Gradescope and under `otter grade`.

The grader is unpacked from its wheel here, since `otter grade` runs setup.sh without files/.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

if __name__ == "__main__":
    source = Path(__file__).resolve().parent
    with TemporaryDirectory() as unpacked:
        with ZipFile(next(source.glob("files/*/*.whl"))) as wheel:
            wheel.extractall(unpacked)
        sys.path.insert(0, unpacked)
        from autograder.publish.gradescope import run_autograder

        run_autograder(source.parent)
