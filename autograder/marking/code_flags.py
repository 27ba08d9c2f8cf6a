"""What a TA should look at in a student's code, once it has been marked."""

from collections.abc import Iterator, Sequence

from autograder.definitions.typeset import listed
from autograder.marking.code import lacks_a_name
from autograder.model.findings import Flag
from autograder.model.result import Item, Note
from autograder.submission.scripts import Script, calls_by_function, versions


def code_flags(
    script: Script, stubs: str, items: Sequence[Item], notes: Sequence[Note]
) -> Iterator[str]:
    wrong = [item.id for item in items if item.status != "right"]
    if all(item.status == "not attempted" for item in items):
        yield Flag.NOT_STARTED.saying("no function has been written")
    if any(item.status == "timed out" for item in items):
        yield Flag.TIMED_OUT.saying("some code was stopped for taking too long")
    if script.is_notebook:
        # A kernel uses the cell that was run last, but we use the one that is lowest on the page.
        for name in wrong:
            if len(versions(script.source, stubs, name)) > 1:
                yield Flag.DEFINED_TWICE.saying(f"of the versions of {name}, the last was marked")
    if notes and any(item.status == "crashed" or lacks_a_name(item) for item in items):
        yield Flag.NOT_LOADED.saying(notes[0].message)
    written = [item for item in items if item.status not in ("right", "not attempted")]
    if len(written) > 1 and (shared := _shared_code(script.source, stubs, written)):
        helper, users = shared
        yield Flag.SHARED_CODE.saying(
            f"{listed(users)} rely on {helper}, so one slip may have cost points more than once"
        )


def _shared_code(source: str, stubs: str, wrong: list[Item]) -> tuple[str, list[str]] | None:
    """A function that several wrong ones rely on, and that the judge could not answer for."""
    calls, order = calls_by_function(source), list(calls_by_function(stubs))
    users: dict[str, list[str]] = {}
    for item in wrong:
        answered_for = set(order[: order.index(item.id)])
        reached, waiting = {item.id, *item.unanswered}, [item.id]
        while waiting:
            found = calls.get(waiting.pop(), set()) - answered_for - reached
            reached |= found
            waiting += found
        for helper in sorted(reached):
            users.setdefault(helper, []).append(item.id)
    return next(((helper, names) for helper, names in users.items() if len(names) > 1), None)
