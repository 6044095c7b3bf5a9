"""Reports as Markdown, for comment boxes and Gradescope. Whatever it quotes stays text."""

import re
from collections.abc import Iterable, Iterator, Mapping

from autograder.course.outline import Task
from autograder.gradebook.standing import Standing
from autograder.grading.result import Example, ExerciseResult, Result
from autograder.reports.blocks import (
    SIGNS,
    Block,
    Code,
    Hint,
    Quote,
    Remark,
    Row,
    Section,
    Tally,
    Writing,
    answers_of,
    call_of,
    split_message,
    visible,
)
from autograder.reports.feedback import exercise_blocks, loading_blocks, status_blocks
from autograder.reports.markup import without_images
from autograder.reports.student import report_of

# Only what could be markup is escaped, since some comment boxes show Markdown as it is typed.
_MARKUP = re.compile(r"[\\`*\[\]~|$#]|(?<![^\W_])_|_(?![^\W_])")
_LIST = re.compile(r"^(\d*)(?<=\d)([.)])(?= |$)|^()([-+=>])")


def exercise_markdown(result: ExerciseResult, task: Task) -> str:
    """With no heading and no marks. Empty if there is nothing to say."""
    return _joined(exercise_blocks(result, task))


def notes_markdown(result: Result) -> str:
    """The status, which file was graded, and what was skipped."""
    return _joined([*status_blocks(result), *loading_blocks(result)])


def student_markdown(standing: Standing, files: Mapping[str, bytes] | None = None) -> str:
    report = report_of(standing, files)
    pieces = [
        f"# {_text(report.title)}: {_text(report.student)}",
        _joined([Tally("", report.marks), *report.summary]),
    ]
    if report.first:
        pieces += [f"## {_message(report.first.title)}", _joined(report.first.blocks)]
    for heading, sections in report.parts.items():
        pieces.append(f"## {heading}")
        for section in sections:
            pieces += [_heading(section), _joined(section.blocks)]
    return visible("\n\n".join(filter(None, pieces))) + "\n"


def _heading(section: Section) -> str:
    title = f"{section.title} (`{section.name}`)" if section.name else section.title
    return title and f"### {_row(Row(title, section.mark, section.state))}"


def _joined(blocks: Iterable[Block]) -> str:
    return visible("\n\n".join(piece for block in blocks for piece in _pieces(block) if piece))


def _pieces(block: Block) -> Iterator[str]:
    """Pictures, formulas and edits are left to the page. Of code, only lines that matter show."""
    match block:
        case Remark(text, label, is_key):
            text = f"**{_message(text)}**" if is_key and text.endswith(".") else _message(text)
            yield f"{_label(label)} {text}".strip()
        case Quote(label, text) | Writing(label, text):
            yield _label(label)
            text = without_images(text)
            yield "  \n".join(f"> {_message(line)}" for line in text.strip().splitlines())
        case Tally(label, rows):
            yield _label(label)
            yield "\n".join(f"- {_row(row)}" for row in rows)
        case Example(arguments=arguments, code=code):
            given = [_hanging(f"{name} = ", value) for name, value in arguments.items()]
            yield _fenced(code.strip() or "\n".join([*given, call_of(block)]), "python")
            answers = answers_of(block).items()
            yield _fenced("\n".join(_hanging(f"{label}: ", value) for label, value in answers))
        case Code(label, _, marked, comments) if marked or comments:
            yield _label(label)
            lines = block.lines
            for line in sorted({*marked, *comments}):
                yield _fenced(lines[line].strip(), "python")
                yield from _pieces(comments[line]) if line in comments else ()
        case Hint(text):
            yield _message(text)


def _label(label: str) -> str:
    return label and f"**{_message(label).rstrip('.')}:**"


def _row(row: Row) -> str:
    sign = f"{SIGNS[row.state]} " if row.state and row.state != "waiting" else ""
    return sign + _message(row.text) + (f" — {_text(row.mark)}" if row.mark else "")


def _hanging(start: str, text: str) -> str:
    return start + text.replace("\n", "\n" + " " * len(start))


def _fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _message(message: str) -> str:
    """One line, so that nothing in it can start a block."""
    parts = split_message(" ".join(message.split()))
    # With nothing between them, the backticks of two pieces of code would pair up wrongly.
    parts[2:-1:2] = [part or " " for part in parts[2:-1:2]]
    line = "".join(f"`{part}`" if index % 2 else _text(part) for index, part in enumerate(parts))
    return _LIST.sub(lambda found: f"{found[1] or ''}\\{found[2] or found[4]}", line)


def _text(text: str) -> str:
    text = _MARKUP.sub(lambda found: "&#96;" if found[0] == "`" else f"\\{found[0]}", text)
    text = re.sub(r"&(?=\w+;)", "&amp;", re.sub(r"\s", " ", text))
    return re.sub("<(?! )", "&lt;", text)
