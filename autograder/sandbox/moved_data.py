"""In the sandbox: find a file of data/ under the path that it had on the student's machine."""

import builtins
import io
import os
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np


def follow_moved_data() -> None:
    if Path("data").is_dir():
        data = Path("data").absolute()
        for module in (builtins, io, vars(np.lib)["_datasource"]):
            vars(module)["open"] = _following(module.open, data)


def _following(opener: Callable[..., Any], data: Path) -> Callable[..., Any]:
    def open(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        try:
            return opener(file, mode, *args, **kwargs)
        except FileNotFoundError:
            name = PureWindowsPath(os.fsdecode(file)).name  # which takes both kinds of slash
            namesakes = [path for path in data.rglob("*") if path.name == name]
            if "r" not in mode or len(namesakes) != 1:
                raise
        return opener(str(namesakes[0]), mode, *args, **kwargs)

    return open
