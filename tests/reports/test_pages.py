"""The pages, in a real browser."""

import pytest
from playwright.sync_api import sync_playwright

from autograder.course.audit.specimens import with_body
from autograder.reports import class_report
from autograder.reports.summary import Summary
from tests.helpers import autograder, folder_of, program, submit

SCRIPT = "<script>document.title='ran'</script>"
NAMED = "<img src=x onerror=alert(1)> #1?"


@pytest.mark.slow
def test_the_pages_in_a_browser(pinned_knn, tmp_path):
    work, marks = tmp_path / "class", tmp_path / "marks"
    raises = with_body(
        pinned_knn.assignment.reference(), "distance", f"raise ValueError({SCRIPT!r})"
    )
    submit(pinned_knn, work / NAMED, raises, NAMED[:4], distance_1d=SCRIPT)
    counts = with_body(
        pinned_knn.assignment.reference(), "error_rate", "return sum(given[0] != given[1])"
    )
    for name in ("ann", "bob"):
        submit(pinned_knn, work / name, counts)
    submit(pinned_knn, work / "cy", student=SCRIPT)
    (work / "cy/answers.txt").rename(work / "cy/answers<img src=x>.docx")
    autograder("grade", folder_of(pinned_knn), work, "--out", marks)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium", "google-chrome"))
        page, requests = browser.new_page(viewport={"width": 375, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((marks / "index.html").as_uri())
        assert "2\terror-count-not-rate in error_rate" in page.inner_text("body")
        assert "cy,files,accept," in page.inner_text(".pending pre")
        links = page.eval_on_selector_all("a", "all => all.map(a => [a.href, a.textContent])")
        assert len(links) >= 6
        for address, text in links:
            page.goto(address)
            assert page.locator("script, img").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
            assert page.evaluate("!location.hash || !!document.querySelector(':target')")
            assert "index.html" in address or f"Feedback for {text}," in page.inner_text("body")
        page.goto(next(address for address, text in links if "onerror" in text))
        assert page.inner_text("body").count(SCRIPT) >= 2
        assert page.locator("math msqrt").first.bounding_box()["height"] > 10
        assert all(address.startswith("file:") for address in requests)


def test_a_slip_and_a_mistake_with_one_name_keep_their_own_hints(pinned_knn):
    row = Summary("ann", 1, mistakes=(("new-data-not-scaled", "whose_statistics"),))
    assert "compare raw values with z-scores" in class_report.page(pinned_knn.frozen, [row])
