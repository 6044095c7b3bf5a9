"""docs/authors.md keeps in step with its examples and with assignment.toml."""

import re
from pathlib import Path

from autograder.course import outline

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs" / "authors.md").read_text(encoding="utf-8")


def test_every_snippet_is_the_examples_own():
    files = [*ROOT.glob("examples/reference/*/*.*")]
    example = "".join(path.read_text(encoding="utf-8") for path in files if path.is_file())
    snippets = re.findall(r"```(?:python|toml|markdown)\n(.*?)```", GUIDE, re.DOTALL)
    assert snippets
    assert [snippet for snippet in snippets if snippet not in example] == []


def test_every_key_is_described():
    reference = GUIDE.partition("\n## assignment.toml")[2].partition("\n## ")[0]
    tables = (outline.Outline, outline.Task, outline.Question, outline.LatePolicy)
    keys = {key for table in tables for key in table.__struct_encode_fields__}
    assert keys <= set(re.findall(r"\w+", reference))
