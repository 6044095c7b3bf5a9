"""Random downloads, edits, decisions, undoing and regrades, against a model of the rules."""

import tempfile
from datetime import datetime
from functools import cache
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from autograder.gradebook import Gradebook, decisions
from autograder.gradebook.records import Attempt
from autograder.gradebook.storage import results
from autograder.intake.submission import Submission
from tests.gradebook.model import MODULES, Decided, Model, Setup
from tests.gradebook.spread import blackboard, start
from tests.gradebook.week import Week

ITEM = '{ name = "cancel", points = 1, text = "They cancel." },'
downloads = st.dictionaries(
    st.sampled_from(["s001", "s002", "s003"]),
    st.tuples(st.sampled_from(list(MODULES)), st.integers(1, 4)),
    min_size=1,
)
edits = st.sampled_from(
    [
        *({"points": points} for points in (2, 4)),
        *({"numbers": numbers} for numbers in ("[1.0, 2.0, 6.0]), 3", "[1.0, 3.0]), 2")),
        *({"question": name} for name in ("why", "reason")),
        *({"due": day} for day in (1, 2)),
        *({"item": item} for item in ("cancel", "renamed", "")),
    ]
)
shares = st.sampled_from([0.5, 1, 0])


@cache
def work_of(module):
    return Attempt.of(Submission("", {"a.py": MODULES[module].encode()})).work


class Course(RuleBasedStateMachine):
    def __init__(self, grade_class):
        super().__init__()
        self.folder, self.model, self.setup = tempfile.TemporaryDirectory(), Model(), Setup()
        self.week = Week(Path(self.folder.name), grade_class)

    def teardown(self):
        self.folder.cleanup()

    @initialize(modules=st.lists(st.sampled_from(list(MODULES)), min_size=3, max_size=3))
    def first_download(self, modules):
        self.grade({f"s00{n}": (module, n) for n, module in enumerate(modules, 1)})

    @rule(edit=edits)
    def edit_and_regrade(self, edit):
        setup, week = self.setup._replace(**edit), self.week
        start(week.course)
        week.edit('average"\npoints = 2', f'average"\npoints = {setup.points}')
        week.edit(Setup().numbers, setup.numbers, "public_checks.py")
        week.edit('"why"', f'"{setup.question}"')
        week.edit("03-01T", f"03-0{setup.due}T")
        week.edit(ITEM, setup.item and ITEM.replace('"cancel"', f'"{setup.item}"'))
        self.setup = setup
        self.grade(self.model.runs[-1][1])

    @rule(download=downloads)
    def grade(self, download):
        model = self.model
        before = self.week.finals if model.runs else {}
        attempts = {
            f"{student} 03-0{day} 1{list(MODULES).index(module)}:00": MODULES[module]
            for student, (module, day) in download.items()
        }
        run = self.week.grade(blackboard(attempts))
        if model.kept[-1:] != [(self.setup, download)]:
            model.runs.append((self.setup, download))
        with Gradebook(self.week.out) as book:  # groups are the grader's business
            failings = results.failings(book.database, list(map(work_of, MODULES)))
            edition = book.about.edition
        for module in {module for student in model.students for module in model.modules(student)}:
            groups = (f.group for f in failings[work_of(module)] if f.edition == edition)
            model.groups[self.setup[:3], module] = next(groups, "")
        after = self.week.finals
        listed = {move.student: (move.before.final, move.after.final) for move in run.moves}
        for student, final in before.items():
            assert final == after[student] or listed[student] == (final, after[student])

    def pick(self, data):
        return data.draw(st.sampled_from(self.model.students))

    def decide(self, decision, kind, about, value, seen=frozenset()):
        module = self.model.module(about) if about in self.model.students else ""
        change = self.week.decide(decision)
        if all(change.id != each.id for each in self.model.log):
            self.model.log.append(
                Decided(change.id, kind, about, value, self.model.setup, module, seen)
            )

    @rule(data=st.data(), share=shares)
    def override(self, data, share):
        student, score = self.pick(data), share * self.model.setup.points
        self.decide(
            decisions.Override(student, "average", score, "Seen."), "override", student, score
        )

    @rule(data=st.data(), leaves_out=st.booleans())
    def go_through_the_groups(self, data, leaves_out):
        model = self.model
        for way in dict.fromkeys(model.way(model.module(each)) for each in model.students):
            self.note(way, data.draw(shares) * model.setup.points)
        for student in model.students if leaves_out else ():
            self.leave_out(student)

    @rule(data=st.data(), share=shares)
    def note_one_group(self, data, share):
        model = self.model
        self.note(model.way(model.module(self.pick(data))), share * model.setup.points)

    def note(self, way, score):
        model = self.model
        members = tuple(s for s in model.students if model.way(model.module(s)) == way)
        if way[1]:
            earlier = (model.note(s) for s in members if not model.is_left_out(s))
            seen = frozenset([way]).union(*(note.seen for note in earlier if note))
            note = decisions.GroupNote("average", way[1], "", score, members)
            self.decide(note, "note", frozenset(map(model.module, members)), score, seen)

    def leave_out(self, student):
        if note := self.model.note(student):
            seen = note.seen | {self.model.way(self.model.module(student))}
            self.decide(decisions.GroupException(student, "average"), "exception", student, 1, seen)

    @rule(ticks=st.booleans())
    def mark_the_answers(self, ticks):
        setup = self.model.setup
        items = (setup.item,) if ticks and setup.item else ()
        for student in self.model.students:
            if self.model.module(student) == "answered":
                mark = decisions.WrittenMark(student, setup.question, "They cancel.", items)
                self.decide(mark, "mark", student, len(items))

    @rule(data=st.data(), day=st.integers(3, 4))
    def extend(self, data, day):
        student, until = self.pick(data), datetime.fromisoformat(f"2027-03-0{day}T23:59+01:00")
        self.decide(decisions.Extension(student, until), "extension", student, day)

    @rule(data=st.data())
    def excuse(self, data):
        self.decide(decisions.Excusal(student := self.pick(data)), "excusal", student, 1)

    @rule(data=st.data())
    def choose(self, data):
        modules = self.model.modules(student := self.pick(data))
        module = data.draw(st.sampled_from(sorted(modules)))
        self.decide(
            decisions.AttemptChoice(student, work_of(module)), "choice", student, module, modules
        )

    @precondition(lambda self: len(self.model.runs) > 1)
    @rule(data=st.data())
    def take_back(self, data):
        number = data.draw(st.integers(2, len(self.model.runs)))
        self.decide(decisions.TakeBack(number), "take back", number, 1)

    @precondition(lambda self: self.model.log)
    @rule(data=st.data(), withdraws=st.booleans())
    def undo_or_withdraw(self, data, withdraws):
        log = self.model.log
        latest = {(each.kind, each.kind == "note" or each.about): each for each in log}
        chosen = data.draw(st.sampled_from(list(latest.values())))
        if withdraws and chosen.kind != "note" and chosen.value is not None:
            log.append(
                chosen._replace(id=self.week.log("withdraw", chosen.id, "ta").id, value=None)
            )
        else:
            assert self.week.log("undo", chosen.id, "ta") == self.week.log("undo", chosen.id, "ta")
            log.remove(chosen)

    @invariant()
    def every_mark_is_the_models(self):
        assert self.week.finals == {each: self.model.final(each) for each in self.model.students}


def test_every_final_mark_is_the_models_and_every_move_is_listed(grade_once, quickly):
    bounds = settings(
        max_examples=20, stateful_step_count=25, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(lambda: Course(grade_once), settings=bounds)
