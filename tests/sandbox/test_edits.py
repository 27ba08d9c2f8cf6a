"""The small edits that a worker tries."""

from autograder.sandbox.messages import Program, WhichEdit
from autograder.sandbox.session import Session, Way
from autograder.sandbox.values import pack, unpack

EVERY_KIND = """
KEPT = []
def f(v, seen=[]):
    "A docstring."
    total, *rest = 0, *v
    for at, x in enumerate(v):
        if x > 1 and not at or x is None:
            total += x * 2 / len(v) - 1
            seen.append([y for y in v[1:] if y])
    while total < 0:
        print(*v)
    try:
        with np.errstate(all="ignore"):
            KEPT.append(f"{math.sqrt(sum(v)):.2f}" if v else {1: lambda z: z})
    except NameError:
        pass
    return total + np.array([v])[0, -1]
"""


def test_every_edit_of_any_statement_has_a_line_and_leaves_the_function_as_it_was(launch):
    call = [pack(([2, 3],))]
    with Session(launch, Program(EVERY_KIND, ("f",))) as session:
        count = session.edit("f", 0).count
        lines = {session.edit("f", number).line for number in range(count)}
        ways = (Way(edit=WhichEdit("f", number), steps=999) for number in range(count))
        replies = [session.call("f", call, way)[0] for way in ways]
        assert unpack(session.call("f", call, Way())[0].value) == 4
    assert lines == {0, 3, *range(5, 16), 17}
    assert not any(reply.error.stopped for reply in replies if reply.error)
    assert len({reply.value for reply in replies}) > 10
