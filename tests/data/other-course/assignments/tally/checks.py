from autograder.definitions import holds, require


def some_numbers(draw):
    return (draw.whole_numbers(draw.integer(1, 6)).tolist(),)


@holds("running", points=1, given=some_numbers)
def goes_on(running, numbers):
    """One more number gives one more sum."""
    require(running([*numbers, 5]) == [*running(numbers), sum(numbers) + 5], "It does not.")
