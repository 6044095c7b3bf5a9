"""Generated downloads, laid out as each system does it. Students are numbered from 1."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.intake import open_download

MODULE = "linear_regression.py"
WORK = "def predict(X, w):\n    return X @ w\n"


def zipped(files, compression=ZIP_DEFLATED):
    """`files` maps a name or a `ZipInfo` to text or bytes."""
    packed = BytesIO()
    with ZipFile(packed, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def save(path, files):
    """As a zip or as a folder, by the path's suffix."""
    if path.suffix == ".zip":
        path.write_bytes(zipped(files))
        return path
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(path):
    """The download, and its submissions by student."""
    with open_download(path, assignment="linear_regression") as download:
        submissions = {each.student: each for each in download}
        assert len(submissions) == len(download)
        return download, submissions


def canvas(works):
    return {f"s{n:03}student_{4000 + n}_{9000 + n}_{MODULE}": work for n, work in works.items()}


def moodle(works):
    return {
        f"Student s{n:03}_{500 + n}_assignsubmission_file/{MODULE}": work
        for n, work in works.items()
    }


def brightspace(works):
    return {"index.html": "<html>"} | {
        f"{7000 + n}-88 - Student s{n:03} - Mar 1, 2027 905 PM - {MODULE}": work
        for n, work in works.items()
    }


def blackboard(works):
    files = {}
    for n, work in works.items():
        attempt = f"Linear regression_s{n:03}_attempt_2027-03-01-21-05-00"
        files[f"{attempt}.txt"] = f"Name: Student s{n:03} (s{n:03})\nAssignment: Linear regression"
        files[f"{attempt}_{MODULE}"] = work
    return files


def gradescope(works):
    metadata = "---\n" + "".join(
        f"submission_{n}:\n  :submitters:\n  - :name: Student s{n:03}\n    :sid: '0{100 + n}'\n"
        f"    :email: s{n:03}@example.edu\n  :created_at: 2027-03-01 20:05:00.000000000 Z\n"
        "  :score: 0.0\n  :results:\n    tests:\n    - name: predict\n  :history: []\n"
        for n in works
    )
    files = {f"submission_{n}/{MODULE}": work for n, work in works.items()}
    files["submission_metadata.yml"] = metadata
    return {f"assignment_1_export/{name}": content for name, content in files.items()}


def folder(works):
    return {f"s{n:03}.py": work for n, work in works.items()}


SYSTEMS = (canvas, moodle, brightspace, blackboard, gradescope, folder)
