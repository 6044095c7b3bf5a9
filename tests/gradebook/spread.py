"""A tiny assignment, and work for it.

`average` is worth 2 points, `variance` 3 and the question 2. Blank answers need no marking.
"""

from tests.intake.downloads import save

DUE = 'due = 2027-03-01T23:59:00\ntimezone = "Europe/Brussels"\n'
LATE = "late = { percent_per_day = 10, grace_minutes = 15 }\n"
OUTLINE = f"""\
title = "Spread"
seed = 1
libraries = []
{DUE}{LATE}
[[exercise]]
name = "average"
title = "The average"
points = 2

[[exercise]]
name = "variance"
title = "The variance"
points = 3

[[question]]
name = "why"
text = "Why square the deviations?"
points = 2
rubric = [
    {{ name = "cancel", points = 1, text = "They cancel." }},
    {{ name = "smooth", points = 1, text = "It is smooth." }},
]
"""
_CHECK = '''

@check("{0}")
def test_{0}_{1}(student):
    """It is right."""
    assert_close(student.{0}({2}), {3})
'''
_IMPORTS = "from autograder import assert_close, check\n"


def work(average="sum(x) / len(x)", variance="sum((v - sum(x) / len(x)) ** 2 for v in x) / len(x)"):
    functions = {"average": average, "variance": variance}
    return "\n\n".join(
        f'def {f}(x):\n    """Of x."""\n    return {e}\n' for f, e in functions.items()
    )


RIGHT = work()
SUMS, ZERO = work(average="sum(x)"), work(average="0.0")
"""Each earns 3, in a group of its own."""
BAD = work(average="sum(x)", variance="-1.0")
ANSWERED = RIGHT + '\nanswer_why = "They cancel."\n'


def start(course, name="spread", outline=OUTLINE):
    files = {
        "assignment.toml": outline,
        f"{name}.py": RIGHT,
        "public_checks.py": _IMPORTS + _CHECK.format("average", "three", [1.0, 2.0, 6.0], 3),
        "hidden_checks.py": _IMPORTS + _CHECK.format("variance", "two", [1.0, 5.0], 4),
    }
    return save(course / "reference" / name, files)


def blackboard(attempts, title="Spread"):
    """`attempts` maps "s001 03-02 10:00" to a module."""
    files = {}
    for attempt, module in attempts.items():
        student, day, time = attempt.split()
        name = f"{title}_{student}_attempt_2027-{day}-{time.replace(':', '-')}-00"
        files |= {f"{name}.txt": f"Name: Student {student} ({student})\n", f"{name}_a.py": module}
    return files
