import time

from autograder.course.variants import stub_module
from autograder.gradebook import Gradebook
from autograder.gradebook.decisions import Override
from tests.writing import rewritten

ODD_CODE = "\n".join(
    f"v{n} = np.roll(X, {n + 7})[::{n + 2}].clip({n}).cumsum() {'+-*'[n % 3]} {n * 13} * w"
    for n in range(25)
)


def test_every_link_leads_to_a_page_where_students_text_stays_text(ta, graded_class, modules):
    planted = '\u202e"><img src=x id=planted>'
    graded_class.hand_in("学生 #5?&%", modules["s002"], name=planted)
    ta.save("students/s002", "comment-0", comment=f"</textarea>{planted}", author=planted)
    pages = dict(ta.crawl())
    for address, page in pages.items():
        assert not page.select("#planted, script:not([src])"), address
        assert "\u202e" not in str(page), address
    assert len(pages) > 20


def test_names_are_hidden_from_marking_until_asked_for(ta, graded_class):
    answer = graded_class.answer_address("s001")
    reply = ta.send(ta.form(answer, "mark"), item="cost")
    assert "s001" not in answer + reply.text
    for address in (answer, "questions/why_descent", "questions/why_descent/next"):
        assert "s00" not in str(ta.open(address))
    assert "s001" in ta.open(f"{answer}?names=1").h1.text


def test_the_ta_and_the_student_see_mathematics(ta, graded_class):
    assert ta.open(graded_class.answer_address("s001")).select("#answer math")
    assert ta.open("students/s001/report").select("#answer-why_descent math")


def test_two_tas_are_dealt_different_answers_until_none_waits(ta):
    deal = "questions/why_descent/next"
    forms = [ta.form(deal, "mark"), ta.form(deal, "mark")]
    assert [ta.send(form, item="cost").status_code for form in forms] == [200, 200]
    assert "No answer to this question waits" in ta.open(deal).text


def test_pages_follow_changes_made_elsewhere(ta, graded_class):
    assert ta.open("students/s003").find(id="final").text == "30 / 33"
    with Gradebook(graded_class.folder) as book:
        book.log.decide(Override("s003", "predict", 0, "Copied."), "TA 2")
    assert ta.open("students/s003").find(id="final").text == "28 / 33"


def test_students_are_found_however_their_name_is_typed(ta, graded_class, modules):
    graded_class.hand_in("4711", modules["s003"], name="Générated Łø-Ström")
    for query in ("lo-strom, generated", "ŁØSTRÖM", "strom gene", "4711"):
        [link] = ta.open(f"students?find={query}").select("td a")
        assert link["href"] == "/students/4711"


def test_the_home_page_counts_the_groups_that_it_opens(ta, graded_class, linear):
    graded_class.hand_in("s005", stub_module(linear))
    home = ta.open("")
    first = ta.open(home.find("a", string="Review groups")["href"])
    assert "0 of 12 groups" in home.text and "Group 1 of 12" in first.text


def test_a_long_listing_is_paged_and_keeps_its_line_numbers(ta, graded_class, modules):
    graded_class.hand_in("s005", "# filler\n" * 2000 + modules["s001"])
    link = ta.open("students/s005").select_one("#exercise-train_loss .jump")["href"]
    query, line = link.split("#")
    assert "def train_loss" in ta.open(f"students/s005{query}").find(id=line).text


def test_a_file_that_cannot_be_shown_can_be_downloaded(ta, modules):
    reply = ta.client.get(ta.open("students/s004").select_one("[download]")["href"])
    assert reply.data == modules["s004"].encode()
    assert reply.headers["Content-Disposition"].startswith("attachment")


def test_what_is_gone_says_so(ta):
    for address in ("students/s999", "groups/predict/x", "questions/x", "questions/why_descent/x"):
        reply = ta.client.get(address)
        assert reply.status_code == 404 and "in the gradebook" in reply.text


def test_similar_pairs_are_ranked_aside_and_shown_side_by_side(ta, graded_class, linear):
    for student in ("s005", "s006"):
        graded_class.hand_in(student, rewritten(linear, predict=f"{ODD_CODE}\nreturn X @ w"))
    assert "being compared" in ta.open("similar").text
    while "being compared" in (page := ta.open("similar")).text:
        time.sleep(0.2)
    pair = ta.open(page.find("a", string="Side by side")["href"])
    assert pair.h1.text == "s005 and s006"
    assert all("cumsum" in side.select_one(".marked").text for side in pair.select(".sides figure"))
    assert pair.select(".sides figure")
