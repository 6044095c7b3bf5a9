"""The public checks, and what runs them. Change nothing here."""

from importlib import import_module
from pathlib import Path

__path__.append(str(Path(__file__).with_name("engine.zip")))

assert_close = import_module(".values", __name__).assert_close
check = import_module(".boundary.checks", __name__).check
unsealed = import_module(".publish.shipped.seals", __name__).unsealed

BESIDE_THE_DATA = str(Path(__file__).resolve().parents[1] / "public_checks.py")
