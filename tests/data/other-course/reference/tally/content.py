from assignments.tally.checks import some_numbers
from reference.tally.solution import letters

from autograder.definitions import mistake, values


def some_text(draw):
    return ("".join(draw.choice("aAbBé z'") for _ in range(draw.integer(3, 80))) + "q",)


@values("letters", points=4)
def counts(draw):
    """It counts."""
    return some_text(draw)


@values("commonest", points=4)
def any_text(draw):
    """It finds them all."""
    return some_text(draw)


@values("power", points=4)
def large(draw):
    """It is exact."""
    return draw.integer(13, 200), draw.choice((False, True))


@values("running", points=3)
def adds(draw):
    """It adds."""
    return some_numbers(draw)


@mistake("commonest", caught_by="any_text")
def least_common(text):
    """You take the smallest count."""
    counts = letters(text)
    return {letter for letter in counts if counts[letter] == min(counts.values())}
