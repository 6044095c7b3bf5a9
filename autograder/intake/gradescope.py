"""Gradescope's export: numbered folders, and a file that says whose each one is."""

import re
from base64 import b64decode
from contextlib import suppress
from datetime import datetime
from itertools import accumulate
from typing import Any

from autograder.errors import Refusal
from autograder.files import decode
from autograder.intake.entries import Entry, Unusable
from autograder.intake.layouts import Claim

METADATA = "submission_metadata.yml"
MOST_BYTES = 1_000_000_000
_MOST_DEPTH = 20
# Nearly all of the file is the output of earlier autograder runs, and YAML is slow to parse.
_RUNS = re.compile(r"^  :(?:results|history):.*\n(?:(?:   .*|  -.*|)\n)*+", re.MULTILINE)


def read_claims(metadata: Entry) -> dict[str, list[Claim]]:
    """For each folder, a claim for every member of the group that handed it in."""
    import yaml

    loader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    steps: dict[type, int] = {yaml.MappingStartEvent: 1, yaml.SequenceStartEvent: 1}
    steps |= {yaml.MappingEndEvent: -1, yaml.SequenceEndEvent: -1}
    try:
        if metadata.size > MOST_BYTES:
            raise Unusable("is larger than 1 GB")
        text = _RUNS.sub("", decode(metadata.read()))
        depths = accumulate(steps.get(type(event), 0) for event in yaml.parse(text, loader))
        if any(depth > _MOST_DEPTH for depth in depths):
            raise Unusable("is nested too deeply")
        folders = _fields(yaml.compose(text, loader))
        return {folder: _claims(folder, _fields(node)) for folder, node in folders.items()}
    except (Unusable, yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        cause = error if isinstance(error, Unusable) else "is damaged"
        raise Refusal(
            f"{METADATA} {cause}. Export the submissions from Gradescope again."
        ) from None


def _fields(node: Any) -> dict[str, Any]:
    return {key.value.lstrip(":"): value for key, value in node.value}


def _text(node: Any) -> str:
    """As it was written: a student number keeps its zeros."""
    if node is None or node.tag.endswith(":null"):
        return ""
    text = decode(b64decode(node.value)) if node.tag.endswith("binary") else node.value
    return text.strip() if isinstance(text, str) else ""


def _claims(folder: str, fields: dict[str, Any]) -> list[Claim]:
    time = None
    with suppress(ValueError):
        written = _text(fields.get("created_at"))
        time = datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", written))
    claims = []
    for submitter in fields["submitters"].value if "submitters" in fields else ():
        person = {key: _text(node) for key, node in _fields(submitter).items()}
        ids = {kind: person[kind] for kind in ("email", "sid") if person.get(kind)}
        key = ids.get("email", "").lower() or ids.get("sid") or person.get("name") or folder
        claims.append(Claim(key, person.get("name", ""), ids, attempt=folder, time=time))
    return claims or [Claim(folder, time=time)]
