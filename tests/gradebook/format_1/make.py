"""Makes the gradebook of format 1 that is beside this file, and notes the marks that it shows.

Run it in an empty folder, with a checkout of commit 1a7a11e first on PYTHONPATH and this one next.
"""

import gzip
import json
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

from autograder.gradebook import Gradebook
from autograder.gradebook import decisions as made
from tests.gradebook.spread import ANSWERED, RIGHT, SUMS, ZERO, blackboard, start, work
from tests.intake.downloads import save

ROSTER = "username,name\n" + "".join(f"s{n:03},Student s{n:03}\n" for n in range(1, 21))


def grade(attempts):
    save(Path("in.zip"), blackboard(attempts))
    command = ["grade", "spread", "in.zip", "--out", "out", "--roster", "roster.csv", "--jobs", "1"]
    subprocess.run([sys.executable, "-m", "autograder", *command], check=True)


def edit(file, old, new):
    path = Path("reference/spread", file)
    path.write_text(path.read_text().replace(old, new))


def decide_everything(book):
    def decide(decision, **options):
        return book.log.decide(decision, "ta", **options)

    def group(student):
        return book.standing(student).result.exercises[0].group

    decide(made.WrittenMark("s001", "why", "They cancel.", ("cancel", "smooth"), "Good."))
    decide(made.RubricChange("why", "cancel", "They add up to 0.", 0.5))
    decide(made.RubricChange("why", "added_1", "It is neat.", 0.25))
    decide(made.WrittenMark("s002", "why", "They cancel.", ("added_1",)))
    note = decide(made.GroupNote("average", group("s003"), "Divide.", 0.5))
    decide(made.GroupNote("average", group("s003"), "Divide by N.", 1), replacing=note.id)
    decide(made.GroupException("s004", "average"))
    book.log.withdraw(decide(made.GroupNote("average", group("s005"), "No.", 2)).id, "ta")
    decide(made.GroupNote("average", group("s006"), "Our fault.", 2))
    decide(made.Override("s008", "average", 1.5, "Close."))
    decide(made.Comment("s008", "a.py", 3, "Here."))
    decide(made.Comment("s008", "", 0, "Well done."))
    decide(made.Override("s009", "", 4, "By hand."))
    decide(made.Override("s009", "variance", 0, "Not counted."))
    decide(made.Extension("s010", datetime(2027, 3, 28, 12, tzinfo=UTC), "Ill."))
    decide(made.DaysLate("s011", 2))
    decide(made.Extension("s011", datetime(2027, 4, 9, tzinfo=UTC)))
    decide(made.Acceptance("s013"))
    decide(made.Override("s014", "average", 2, "For the first attempt."))
    book.log.undo(decide(made.Excusal("s015")).id, "ta")
    decide(made.Excusal("s017"))
    decide(made.Acceptance("s018"))
    decide(made.Extension("s019", datetime(2027, 4, 1, tzinfo=UTC)))


def main():
    start(Path())
    save(Path(), {"roster.csv": ROSTER})
    edit("assignment.toml", "03-01T23:59", "03-27T12:00")
    merging = work(average="max(x)"), work(average="x[-1] + 1.0 * (len(x) > 2)")
    modules = [ANSWERED, ANSWERED, SUMS, SUMS, ZERO, *merging, SUMS, ZERO, RIGHT, RIGHT, RIGHT]
    modules += ["\0", ZERO, SUMS, ANSWERED]
    times = {10: "03-29 10:00", 11: "03-31 10:00", 12: "03-28 12:30"}  # a day of 23 hours
    grade({f"s{n:03} {times.get(n, '03-20 10:00')}": m for n, m in enumerate(modules, 1)})
    with Gradebook(Path("out")) as book:
        decide_everything(book)
    edit("public_checks.py", "[1.0, 2.0, 6.0]), 3", "[1.0, 3.0]), 2")
    edit("assignment.toml", '{ name = "smooth", points = 1, text = "It is smooth." },', "")
    grade({"s014 03-21 10:00": RIGHT, "s019 03-30 10:00": RIGHT})
    with Gradebook(Path("out")) as book:
        shown = {each.student: facts(each) for each in book.standings()}
    here = Path(__file__).parent
    lines = ",\n".join(f'  "{student}": {json.dumps(shown[student])}' for student in shown)
    (here / "marks.json").write_text(f"{{\n{lines}\n}}\n")
    stored = Path("out/gradebook.sqlite").read_bytes()
    (here / "gradebook.sqlite.gz").write_bytes(gzip.compress(stored, mtime=0))


def facts(standing):
    """What both formats must say of a student."""
    return {
        "final": standing.final,
        "code": standing.code_score,
        "excused": standing.excused,
        "waits": bool(standing.waiting),
        "days late": standing.days_late,
        "notes": [mark.note.comment for mark in standing.exercises if mark.note],
        "comments": [comment.text for comment in standing.comments],
        "decisions": sorted(type(each).__name__ for each in standing.decisions(object)),
    }


if __name__ == "__main__":
    main()
