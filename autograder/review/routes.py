"""Each address, and what a form that is sent to it does."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import urlencode

import msgspec
from flask import Blueprint, Response, redirect, request
from flask.typing import ResponseReturnValue

from autograder.errors import UserError
from autograder.gradebook.decisions import EVERYONE, READ_AS
from autograder.gradebook.rubrics import NO_COMMENT, NO_TICKS
from autograder.reports.html import templates
from autograder.review import pages
from autograder.review.desk import Desk, Target
from autograder.review.follower import Follower

_SCRIPT = Path(__file__).with_name("keys.js")


def routes(desk: Desk, follower: Follower, lock: Lock) -> Blueprint:
    blueprint = Blueprint("review", __name__)

    def route(rule: str, method: str, act: Callable[[str], ResponseReturnValue]) -> None:
        def one_at_a_time() -> ResponseReturnValue:
            with lock:
                try:
                    desk.refresh()
                    return act(rule)
                except (UserError, OSError) as error:
                    return shown("problem", {"problem": str(error)}), 400

        blueprint.add_url_rule(f"/{rule}", rule or "queue", one_at_a_time, methods=[method])

    def shown(template: str, values: dict[str, Any]) -> str:
        asked = {
            name: value for name, value in request.args.items() if name not in ("saved", "undone")
        }
        return templates.get_template(f"review/{template}.html").render(
            values,
            frozen=desk.frozen,
            follower=follower,
            asked=asked,
            here=request.path.rpartition("/")[2],
            saved=pages.batches(desk).get(request.args["saved"])
            if "saved" in request.args
            else None,
            is_undone="undone" in request.args,
            link=_link,
        )

    def page(name: str) -> str:
        return shown(name or "queue", pages.BY_ADDRESS[name](desk, request.args))

    def change(name: str) -> ResponseReturnValue:
        return _back(_CHANGES[name](desk))

    for name in pages.BY_ADDRESS:
        route(name, "GET", page)
    for name in _CHANGES:
        route(name, "POST", change)
    blueprint.add_url_rule(
        "/keys.js", "script", lambda: Response(_SCRIPT.read_bytes(), mimetype="text/javascript")
    )
    return blueprint


def _link(address: str, kept: dict[str, object] | None = None, /, **changed: object) -> str:
    query = {name: value for name, value in ((kept or {}) | changed).items() if value != ""}
    return f"./{address}?{urlencode(query)}"


def _back(outcome: dict[str, str]) -> ResponseReturnValue:
    """Only ever to one of our own pages."""
    page, _, query = request.form.get("back", "").removeprefix("./").partition("?")
    query, _, place = query.partition("#")
    query = "&".join(filter(None, [query, urlencode(outcome)]))
    return redirect(
        f"./{page if page in pages.BY_ADDRESS else ''}?{query}#{place}".rstrip("#"), 303
    )


def _decide(desk: Desk) -> dict[str, str]:
    form = request.form
    try:
        targets = [
            Target(*msgspec.json.decode(each, type=tuple[str, str, str]))
            for each in form.getlist("about")
        ]
    except msgspec.DecodeError:
        raise UserError(
            "Nothing was saved, because the form was damaged. Reload the page."
        ) from None
    targets = [
        Target(form.get("student", t.student), form.get("item", t.item), t.seen) for t in targets
    ]
    reading = form.get("reading", "").strip()
    value = READ_AS + reading if reading else form.get("value", "")
    return {"saved": desk.decide(targets, value, form.get("reason", ""))}


def _tick(desk: Desk) -> dict[str, str]:
    form = request.form
    key = form.get("question", ""), form.get("text", "")
    pages.writer_of(desk, key)  # It refuses a text that nobody has any more.
    if form.get("was", "") != pages.as_seen(desk, key):
        raise UserError(
            "Nothing was saved, because this answer has been marked since the page was opened. "
            "To change that marking, find it under Decisions."
        )
    target = Target(EVERYONE, "@".join(key))
    ticked = " + ".join(form.getlist("tick")) or NO_TICKS
    return {"saved": desk.decide([target], ticked, form.get("comment", "").strip() or NO_COMMENT)}


def _undo(desk: Desk) -> dict[str, str]:
    desk.undo(request.form.get("batch", ""))
    return {"undone": "yes"}


def _restore(desk: Desk) -> dict[str, str]:
    lost = desk.ledger.lost()
    for batch in (each for each in request.form.getlist("batch") if each in lost):
        desk.restore(lost[batch])
    return {}


_CHANGES = {"decide": _decide, "tick": _tick, "undo": _undo, "restore": _restore}
