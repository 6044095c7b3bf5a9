"""The desk in a real browser. A race is run by holding the replies up."""

# ruff: noqa: F811
import random

import pytest

from autograder.gradebook import Gradebook
from autograder.grading.result import Answer
from tests.browser import PHONE, browser, overflow, page  # noqa: F401
from tests.review.driver import Driver


@pytest.fixture
def desk(page, address):
    """A broken script or policy fails the test."""
    driver = Driver(page, address)
    yield driver
    assert not driver.faults


@pytest.fixture
def answer(desk, graded_class):
    """Opens the answer of s001, and returns a function that reads an answer's stored mark."""

    def stored(student="s001"):
        desk.settle()
        mark = graded_class.standing(student).answers[0].mark
        return mark and (mark.items, mark.comment)

    desk.open(graded_class.answer_address("s001"))
    return stored


def count_of_changes(graded_class):
    with Gradebook(graded_class.folder) as book:
        return book.log.count()


@pytest.mark.parametrize("prose", ["You skip rows", "use 2 rows", "Check un-sorted input"])
def test_prose_after_a_group_is_saved_goes_into_the_next_comment(desk, graded_class, group, prose):
    desk.open(group)
    desk.page.fill("#note [name=score]", "1,5")
    with desk.slow():
        desk.press("Control+Enter")
        desk.type(prose)
    assert desk.page.input_value("#note-comment") == prose
    assert "Group 2 of" in desk.text("header")
    assert graded_class.mark("s001", "train_loss").score == 1.5
    assert count_of_changes(graded_class) == 1


def test_prose_changes_no_mark_wherever_the_focus_is(desk, answer, graded_class):
    desk.page.click("#tick-cost")
    desk.type("2 rows, unless u")
    desk.press("Escape", "Shift+C")
    desk.type("Undo 3")
    desk.press("Escape")
    assert answer() == (("cost",), "2 rows, unless uUndo 3")

    desk.open("changes")
    desk.page.focus("#changes button")
    desk.type("unless you sum")
    desk.press("Enter")
    desk.settle()
    assert count_of_changes(graded_class) == 3


def test_a_line_comment_keeps_the_focus_through_a_slow_save_and_can_be_cancelled(
    desk, graded_class
):
    desk.open("students/s001")
    desk.page.click("#line-1 button")
    with desk.slow():
        desk.type("Good.")
        desk.press("Control+Enter")
        desk.type(" But ")
    desk.type("unclear.")
    assert desk.page.input_value("#comment-1 textarea") == "Good. But unclear."
    desk.page.click("#comment-1 >> text=Cancel")
    desk.page.click("#line-3 button")
    desk.type("Never mind.")
    desk.page.click("#comment-3 >> text=Cancel")
    desk.settle()
    assert desk.page.input_value("#comment-1 textarea") == "Good."
    assert not desk.page.locator("#comment-3").count()
    assert [each.text for each in graded_class.standing("s001").comments] == ["Good."]


def test_undoing_a_refused_untick_brings_the_tick_back(desk, answer):
    desk.type("3cSay why.")
    desk.press("Escape", "3")
    assert "Tick what" in desk.text(".problem")
    desk.press("u")
    assert answer() == (("data",), "Say why.")
    assert desk.ticks == ["data"] and not desk.page.locator(".problem").count()


@pytest.mark.parametrize("slip", ["2", "7"])
def test_undo_reaches_the_slip_and_never_the_student_before(desk, answer, slip):
    with desk.slow():
        desk.press("1", "Enter", slip, "u", "u")
    assert (answer(), answer("s002"), desk.ticks) == ((("cost",), ""), None, [])


def test_undo_goes_back_to_its_change_and_names_it(desk, answer):
    first = desk.page.url
    desk.press("2", "0", "Enter", "u")
    assert answer() == (("general",), "")
    assert (desk.page.url, desk.text("#score")) == (first, "1 / 3")
    assert "You undid a change to the mark for answer" in desk.text("#last")


def test_a_double_click_does_one_thing(desk, ta, graded_class, group):
    def click_twice(selector):
        box = desk.page.locator(selector).first.bounding_box()
        for count in (1, 2):
            desk.page.mouse.move(box["x"] + 9, box["y"] + 9)
            desk.page.mouse.down(click_count=count)
            desk.page.mouse.up(click_count=count)
            desk.settle()

    ta.save(group, "note", score="2")
    desk.open(group)
    click_twice("#exception-s002 button")
    assert graded_class.mark("s002", "train_loss").score == 0
    for student in ("s001", "s002"):
        ta.save(graded_class.answer_address(student), "mark", item="cost")
    desk.open("changes")
    click_twice("#changes button")
    assert [graded_class.standing(s).answers[0].score for s in ("s001", "s002")] == [1, None]


def test_a_comment_on_a_slow_line_is_saved_once_and_undone_whole(desk, answer):
    with desk.slow():
        desk.type("1CName one ")
    desk.type("more use.")
    assert (len(desk.posts), desk.focus) == (1, "mark-comment")
    desk.press("Escape")
    assert answer() == (("cost",), "Name one more use.")
    desk.press("u")
    assert (answer(), len(desk.posts)) == ((("cost",), ""), 3)


def test_a_conflict_keeps_what_was_typed_and_one_click_overrules_it(desk, answer, ta, graded_class):
    ta.save(graded_class.answer_address("s001"), "mark", item="data", author="TA 2")
    with desk.slow():
        desk.type("1cMine.")
    assert "TA 2" in desk.text(".problem")
    assert (desk.ticks, desk.focus, len(desk.posts)) == (["cost"], "mark-comment", 1)
    desk.page.click("text=Save mine anyway", delay=300)
    assert answer() == (("cost",), "Mine.")
    assert not desk.page.locator(".problem").count()


def test_a_draft_does_not_overwrite_what_came_in_under_it(desk, ta, graded_class, group):
    desk.open(group)
    desk.page.fill("#note-comment", "Mine.")
    ta.save(group, "note", comment="Theirs.", author="TA 2")
    desk.page.click("#exception-s002 button")
    desk.page.wait_for_selector("text=Include again")
    desk.page.click("#note button:text-is('Save')")
    assert "Theirs." in desk.text(".problem")
    assert desk.page.input_value("#note-comment") == "Mine."


def test_keys_for_the_next_answer_are_dropped_if_this_one_is_refused(
    desk, answer, graded_class, modules
):
    graded_class.hand_in("s001", modules["s002"])
    with desk.slow():
        desk.press("1", "Enter", "2")
    assert "was replaced" in desk.text(".problem")
    assert "<script>" in desk.text("#answer") and desk.ticks == ["cost"]
    desk.page.click("text=Discard mine")
    assert (answer(), answer("s002"), desk.ticks) == (None, None, [])


def test_a_slow_click_is_not_lost_to_the_save_that_it_sets_off(desk, answer):
    desk.type("1cGood.")
    desk.page.click("#tick-data", delay=300)
    assert answer() == (("cost", "data"), "Good.")
    assert desk.focus == "tick-data"


def test_editing_an_added_item_keeps_the_keys(desk, answer):
    desk.page.click("#rubric summary")
    for text in ("Fourth.", "Fifth."):
        desk.page.fill("#new-item [name=points]", "1")
        desk.page.fill("#new-item [name=text]", text)
        desk.press("Control+Enter", "Control+Enter")
        desk.settle()
    desk.page.fill("#rubric textarea:text-is('Fourth.')", "Still fourth.")
    desk.press("Control+Enter", "Escape", "4")
    desk.settle()
    assert "Still fourth." in desk.text(".item:has(:checked)")
    assert desk.page.locator("[name=item][type=checkbox]").count() == 5


def test_each_tab_has_its_own_name_and_a_warning_goes_once_it_is_typed(desk, answer, graded_class):
    other = desk.page.context.new_page()
    other.goto(desk.address)
    other.fill("#author", "TA 2")
    desk.page.reload()
    assert desk.page.input_value("#author") == "TA 1"

    desk.page.fill("#author", "")
    desk.press("Escape", "1")
    assert "your name" in desk.text(".problem")
    desk.page.fill("#author", "TA 3")
    desk.press("Enter")
    assert answer() == (("cost",), "") and not desk.page.locator(".problem").count()
    assert graded_class.standing("s001").changes[0].author == "TA 3"


def test_a_long_answer_scrolls_by_key_and_its_question_leads_to_the_next(
    desk, graded_class, modules
):
    graded_class.add_question("why_not")
    lines = "So.\n" * 200
    graded_class.hand_in("s001", f"{modules['s003']}\nanswer_why_descent = '''{lines}'''")
    graded_class.hand_in("s005", modules["s003"], {"questions": (Answer("why_not", "No."),)})
    desk.open(graded_class.answer_address("s001"))
    desk.page.click("#tick-cost")
    desk.press("PageDown")
    assert desk.page.evaluate("document.querySelector('#left').scrollTop") > 0
    desk.press("Enter", "1", "Enter", "Enter")
    desk.settle()
    assert desk.text("#answer").strip() == "No."


def test_search_keeps_the_filter_and_the_box_holds_every_way_to_settle(desk, graded_class):
    desk.open("students?only=troubled")
    desk.type("generated")
    with desk.page.expect_navigation():
        desk.press("Enter")
    assert desk.text("h1") == "1 student"
    desk.page.click("td a")
    for name in ("acceptance", "override-", "excusal", "days-late", "extension"):
        desk.page.wait_for_selector(f"#box #{name}")
    desk.page.fill("#extension [name=until]", "0027-03-05T12:00")
    desk.press("Enter")
    assert "due date" in desk.text(".problem")
    desk.page.fill("#extension [name=until]", "")
    assert not desk.page.locator(".problem").count()
    desk.page.click("#acceptance button")
    desk.settle()
    assert desk.text("#box h2") == "Settled"


def test_every_page_fits_a_phone(desk, ta, graded_class, group):
    ta.save(group, "note", comment="Divide by the number of rows.", score="1")
    desk.page.set_viewport_size(PHONE)
    lists = ("", "groups", "students", "questions/why_descent?names=1", "changes")
    for path in (
        *lists,
        group,
        "students/s001",
        "students/s004",
        graded_class.answer_address("s002"),
    ):
        desk.open(path)
        assert overflow(desk.page) <= 0, path


class Model:
    """What the keys should make of the answers, at any speed."""

    def __init__(self, students, items):
        self.students, self.items = students, items
        self.marks = dict.fromkeys(students, (frozenset(), ""))
        self.place, self.last = 0, None

    @property
    def shown(self):
        return self.marks[self.students[self.place]]

    def change(self, ticks, comment):
        self.last = self.place, self.shown
        self.marks[self.students[self.place]] = frozenset(ticks), comment

    def tick(self, item):
        ticks, comment = self.shown
        self.change((ticks & {item} if item == "on" else ticks - {"on"}) ^ {item}, comment)

    def undo(self):
        if self.last:
            self.place, before = self.last
            self.marks[self.students[self.place]], self.last = before, None


@pytest.mark.parametrize(("latency", "rounds"), [(0, 8), (300, 2)])
def test_random_keys_and_clicks_store_what_the_screen_shows(desk, graded_class, latency, rounds):
    students = sorted(("s001", "s002"), key=graded_class.answer_address)
    model, choose = (
        Model(students, ["on", "cost", "general", "data"]),
        random.Random(latency).choice,
    )
    desk.open(graded_class.answer_address(students[0]))
    speeds = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network = desk.page.context.new_cdp_session(desk.page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", {"latency": latency, **speeds})

    def act(action):
        if action in ("key", "click"):
            item = choose(model.items)
            if action == "key":
                desk.press(str(model.items.index(item)))
            else:
                desk.press("Escape")
                desk.page.click(f"#mark [value={item}]")
            model.tick(item)
        elif action in ("comment", "prose"):
            desk.press("c" if action == "comment" else "Escape", *"Yu2", "Escape")
            model.change(model.shown[0], model.shown[1] + "Yu2")
        elif action == "undo":
            desk.press("u")
            model.undo()
        else:
            desk.press("ArrowLeft" if model.place else "ArrowRight")
            model.place = 1 - model.place

    for _ in range(rounds):
        for _ in range(10):
            act(choose(["key", "key", "click", "comment", "prose", "undo", "move"]))
            if model.shown[1] and not model.shown[0]:  # a comment with no tick is refused
                act("undo")
        desk.settle()
        assert (set(desk.ticks), desk.page.input_value("#mark-comment")) == model.shown
        assert desk.page.url.endswith(graded_class.answer_address(students[model.place]))
        for student, expected in model.marks.items():
            mark = graded_class.standing(student).answers[0].mark
            assert ((set(mark.items or ["on"]), mark.comment) if mark else (set(), "")) == expected
