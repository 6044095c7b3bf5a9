"""Which column of a sheet takes this assignment's grades, and what they are out of."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograder.errors import Refusal
from autograder.intake.headings import squash
from autograder.intake.roster import people_in
from autograder.intake.table import Table, parse_number

_CANVAS = re.compile(r"(?P<title>.*) \(\d+\)", re.DOTALL)
_BRIGHTSPACE = re.compile(
    r"(?P<title>.*) Points Grade(\s*<Numeric[^>]*?MaxPoints:\s*(?P<maximum>[\d.,]+).*)?", re.I
)
# Blackboard translates "Total Pts". A calculated column has "up to" before its number.
_BLACKBOARD = re.compile(
    r"(?P<title>.*?)\s*\[[^][:]*:\s*(?P<maximum>\d[\d.,]*)\s*(?P<shown>[^][]*)\] ?\|\d+"
)
_NUMBERING = re.compile(r"(assignment|homework|hw|lab|project|week|exercises?|ps|a|\d)*+")


class NoColumn(Refusal):
    """No column fits, or several do."""


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maximum: str = ""
    """As the sheet spells it. Empty if it doesn't say."""
    takes_points: bool = True


def choose_column(
    table: Table, system: str, titles: Sequence[str], wanted: str | None, *, only_by_name: bool
) -> Column | None:
    """None if a list of the staff's own needs a new column."""
    columns = list(_grade_columns(table, system))
    names = {squash(name) for name in ([wanted] if wanted else titles)}
    exact = [c for c in columns if names & {squash(c.title), squash(table.header[c.index])}]
    if system == "folder" and not exact:
        return None
    near = [
        column
        for column in columns
        if any(_is_near(squash(column.title), name, loosely=bool(wanted)) for name in names)
    ]
    # A sheet's only column is ours, unless its grades suggest another assignment.
    is_lone = len(columns) == 1 and (system == "moodle" or _is_ungraded(table, columns[0]))
    fitting = exact or near or (columns if is_lone and not (wanted or only_by_name) else [])
    if not columns:
        raise Refusal(
            f"The sheet has no column that takes points. Add the assignment in {system.title()}, "
            "graded in points, and export the sheet again."
        )
    if len(fitting) != 1:
        listed = "".join(f"\n  {table.header[column.index]}" for column in fitting or columns)
        raise NoColumn(f"Say which column to fill in, with --column and one of these:{listed}")
    if not fitting[0].takes_points:
        raise Refusal(
            f'"{table.header[fitting[0].index]}" isn\'t shown as points. '
            "Set its primary display to Score, and download the sheet again."
        )
    return fitting[0]


def maximum_of(column: Column) -> float | None:
    maximum = parse_number(column.maximum)
    if maximum is None and column.maximum.strip():
        raise Refusal(
            f'The maximum of "{column.title}" is "{column.maximum}", which is no number or could '
            "be read in two ways. Write it in the sheet without separators, like 1000."
        )
    return maximum or None


def _is_ungraded(table: Table, column: Column) -> bool:
    return not any(re.search(r"\d", table.rows[row][column.index]) for row in people_in(table))


def _is_near(title: str, name: str, *, loosely: bool) -> bool:
    """ "HW 2: Linear regression" is our column, but "Linear regression quiz" may not be."""
    return name in title and (loosely or bool(_NUMBERING.fullmatch(title.replace(name, ""))))


def _grade_columns(table: Table, system: str) -> Iterator[Column]:
    if system == "moodle":
        index, maximum = table.roles["grade"], table.roles.get("maximum")
        maxima = Counter(row[maximum] if maximum else "" for row in table.rows)
        if "scale" not in map(squash, table.header):
            yield Column(index, table.header[index], maxima.most_common(1)[0][0])
        return
    settings = (row for row in table.rows if any("Points Possible" in c.title() for c in row[:9]))
    points = next(settings, None) if system == "canvas" else None
    for index, heading in enumerate(cell.strip() for cell in table.header):
        if index in table.roles.values():
            continue
        if system == "folder":
            yield Column(index, heading)
        elif system == "canvas" and (found := _CANVAS.fullmatch(heading)):
            if not points:
                raise Refusal('The sheet has lost its "Points Possible" row. Export it again.')
            if squash(points[index]) != "readonly":
                yield Column(index, found["title"], points[index])
        elif system == "brightspace" and (found := _BRIGHTSPACE.fullmatch(heading)):
            yield Column(index, found["title"], found["maximum"] or "")
        elif system == "blackboard" and (found := _BLACKBOARD.fullmatch(heading)):
            is_points = not re.match("percent|letter|complete|text", found["shown"], re.I)
            yield Column(index, found["title"], found["maximum"], is_points)
