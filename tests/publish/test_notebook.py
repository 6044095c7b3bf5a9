import json
import sys
import threading
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient


@pytest.fixture
def run_notebook(hand_out, solved_notebook, student_environment):
    """Run the solved notebook from top to bottom. Returns it, and the zip that it exported."""

    def run_notebook(assignment):
        folder, notebook = hand_out(assignment), solved_notebook(assignment)
        path = folder / f"{assignment.name}.ipynb"
        nbformat.write(notebook, path)
        finished = threading.Event()

        def autosave():  # the export waits for the editor to save
            while not finished.wait(0.3):
                path.touch()

        threading.Thread(target=autosave).start()
        try:
            NotebookClient(notebook).execute(cwd=folder, env=student_environment)
        finally:
            finished.set()
        [exported] = folder.glob("*.zip")
        return notebook, exported

    return run_notebook


def printed(cell):
    return "".join(output.get("data", {}).get("text/plain", "") for output in cell.outputs)


def test_the_solved_notebook_runs_and_its_export_earns_full_marks(
    assignment, run_notebook, packages, run, tmp_path
):
    notebook, exported = run_notebook(assignment)
    checks = [cell for cell in notebook.cells if cell.source.startswith("grader.check")]
    passes = [printed(cell).count("All test cases passed!") for cell in checks]
    assert passes == [1] * len(assignment.names) + [len(assignment.names)]
    assert any("image/png" in json.dumps(cell.get("outputs")) for cell in notebook.cells)
    assert ".OTTER_LOG" in zipfile.ZipFile(exported).namelist()

    if sys.platform != "linux":
        pytest.skip("only Linux has the sandbox")
    done = run("otter", "run", "-a", packages(assignment), exported, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert json.loads((tmp_path / "results.json").read_bytes())["score"] == assignment.points
