"""What a notebook's first cell runs: it puts in place whatever the notebook needs and lacks.

It runs straight from the packed handout, so it imports only the standard library.
"""

import json
import subprocess
import sys
from importlib import import_module, invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from zipfile import ZipFile

FACTS = "checks/assignment.json"


def set_up(packed: ZipFile, namespace: dict[str, Any]) -> Any:
    """Returns the notebook's `grader`."""
    names = (name for name in packed.namelist() if name.startswith("handout/"))
    files = {name.removeprefix("handout/"): packed.read(name) for name in names}
    facts = json.loads(files[FACTS])
    # In a handout's folder its checks count, since the staff may have mended them since.
    checks = "checks" if _is_handout_of(facts["name"]) else f"checks_{facts['name']}"
    for name, data in files.items():
        if not name.startswith("checks/"):
            _add(Path(name), data)
        elif checks != "checks":
            _write(Path(checks, name.removeprefix("checks/")), data)
    if missing := [name for name in facts["data"] if not Path(name).exists()]:
        print(
            f"Too large for a notebook to carry: {', '.join(missing[:5])}{' …' * bool(missing[5:])}"
        )
        print(f"Copy the handout's data/ folder into {Path.cwd()}, and run this cell again.")
    _install([wanted for module, wanted in facts["packages"].items() if not find_spec(module)])
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    for name in [name for name in sys.modules if name.partition(".")[0] == checks]:
        del sys.modules[name]  # of an earlier run, maybe in another folder
    invalidate_caches()
    return import_module(f"{checks}.publish.shipped.notebook").Grader(namespace)


def _is_handout_of(assignment: str) -> bool:
    return Path(FACTS).is_file() and json.loads(Path(FACTS).read_bytes())["name"] == assignment


def _add(path: Path, data: bytes) -> None:
    """A file that is there already may be the student's work."""
    if not path.exists():
        _write(path, data)
    elif path.parts[0] == "data" and path.read_bytes().splitlines() != data.splitlines():
        print(
            f"{path} isn't this assignment's copy. To get that, move yours away and run this again."
        )


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _install(requirements: list[str]) -> None:
    if not requirements:
        return
    print(f"Installing {', '.join(requirements)} …")
    command = [sys.executable, "-m", "pip", "install", "--quiet", *requirements]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ImportError(
            f"This notebook needs {', '.join(requirements)}, which pip couldn't install. "
            f"Install that yourself, and run this cell again.\n{done.stderr[-1000:]}"
        )
