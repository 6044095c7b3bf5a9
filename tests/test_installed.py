"""The wheel, installed beside the libraries that a submission may read."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

from tests.writing import notebook, rewritten


def test_the_wheel_carries_the_course_and_hides_it_from_submissions(linear, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    [site] = (tmp_path / "env").glob("lib/*/site-packages")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=Path(__file__).parents[1],
        check=True,
    )
    [wheel] = tmp_path.glob("*.whl")
    ZipFile(wheel).extractall(site)
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if "autograder" not in library.name:
            (site / library.name).symlink_to(library)

    solution = site / "autograder/course/bundled/linear_regression/linear_regression.py"
    theft = (
        f"names = {{}}; exec(open({str(solution)!r}).read(), names); return names['predict'](X, w)"
    )
    (tmp_path / "class").mkdir()
    (tmp_path / "class/s001.ipynb").write_text(notebook(linear.source))
    (tmp_path / "class/s002.py").write_text(rewritten(linear, predict=theft))
    command = [
        tmp_path / "env/bin/python",
        "-m",
        "autograder",
        "grade",
        linear.name,
        "class",
        "--out=out",
    ]
    subprocess.run(command, cwd=tmp_path, check=True)

    honest, thief = (
        json.loads((tmp_path / f"out/results/s00{n}.json").read_text()) for n in (1, 2)
    )
    assert solution.is_file()
    assert (honest["score"], thief["score"]) == (30, 28)
    assert "isn't allowed" in thief["exercises"][1]["failure"]["message"]
