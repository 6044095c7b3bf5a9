"""Fill in the templates. `parts.html` and `parts.css` hold what other pages can reuse."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from autograder.gradebook.book import About
from autograder.gradebook.standing import Standing
from autograder.reports import blocks, feedback
from autograder.reports.plots import drawing
from autograder.reports.student import report_of

if TYPE_CHECKING:
    from jinja2 import Environment


def student_page(standing: Standing, about: About, files: Mapping[str, bytes] | None = None) -> str:
    """One self-contained file. The submission's files let every line comment quote its line."""
    report = report_of(standing, files)
    return render("student.html", report=report, about=about, is_current=standing.is_current)


def render(template: str, **values: object) -> str:
    return blocks.visible(_environment().get_template(template).render(values))


def add_parts(environment: "Environment") -> None:
    """Let an environment's own templates import `parts.html` and include `parts.css`."""
    from jinja2 import ChoiceLoader, PackageLoader

    from autograder.reports import markup

    ours = PackageLoader("autograder.reports")
    environment.loader = ChoiceLoader([environment.loader, ours]) if environment.loader else ours
    filters = (
        *(markup.message, markup.formula, markup.coloured, markup.code_lines, drawing),
        *(markup.written, markup.without_images, blocks.call_of, blocks.answers_of),
        *(blocks.number, blocks.out_of, blocks.mark_of, blocks.counted),
        *(feedback.explanation, feedback.places_in, feedback.leaned_on, feedback.state_at),
        *(feedback.check_tally, feedback.code_blocks, feedback.hints),
    )
    environment.filters |= {function.__name__: function for function in filters}
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.globals["SIGNS"] = blocks.SIGNS


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    add_parts(environment)
    return environment
