"""Concept questions. Each has four versions, with a different right option in each."""

from math import cos, radians, sin

from autograder.definitions import MultipleChoice, Numbers, concept, table


@concept(practise=True)
def two_goals(numbers: Numbers) -> MultipleChoice:
    """Least error, most variance."""
    reply = "For each direction, the squared codes and the squared errors add up to the same total."
    among = {
        "p-is-better": ("P has more variance, and P has less error.", reply),
        "q-is-better": ("Q has more variance, and Q has less error.", reply),
        "equally-good": ("They have equal variances, and equal errors.", reply),
        "impossible": (
            "One of these figures must be a mistake.",
            f"{reply} Neither can be above it.",
        ),
    }
    right, total = numbers.in_turn("version", among), numbers.integer("total", 60, 160)
    codes, gap = numbers.integer("codes", 20, 45), numbers.integer("gap", 3, 12)
    error = total - codes + {"p-is-better": gap, "q-is-better": -gap}.get(right, 0)
    why = (
        f"The squared codes of Q add up to ${total} - {error} = {total - error}$, against {codes} "
        "for P. Whichever keeps more variance must lose less, because the total is fixed."
    )
    if right == "impossible":
        error = total + gap
        why = (
            f"By Pythagoras, the errors are a part of the total. So {error} cannot be above "
            f"{total}."
        )
    among["goals-differ"] = (
        "One has more variance, and the other has less error.",
        f"{reply} So the goals agree.",
    )
    ask = (
        f"The squared lengths of some centred points add up to {total}. Along direction P, their "
        f"squared codes add up to {codes}. With direction Q, their squared errors add up to "
        f"{error}. How do P and Q compare?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def how_related(numbers: Numbers) -> MultipleChoice:
    """Uncorrelated or independent."""
    sign = "Centre x and y, and add up their products to get the sign of the covariance."
    among = {
        "independent": (
            "They are independent: x tells you nothing about y.",
            "Then each value of x would come with the same values of y.",
        ),
        "only-uncorrelated": (
            "They are uncorrelated, but x tells you something about y.",
            f"{sign} If it is 0, ask whether each x comes with the same values of y.",
        ),
        "positive": ("They are correlated: y tends to rise with x.", sign),
        "negative": ("They are correlated: y tends to fall as x rises.", sign),
    }
    right = numbers.in_turn("version", among)
    middle, step = numbers.integer("middle", 4, 9), numbers.integer("step", 1, 3)
    low, mid, high = sorted(numbers.sample("ys", range(1, 10), 3))
    ys, why = {
        "independent": (
            (low, high) * 3,
            f"Every x comes with both {low} and {high}, equally often. "
            "So x tells you nothing about y, and the covariance is 0 too.",
        ),
        "only-uncorrelated": (
            (mid, high, low, low, mid, high),
            "The left and right halves mirror each other, so the covariance is 0. But x = "
            f"{middle} tells you that y = {low}. PCA's codes can be linked in just this way.",
        ),
        "positive": (
            (low, mid, low, high, mid, high),
            "The largest x has larger values of y than the smallest x has. So the covariance is "
            "positive, and PCA would turn the axes to remove it.",
        ),
        "negative": (
            (mid, high, low, high, low, mid),
            "The largest x has smaller values of y than the smallest x has. So the covariance is "
            "negative, and PCA would turn the axes to remove it.",
        ),
    }[right]
    xs = [middle + step * place for place in (-1, -1, 0, 0, 1, 1)]
    ask = (
        "Each of these six points is equally likely. How are x and y "
        f"related?\n\n{table({'x': xs, 'y': ys})}"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def why_centre(numbers: Numbers) -> MultipleChoice:
    """With and without centring."""
    lines = {"across": (1, 0), "up": (0, 1), "rising": (1, 1), "falling": (1, -1)}
    reply = (
        "The SVD finds the best line through the origin. Ask where the cloud is, seen from the "
        "origin, when the SVD is taken."
    )
    among = {name: (f"Close to the direction of {line}.", reply) for name, line in lines.items()}
    right = numbers.in_turn("version", among)
    other = numbers.choice("other", [name for name in lines if name != right])
    is_centred, far = (
        numbers.choice("is_centred", (True, False)),
        50 * numbers.integer("far", 6, 40),
    )
    shape, place = (lines[right], lines[other]) if is_centred else (lines[other], lines[right])
    why = (
        "Centring moves the cloud to the origin, so the best line follows its long side."
        if is_centred
        else "The line must go through the origin and pass near the far-off cloud, so the cloud's "
        "own shape hardly matters."
    )
    ask = (
        f"A thin cloud of points is 10 units long, in the direction of {shape}. Its mean is "
        f"{far * place[0], far * place[1]}. You take the SVD "
        f"{'after' if is_centred else 'without'} centring. Where does the first direction lie?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def two_programs(numbers: Numbers) -> MultipleChoice:
    """Two programs, two answers."""
    among = {
        "opposite": (
            "It is right too. Its codes just have the opposite sign.",
            "That is so only when every entry changes sign, and nothing else changes.",
        ),
        "not-unit": (
            "It has the right line, but the wrong length.",
            "Then both entries would be multiplied by one number, other than 1 or -1.",
        ),
        "second-component": (
            "It has given the second component in place of the first.",
            "The second component is at right angles to the first, so their dot product would be "
            "0.",
        ),
        "another-line": (
            "It has given a line that is neither of the two components.",
            "Check whether it is a multiple of the right one, and whether their dot product is 0.",
        ),
    }
    right = numbers.in_turn("version", among)
    angle = radians(numbers.choice("angle", [*range(12, 36), *range(55, 79)]))
    x, y = round(cos(angle), 2), round(sin(angle), 2) * numbers.choice("sign", (1, -1))
    times = numbers.choice("times", (-3, -2, 2, 3))
    (u, v), why = {
        "opposite": (
            (-x, -y),
            "Both entries change sign, so it is the same line. The code changes "
            "sign too, and the reconstruction stays the same.",
        ),
        "not-unit": (
            (times * x, times * y),
            f"It is {times} times the right component. So it lies "
            f"along the same line, but its length is {abs(times)}.",
        ),
        "second-component": (
            (-y, x),
            f"The dot product is ${-x * y:.4f} + ({x * y:.4f}) = 0$, and "
            "its length is 1. With two features, that makes it the second component.",
        ),
        "another-line": (
            (-x, y),
            "Only one entry changes sign, which mirrors the line. The dot "
            f"product is {y * y - x * x:.2f}, so they are not at right angles either.",
        ),
    }[right]
    ask = (
        "Some points have two features, and unequal eigenvalues. Their first component is "
        f"({x:.2f}, {y:.2f}). Another program says that it is ({u:.2f}, {v:.2f}). What is true of "
        "that program?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def changing_units(numbers: Numbers) -> MultipleChoice:
    """Changing units."""
    reply = (
        "Work out the new matrix first. Multiplying x by a number multiplies its variance by the "
        "square of that number."
    )
    among = {
        "along-x": ("It lies along the x axis.", reply),
        "along-y": ("It lies along the y axis.", reply),
        "diagonal": ("It lies halfway between the axes.", reply),
        "any": ("Every direction is equally good.", reply),
    }
    right = numbers.in_turn("version", among)
    a, times = numbers.integer("a", 2, 12), numbers.choice("times", (2, 3, 4, 5, 10))
    gap, new = a * numbers.integer("gap", 1, times - 1), a * times**2
    b = numbers.integer("b", 1, a) * (right == "diagonal")
    c = new + {"along-x": -gap, "along-y": gap}.get(right, 0)
    ending = {
        "along-x": "The covariance is 0, and x now has the larger variance.",
        "along-y": "The covariance is 0, and y still has the larger variance.",
        "diagonal": (
            "The variances are equal and the covariance is positive, so (1, 1) has the most "
            "variance."
        ),
        "any": (
            "The variances are equal and the covariance is 0, so every direction has the same "
            "variance."
        ),
    }[right]
    ask = (
        f"The features x and y have the covariance matrix `[[{a}, {b}], [{b}, {c}]]`. A change of "
        f"units then multiplies every x by {times}. Where is the first component now?"
    )
    why = f"The new matrix is `[[{new}, {b * times}], [{b * times}, {c}]]`. {ending}"
    return MultipleChoice(ask, right, why, among)
