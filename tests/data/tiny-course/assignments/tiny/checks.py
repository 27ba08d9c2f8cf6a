from autograder.definitions import holds, require


def some_values(draw):
    return (draw.decimals(draw.integer(2, 6)),)


@holds("average", points=10, given=some_values)
def is_in_range(average, values):
    """A mean is between the smallest value and the largest."""
    require(values.min() - 1e-3 <= average(values) <= values.max() + 1e-3, "It is outside.")
