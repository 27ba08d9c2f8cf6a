"""The pages, in a real browser."""

import pytest
from playwright.sync_api import sync_playwright

from autograder.course.audit.specimens import with_body
from autograder.reports import class_report
from autograder.reports.item_figures import item_figures
from autograder.reports.summary import Summary
from tests.commands import autograder
from tests.helpers import folder_of, program, submit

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
        assert not page.locator("math msqrt:visible").count(), "what was right is folded away"
        page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
        assert page.locator("math msqrt").first.bounding_box()["height"] > 10
        assert all(address.startswith("file:") for address in requests)


def test_a_slip_and_a_mistake_with_one_name_keep_their_own_hints(pinned_knn):
    row = Summary(
        "ann",
        1,
        marked={"whose_statistics": 0},
        mistakes=(("new-data-not-scaled", "whose_statistics"),),
    )
    assert "compare raw values with z-scores" in class_report.page(pinned_knn.frozen, [row])


def test_an_item_that_weak_students_do_as_well_on_is_pointed_out(tiny):
    """Of 30 students, the best 15 get `a_sum`, and every second one gets `outlier`."""
    marks = [{"total": n, "a_sum": 10 * (n >= 15), "outlier": n % 2 / 10} for n in range(30)]
    rows = [
        Summary(f"s{n}", sum(each.values()), has_work=True, marked=each)
        for n, each in enumerate(marks)
    ]
    figures = {each.name: each for each in item_figures(tiny.frozen, rows)}
    assert figures["a_sum"].thirds == (1, 0) and not figures["a_sum"].tells_little
    assert figures["outlier"].thirds == pytest.approx((0.005, 0.005))
    assert figures["outlier"].tells_little
    assert not any(each.tells_little for each in item_figures(tiny.frozen, rows[:19]))
