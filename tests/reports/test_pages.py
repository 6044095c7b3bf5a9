"""The pages in a real browser."""

import pytest

from autograder.gradebook.decisions import Comment
from autograder.intake.submission import Submission
from autograder.reports.files import write_reports
from tests.browser import PHONE, browser, overflow, page  # noqa: F401

# ruff: noqa: F811

HOSTILE = '</pre></title>"><img src=x onerror=alert(1)><script>alert(1)</script>{{7*7}}' + "W" * 150


@pytest.fixture
def written(book_of, module, linear):
    shouting = module(
        HOSTILE,
        add_bias=f"return {HOSTILE!r}",
        predict=f"z = X @ w\nraise ValueError({HOSTILE!r})",
        fit_univariate="return np.polyfit(x, y, 1)",
    )
    files = {"<img src=x>.py": f"{shouting}\nprint({HOSTILE!r})".encode()}
    copy = linear.alternatives["plain_loops"].replace("):\n", f"):  # {HOSTILE}\n")
    book = book_of(
        {
            "s001 #%&": Submission("s001 #%&", files, name=HOSTILE),
            "s002": Submission("s002", {"<img src=x>.py": copy.encode()}, name=HOSTILE),
            "s003": copy,
            "s004": {"<img src=x>.ipynb": ""},
        }
    )
    book.log.decide(Comment("s001 #%&", "", 0, HOSTILE), "ta")
    return write_reports(book)


def test_pages_keep_text_as_text_load_nothing_and_fit_a_phone(page, written):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size(PHONE)
    paths = [written.dashboard, *written.reports.glob("*.html")]
    for path in paths:
        page.goto(path.as_uri())
        assert overflow(page) <= 0, path.name
        assert page.locator("img, script, link").count() == 0
        assert (HOSTILE in page.inner_text("main")) == (path.stem not in ("s003", "s004"))
    assert len(requests) == len(paths)


def test_the_dashboard_leads_to_a_report_with_its_line_picture_and_formula(page, written):
    page.goto(written.dashboard.as_uri())
    mistake = page.locator("#mistakes details", has_text="fit_univariate")
    mistake.locator("summary").first.click()
    mistake.get_by_role("link").first.click()
    page.get_by_role("link", name="Predictions", exact=True).click()
    assert page.locator(":target .marked").inner_text().strip().startswith("raise ValueError")
    line = page.locator("#exercise-fit_univariate")
    assert line.locator("mfrac").first.is_visible()
    page.emulate_media(media="print")
    dashes = "each => getComputedStyle(each).strokeDasharray"
    yours, right = (line.locator(f".plot .{s}").evaluate(dashes) for s in ("yours", "right"))
    assert yours != right


def test_a_similar_pair_opens_side_by_side(page, written):
    page.goto(written.dashboard.as_uri())
    page.locator("#similar summary").click()
    assert "Only these 2 of 3 share" in page.inner_text("#similar summary")
    left, right = page.locator(".sides").first.locator("figure").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert left.locator(".marked").count() == right.locator(".marked").count() > 0
