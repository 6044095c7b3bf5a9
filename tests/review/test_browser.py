# ruff: noqa: F811
import csv
import shutil
import subprocess
import sys

import pytest

from tests.browser import page  # noqa: F401


def settle(page):
    page.wait_for_selector("body:not([aria-busy=true])")


def press_and_move(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


@pytest.fixture
def desk(page, address):
    """A browser at the desk. A broken script or policy fails the test."""
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "status of 4" in said.text or faults.append(said.text))
    page.goto(address)
    page.fill("#author", "TA 1")
    yield page
    assert not faults


def test_decisions_survive_a_regrade_and_reach_the_report_and_the_export(
    desk, graded, graded_class, linear, tmp_path
):
    desk.click("text=Review groups")
    desk.fill("#note-comment", "A mean divides by N.")
    desk.fill("#note [name=score]", "1,5")
    press_and_move(desk, "Control+Enter")

    desk.click("nav >> text=Students")
    desk.click("text=s001")
    desk.click("#exercise-predict summary")
    desk.fill("#override-predict [name=score]", "0.25")
    desk.fill("#override-predict [name=reason]", "Taken from the slides.")
    desk.keyboard.press("Enter")
    desk.click("#line-1 button")
    desk.keyboard.type("A good start.")
    desk.keyboard.press("Control+Enter")

    desk.click("nav >> text=Written answers")
    desk.wait_for_selector("text=0 of 2 marked")
    desk.wait_for_load_state()
    press_and_move(desk, "Enter")
    for _ in range(2):
        desk.keyboard.type("13cName 1 more use.")
        press_and_move(desk, "Control+Enter")
    assert "2 of 2 marked" in desk.inner_text("main")

    changed = shutil.copytree(linear.folder, tmp_path / linear.name)
    for file, old, new in (
        ("assignment.toml", f"seed = {linear.outline.seed}", "seed = 1"),
        ("hidden_checks.py", '"""', '"""Changed. '),
        ("mistakes.py", "def sum_for_mean", "def summed"),  # so the group has a new name
    ):
        text = (changed / file).read_text(encoding="utf-8")
        assert old in text
        (changed / file).write_text(text.replace(old, new, 1), encoding="utf-8")
    out = graded_class.folder
    grade = ["grade", changed, graded / "submissions", "--out", out]
    for command in (grade, ["report", out], ["export", out]):
        subprocess.run([sys.executable, "-m", "autograder", *command], check=True)

    desk.click("nav >> text=Mistakes")
    assert "A mean divides by N." in desk.inner_text("tr:has([href$='mistake:summed'])")
    desk.goto((out / "reports" / "s001.html").as_uri())
    report = desk.inner_text("body")
    said = ("A mean divides by N.", "Taken from the slides.", "A good start.", "Name 1 more use.")
    assert all(words in report for words in said)
    assert "28.75 / 33" in report  # 30 − 1.5 − 1.75 + 2
    [sheet] = (out / "export").glob("*.csv")
    rows = {row[0]: row for row in csv.reader(sheet.read_text(encoding="utf-8-sig").splitlines())}
    assert "28.75" in rows["s001"] and "30.5" in rows["s002"]


def test_a_refused_save_loses_no_typed_text(desk, address, ta, graded_class, group, modules):
    desk.goto(address + group)
    desk.fill("#note-comment", "Mine.")
    desk.click("#exception-s002 button")
    desk.wait_for_selector("text=Include again")
    ta.save(group, "note", comment="Theirs.", author="TA 2")
    desk.click("#note button:text-is('Save')")
    assert "TA 2" in desk.inner_text(".problem") and "Theirs." in desk.inner_text(".problem")
    assert desk.input_value("#note-comment") == "Mine."
    desk.click("text=Save mine anyway")
    settle(desk)
    assert graded_class.standing("s001").exercises[2].note.comment == "Mine."

    desk.goto(address + graded_class.answer_address("s001"))
    graded_class.hand_in("s001", modules["s002"])
    desk.keyboard.type("1\n")
    assert "was replaced" in desk.inner_text(".problem")
    assert "<script>" in desk.inner_text("#answer") and desk.is_checked("#tick-cost")
    desk.click("text=Discard mine")
    settle(desk)
    assert not desk.is_checked("#tick-cost")
    assert graded_class.standing("s001").answers[0].score is None


def test_a_key_undoes_the_last_mark_and_goes_back_to_it(desk, address, graded_class):
    answer = address + graded_class.answer_address("s001")
    desk.goto(answer)
    desk.keyboard.press("2")
    settle(desk)
    desk.keyboard.press("0")
    press_and_move(desk, "Enter")
    assert graded_class.standing("s001").answers[0].score == 0
    press_and_move(desk, "u")
    assert (desk.url, desk.inner_text("#score")) == (answer, "1 / 3")


def test_a_slow_click_is_not_lost_to_the_save_that_it_sets_off(desk, address, graded_class):
    desk.goto(address + graded_class.answer_address("s001"))
    desk.keyboard.type("1cGood.")
    settle(desk)
    desk.click("#tick-data", delay=500)
    settle(desk)
    mark = graded_class.standing("s001").answers[0].mark
    assert (mark.items, mark.comment) == (("cost", "data"), "Good.")
