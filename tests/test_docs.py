"""The manual's commands run, its examples are right and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

from autograder.cli import COMMANDS, app
from autograder.course.outline import read_outline
from autograder.course.scaffold import start_assignment
from autograder.course.settings import Settings, read_settings
from autograder.gradebook import Gradebook
from autograder.gradebook.storage.database import FORMAT_VERSION
from autograder.grading.result import ExerciseResult, Result
from tests.course.importers import sources
from tests.exports.lms_sheets import CANVAS
from tests.intake.downloads import canvas, save

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
INSTRUCTORS, REFERENCE = ROOT / "docs/instructors.md", ROOT / "docs/command-line.md"
TERM = ROOT / "docs/term.md"
NAME = "linear_regression"
SQUARE = "def square(x):\n    ### BEGIN SOLUTION\n    return x * x\n    ### END SOLUTION"
SQUARES = [
    sources.role(sources.code(SQUARE), "square", solution=True),
    sources.role(sources.code("assert square(-3) == 9"), "nine", grade=True, points=1),
]


def read(page):
    return page.read_text(encoding="utf-8")


def tokens(page):
    return MarkdownIt().enable("table").parse(read(page))


def blocks(page, language):
    return [each.content for each in tokens(page) if each.type == "fence" and each.info == language]


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def autograder(*arguments):
    command, bound, _ = app.parse_args(arguments)
    command(*bound.args, **bound.kwargs)


@pytest.fixture(scope="module")
def small_course(tmp_path_factory):
    """A tiny assignment under the name that the manual uses, with a class that has been graded."""
    root = tmp_path_factory.mktemp("manual")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        patch.setattr("secrets.randbits", lambda bits: 1)
        folder = start_assignment(NAME)
        solution, outline = read(folder / f"{NAME}.py"), read(folder / "assignment.toml")
        save(folder, {"assignment.toml": f"due = 2027-03-01T23:59:00Z\n{outline}"})
        patch.chdir(save(root / "inputs", {"roster.csv": CANVAS, "gradebook.csv": CANVAS}))
        works = {1: solution, 2: solution.replace("return ", "return 1 + ")}
        save(Path("submissions.zip"), canvas(works))
        save(Path("submissions"), canvas(works))
        for place in ("source", "submitted/s001"):
            sources.save(Path(place, "ps1/problem1.ipynb"), *SQUARES)
        autograder("grade", NAME, "submissions.zip", "--out", "grades")
    return root


@pytest.fixture
def shell(small_course, tmp_path, monkeypatch):
    """Runs a line, unless it needs another machine, an installer, or is tested with the handout."""
    for module in ("locations", "scaffold"):
        bundled = f"autograder.course.{module}.bundled_course"
        monkeypatch.setattr(bundled, lambda: small_course / "reference")
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)
    monkeypatch.setattr("waitress.server.BaseWSGIServer.run", lambda server: server.close())

    def enter(folder):
        monkeypatch.chdir(shutil.copytree(small_course / "inputs", folder, dirs_exist_ok=True))

    def run(program, *arguments):
        if program == "cd":
            enter(*arguments)
        elif program == "make":
            assert f"\n{arguments[0]}:" in read(ROOT / "Makefile")
        elif program == "pytest":
            subprocess.run([sys.executable, "-m", "pytest", *arguments], check=True)
        elif Path(program).name == "autograder" and "--cluster" in arguments:
            app.parse_args(arguments)
        elif Path(program).name == "autograder":
            autograder(*arguments)

    enter(tmp_path)
    return run


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
def test_the_commands_run(page, shell):
    for words in commands(page):
        shell(*words)


def anchors(page):
    listed = tokens(page)
    headings = (listed[n + 1].content for n, t in enumerate(listed) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    inline = (child for token in tokens(page) for child in token.children or [])
    for link in filter(None, (each.attrGet("href") or each.attrGet("src") for each in inline)):
        if "://" not in link:
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_every_command_and_option_is_described():
    for name in COMMANDS:
        rows = re.search(rf"^\| `{name}\b.*\n(\| \|.*\n)*", read(REFERENCE), re.MULTILINE)[0]
        arguments = app[name].assemble_argument_collection()
        options = {
            each for a in arguments for each in a.names if a.field_info.kind.name == "KEYWORD_ONLY"
        }
        assert set(re.findall(r"`(--[\w-]+)", rows)) == options


def test_the_formats_are_described(small_course):
    with Gradebook(small_course / "inputs/grades") as book:
        query = "SELECT name FROM sqlite_master WHERE type='table'"
        tables = [name for [name] in book.database.execute(query)]
    described = set(re.findall(r"`(\w+)`", read(REFERENCE)))
    assert {*tables, *Result.__struct_fields__, *ExerciseResult.__struct_fields__} <= described
    assert f"format version is {FORMAT_VERSION}," in read(REFERENCE)
    written, shown = read(book.folder / "grades.csv"), blocks(REFERENCE, "csv")[0]
    [written, shown] = (text.split()[0].split(",") for text in (written, shown))
    assert (written[0], written[-3:]) == (shown[0], shown[-3:])


def test_the_late_policy_can_be_pasted(draft):
    [policy] = blocks(INSTRUCTORS, "toml")
    outline = read_outline(draft.edit("assignment.toml", "seed =", f"{policy}seed ="))
    assert outline.deadline.isoformat() == "2027-03-01T23:59:00+01:00"
    assert outline.late.percent_per_day == 10


def test_the_courses_settings_can_be_pasted(tmp_path):
    [text] = blocks(TERM, "toml")
    settings = read_settings(save(tmp_path, {"course.toml": text}) / "course.toml")
    assert (settings.slip_days, sum(settings.weights.values())) == (2, 100)
    assert {*Settings.__struct_fields__} <= {*re.findall(r"`\[?(\w+)\]?`", read(TERM))}


@pytest.mark.skipif(not shutil.which("openssl"), reason="There is no openssl to make a key with.")
def test_the_clusters_configuration_secures_it(tmp_path):
    import dask
    from distributed import Client, LocalCluster, Security

    [make_key] = (words for words in commands(INSTRUCTORS) if words[0] == "openssl")
    subprocess.run(make_key, cwd=tmp_path, check=True, capture_output=True)
    [text] = blocks(INSTRUCTORS, "yaml")
    settings = yaml.safe_load(text.replace("/etc/grading", str(tmp_path)))
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        dask.config.set(dask.config.merge(dask.config.config, settings)),
        LocalCluster(n_workers=1, processes=False, security=Security(), **loopback) as cluster,
        Client(cluster.scheduler_address) as client,
    ):
        assert cluster.scheduler_address.startswith("tls://")
        assert client.submit(abs, -1).result() == 1
