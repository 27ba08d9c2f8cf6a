"""A TA's work in Chromium, by keyboard alone."""

import pytest
from playwright.sync_api import expect

from autograder.course.solution import keys_for
from tests.commands import autograder
from tests.helpers import folder_of, scores, submit

pytestmark = pytest.mark.slow
MARKUP = "<img src=x><script>document.title='ran'</script>"


def go(page, *keys):
    """The last key opens a page."""
    for key in keys[:-1]:
        page.keyboard.press(key)
    with page.expect_navigation():
        page.keyboard.press(keys[-1])


def move_to(page, text):
    for _ in range(30):
        if text in page.evaluate("document.activeElement.closest('[data-card]').innerText"):
            return
        page.keyboard.press("j")
    pytest.fail(f"no card says {text}")


def from_the_queue(page, text):
    go(page, "q")
    move_to(page, text)
    go(page, "Enter")


def fill(page, key, *texts):
    page.keyboard.press(key)
    page.keyboard.type(texts[0])
    for text in texts[1:]:
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    go(page, "Enter")


def test_a_class_from_start_to_finish(course, essay, serve, page):
    work, right = course.root / "class", essay.assignment.reference()
    slip = f"{right}\ndef total(values):\n    return sum(values[:-1])\n"
    crash = f"{right}\ndef average(values):\n    return values.no_such_thing\n"
    submit(essay, work / "ann", why="The sum grows.", when="", sum="see my paper")
    submit(essay, work / "bob", why="the sum  grows.", when="", sum="see my paper")
    submit(essay, work / "cy", slip, why="It is pulled.\nThe count stays.", when="")
    submit(essay, work / "di", slip, why="", when="With incomes.")
    submit(essay, work / "ed", student="ann", why="", when="")
    submit(essay, work / "my-work", crash, student="flo", why="", when="")
    people = ["ann,Ann Ash,A", "bob,Bob Birch,B", "cy,Cy Cedar,A", "di,Di Dill,B", "ed,Ed Elm,A"]
    course.roster("\n".join(["username,name,section", *people, "flo,Flo Fír,B"]))
    grade = ("grade", folder_of(essay), work, "--out", course.marks)
    autograder(*grade, "--roster", course.root / "roster.csv")
    assert set(scores(course.marks).values()) == {None}

    server = serve()
    page.goto(server.address)
    from_the_queue(page, "held")
    go(page, "1")
    go(page, "u")
    go(page, "3")  # Part B, which is 30, gets 0.
    from_the_queue(page, "unknown")
    go(page, "1")
    from_the_queue(page, "unreadable")
    expect(page.locator("[data-card]")).to_contain_text("for 2 students")
    fill(page, "1", keys_for(essay, "ann")["sum"])
    from_the_queue(page, "W1.")
    for _ in range(2):
        assert not any(name in page.content() for name in ("Ann", "Bob", "Cedar"))
        go(page, *(["1", "2"] if "count stays" in page.inner_text(".answer") else ["1"]), "Enter")
    expect(page.locator("main")).to_contain_text("They are all marked.")
    page.locator("summary").focus()
    for key in ("Enter", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("1.5")
    go(page, "Enter")

    server.stop()
    server = serve()
    page.goto(server.address)
    from_the_queue(page, "W2.")
    page.keyboard.press("1")
    fill(page, "m", "A good example")
    from_the_queue(page, "known mistakes")
    fill(page, "s", "20", "A small slip")
    go(page, "c")
    fill(page, "/", "fir")
    go(page, "Enter")
    expect(page.locator(".source mark")).to_contain_text("no_such_thing")
    move_to(page, "no_such_thing")
    fill(page, "s", "4", "Nearly")
    worth = essay.frozen.points_by_item()
    flo = 100 - worth["average"] + 4
    expect(page.locator("#final-mark")).to_have_text(f"{flo} out of 105")
    go(page, "q")
    expect(page.locator("main")).to_contain_text("Nothing waits for you.")
    server.stop()

    slipped = 100 - worth["total"] + 20
    deserved = {"ann": 101.5, "bob": 101.5, "cy": slipped + 2.5, "di": slipped + 2}
    deserved |= {"ed": 70, "flo": flo}
    assert scores(course.marks) == deserved
    autograder(*grade)
    assert scores(course.marks) == deserved
    assert "A good example" in course.page("di") and "A small slip" in course.page("di")


def test_markup_is_text_and_every_page_fits_a_phone(course, essay, serve, page):
    name = "<img src=x>'&"
    code = f"def total(values):\n    raise ValueError({MARKUP!r})\n"
    submit(essay, course.root / "class" / name, code, "ann", why=MARKUP, when="", sum=MARKUP)
    course.hand_in("ann", why="", when="")
    course.roster(f"username,name,section\nann,{MARKUP},{MARKUP}")
    course.decide(f"ann,a_sum,1,{MARKUP}")
    course.grade()
    server, requests, shown = serve(), [], set()
    page.set_viewport_size({"width": 375, "height": 700})
    page.on("request", lambda request: requests.append(request.url))
    waiting = [server.address]
    for address in waiting:
        assert page.goto(address).status == 200
        assert page.locator("img, script:not([src='keys.js'])").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, address
        if MARKUP in page.text_content("main"):
            shown.add(address.removeprefix(server.address).partition("?")[0])
        links = page.eval_on_selector_all("a", "all => all.map(a => a.href.split('#')[0])")
        waiting += [link for link in dict.fromkeys(links) if link not in waiting]
    assert shown >= {"student", "class", "written", "alike", "decisions"}
    assert all(address.startswith(server.address) for address in requests)
