"""Concept questions. Every option is the right one in some version, so none looks more right."""

import random
from math import sqrt

from autograder.definitions import MultipleChoice, Numbers, concept, table
from reference.knn.questions.neighbours import outcome


@concept(practise=True)
def reading_errors(numbers: Numbers) -> MultipleChoice:
    """Bias and variance."""
    among = {
        "high-variance": (
            "K is too small. The model follows the noise, so its variance is high.",
            "Then the training error would be very low, and the validation error well above the "
            "best possible.",
        ),
        "high-bias": (
            "K is too large. The model misses the pattern, so its bias is high.",
            "Then both errors would be well above the best possible, and close to each other.",
        ),
        "about-right": (
            "K is about right. No other K could do much better on new points.",
            "Then the validation error would be just above the best possible.",
        ),
        "leaked": (
            "The test is unfair. Validation points were also used as training points.",
            "The sign of that is a validation error far below the best possible.",
        ),
    }
    right, best = numbers.in_turn("version", among), numbers.integer("best", 12, 22)
    low, gap = numbers.integer("low", 0, 2), numbers.integer("gap", 9, 14)
    training, validation, why = {
        "high-variance": (
            low,
            best + gap,
            "It fits the training points far better than any rule "
            "can fit new points, so it has learnt their noise. This is overfitting.",
        ),
        "high-bias": (
            best + gap + 5,
            best + gap + 5 + low,
            "It does badly even on the training "
            "points, so it is not flexible enough to follow the pattern.",
        ),
        "about-right": (
            best - low,
            best + 1,
            "The validation error is within 1 point of the best "
            "possible, so there is almost nothing left to gain.",
        ),
        "leaked": (
            0,
            low,
            "No fair test on so many points can give an error this far below the "
            "best possible. The points must have found themselves as neighbours.",
        ),
    }[right]
    ask = (
        f"On some noisy data, the best possible error on new points is {best}%. With your K, the "
        f"training error is {training}%. The error on 5,000 validation points is {validation}%. "
        "What is the likeliest explanation?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def large_k(numbers: Numbers) -> MultipleChoice:
    """A large K."""
    among = {
        "always-a": (
            "A wins the vote for every query.",
            "That is certain only if A still wins when every B is among the neighbours.",
        ),
        "always-b": (
            "B wins the vote for every query.",
            "That is certain only if B still wins when every A is among the neighbours.",
        ),
        "always-tied": (
            "The vote is tied for every query.",
            "That is certain only if all the points vote, and the classes are the same size.",
        ),
        "depends": (
            "It depends on where the points and the query are.",
            "Not with this K. Work out the most votes that the smaller class can get.",
        ),
    }
    right = numbers.in_turn("version", among)
    few, extra = numbers.integer("few", 11, 45), numbers.integer("extra", 12, 40)
    step = 2 * numbers.integer("step", 0, 4) + 1
    a, b = numbers.choice("sizes", ((few, few + extra), (few + extra, few)))
    a, b, k = {
        "always-a": (few + extra, few, 2 * few + step),
        "always-b": (few, few + extra, 2 * few + step),
        "always-tied": (few, few, 2 * few),
        "depends": (a, b, 2 * few - step),
    }[right]
    why = (
        f"The smaller class can get at most {few} of the {k} votes. That leaves {k - few} for the "
    )
    why += "larger class. So the smaller class " + (
        "wins where all its points are near, and the larger one can win elsewhere."
        if right == "depends"
        else "can never win, wherever the query is."
    )
    if right == "always-tied":
        why = f"All {k} points vote, wherever the query is. Each class gets {few} votes."
    ask = f"There are {a} training points in class A and {b} in class B. What happens with K = {k}?"
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def trusting_an_error(numbers: Numbers) -> MultipleChoice:
    """Which error to trust."""
    among = {
        "says-nothing": (
            "It is useless. Any labels at all would give this figure.",
            "That is true of K = 1 on its own training points. These points were kept aside.",
        ),
        "too-hopeful": (
            "It is a little too low. These points helped to choose K.",
            "That happens when K is picked because it did well on the very same points.",
        ),
        "fair": (
            "It is fair, and there are enough points to rely on it.",
            "A reliable figure needs many points that played no part in training or in choosing K.",
        ),
        "too-few": (
            "It is fair, but there are too few points to rely on it.",
            "Look again at how many points there are, and at what else they were used for.",
        ),
    }
    right, many = numbers.in_turn("version", among), 50 * numbers.integer("fifties", 10, 40)
    tried, few = numbers.integer("tried", 20, 60), numbers.integer("few", 3, 6)
    chosen = f"You try {tried} values of K on some validation points, and keep the best."
    situation, why = {
        "says-nothing": (
            f"You have {many} training points, all different. You use K = 1, and measure the "
            "error on those points.",
            "Each training point is its own nearest neighbour, so the error is 0 even for random "
            "labels.",
        ),
        "too-hopeful": (
            f"You try {tried} values of K on {many} validation points. You report the least of "
            "those errors.",
            f"The best of {tried} noisy figures was partly lucky, so it tends to be too low.",
        ),
        "fair": (
            f"{chosen} Then you measure its error on {many} points that you had not used.",
            "These points played no part in training or in choosing K, and there are many of them.",
        ),
        "too-few": (
            f"{chosen} Then you measure its error on {few} points that you had not used.",
            f"The points are new, but just one more mistake would change the figure by 1/{few}.",
        ),
    }[right]
    ask = f"{situation} How good is that figure as an estimate of the error on new points?"
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def u_shape(numbers: Numbers) -> MultipleChoice:
    """The U-curve."""
    reply = (
        "Take one error at a time. Training error tends to grow with K. Validation error falls as "
        "K moves towards the bottom of the U, and rises as it moves away."
    )
    among = {
        f"training-{training}-validation-{validation}": (
            f"Training error {training}, and validation error {validation}.",
            reply,
        )
        for training in ("rises", "falls")
        for validation in ("rises", "falls")
    }
    right, best = numbers.in_turn("version", among), 2 * numbers.integer("best", 8, 16) + 1
    tiny, small = numbers.choice("below", ((1, 7), (1, 9), (1, 11), (3, 11), (3, 13)))
    large, huge = 2 * best + 1, 2 * numbers.integer("huge", 70, 120) + 1
    moves = ((large, huge), (tiny, small), (small, tiny), (huge, large))
    old, new = dict(zip(among, moves, strict=True))[right]
    why = (
        f"K {'grows' if new > old else 'shrinks'}, so the model becomes "
        f"{'less' if new > old else 'more'} flexible, and its training error tends to "
        f"{'rise' if new > old else 'fall'}. K moves "
        + (f"towards {best}, down" if right.endswith("falls") else f"away from {best}, up")
        + " the side of the U."
    )
    ask = (
        f"On some noisy data, validation error makes a U, with its bottom at K = {best}. You "
        f"change K from {old} to {new}. What do you expect?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def kinds_of_tie(numbers: Numbers) -> MultipleChoice:
    """Two kinds of tie."""
    is_clear = "Distance alone decides only if the Kth distance is less than the next one."
    among = {
        "no-tie": (
            "Distance alone decides which K rows vote, and one class wins.",
            f"{is_clear} Then count.",
        ),
        "tied-vote": (
            "Distance alone decides which K rows vote, but their vote is tied.",
            f"{is_clear} Then count.",
        ),
        "harmless-tie": (
            "Only one of two equally near rows can vote. The winner is the same with either.",
            "Compare the Kth distance with the next. If they are equal, count the vote both ways.",
        ),
        "deciding-tie": (
            "Only one of two equally near rows can vote. The winner depends on which.",
            "Compare the Kth distance with the next. If they are equal, count the vote both ways.",
        ),
    }
    right = numbers.in_turn("version", among)
    k = numbers.choice(
        "k", (2, 4) if right == "tied-vote" else (3, 4, 5) if right == "no-tie" else (3, 5)
    )
    is_cut = right in ("harmless-tie", "deciding-tie")

    def both_ways(labels: list[str]) -> tuple[str, str]:
        return outcome(labels, range(1, k + 1)), outcome(labels, [*range(1, k), k + is_cut])

    def fitting_labels(rng: random.Random) -> list[str]:
        while True:
            one, other = both_ways(labels := rng.sample("AB" * 4, 7))
            if (one == "tie", one != other) == (right == "tied-vote", right == "deciding-tie"):
                return labels

    labels = numbers.once("labels", fitting_labels)
    distances = sorted(numbers.sample("distances", range(1, 20), 6))
    repeated = k - 1 if is_cut else numbers.choice("repeated", [n for n in range(6) if n != k - 1])
    distances.insert(repeated, distances[repeated])
    one, other = both_ways(labels)
    why = (
        f"Rows {k} and {k + 1} are both at the distance {distances[k]}. With row {k}, {one} wins. "
        f"With row {k + 1}, {other} wins. An odd K does not prevent a tie in distance."
        if is_cut
        else f"Row {k} is nearer than row {k + 1}, so the first {k} rows vote. Their labels are "
        f"{' '.join(labels[:k])}."
    )
    rows = table({"Distance": distances, "Label": labels})
    ask = (
        f"These are the rows nearest to a query. What happens with K = {k}, before any rule for "
        f"ties?\n\n{rows}"
    )
    return MultipleChoice(ask, right, why, among)


def votes_in_widest_tie(classes: int, k: int) -> list[int]:
    """The votes of each class, with as many as possible sharing first place."""
    for leaders in range(classes, 1, -1):
        each, left = divmod(k, leaders)
        others = classes - leaders
        if left <= others * (each - 1):
            rest = [left // others + (at < left % others) for at in range(others)]
            return [each] * leaders + rest
    return []


@concept(practise=True)
def widest_tie(numbers: Numbers) -> MultipleChoice:
    """Ties with more classes."""
    reply = "Try to share out the votes. The leaders get equal numbers, and any other class fewer."
    texts = ("No tie is possible.", "Two classes.", "Three classes.", "Four classes.")
    among = {f"{count}-in-first-place": (text, reply) for count, text in enumerate(texts, 1)}
    right = numbers.in_turn("version", among)
    splits = {
        (classes, k): votes_in_widest_tie(classes, k) for classes in (2, 3, 4) for k in range(5, 61)
    }
    fitting = [
        at
        for at, votes in splits.items()
        if (votes.count(max(votes)) if votes else 1) == int(right[0])
    ]
    classes, k = numbers.choice("situation", fitting)
    why = f"Two equal whole numbers add up to an even number, so {k} votes cannot split equally."
    if votes := splits[classes, k]:
        why = f"The votes can split {', '.join(map(str, votes))}, and no wider tie is possible. "
        why += "An odd K rules out a tied vote only when there are two classes."
    ask = (
        f"There are {classes} classes, and K = {k}. At most how many classes can tie for first "
        "place in the vote?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def skipping_the_root(numbers: Numbers) -> MultipleChoice:
    """Changing the distance."""
    among = {
        "same-order": (
            "It finds the true neighbours of every query.",
            "That needs a score that always grows when the true distance grows.",
        ),
        "reversed-order": (
            "It finds the points that are farthest from the query.",
            "That needs a score that always falls when the true distance grows.",
        ),
        "one-feature-more": (
            "It gives one feature more say than the other.",
            "That needs a score that treats the two features differently.",
        ),
        "ignores-query": (
            "It finds the same points, wherever the query is.",
            "That needs a score that does not use the query at all.",
        ),
    }
    right, c = numbers.in_turn("version", among), numbers.integer("c", 2, 40)
    gaps = "(x - a)^2 + (y - b)^2"
    scores, why = {
        "same-order": (
            (f"{gaps} + {c}", f"{c}({gaps})"),
            "This score grows whenever the distance grows, so the order stays the same. That is "
            "why the square root can be skipped.",
        ),
        "reversed-order": (
            (f"{c} - (x - a)^2 - (y - b)^2", f"{c}/(1 + {gaps})"),
            "This score falls whenever the distance grows, so the order is reversed.",
        ),
        "one-feature-more": (
            (f"{c}{gaps}", f"(x - a)^2 + {c}(y - b)^2"),
            f"One squared gap counts {c} times as much as the other, as if its unit had changed.",
        ),
        "ignores-query": (
            (f"x^2 + y^2 + {c}", f"(x - {c})^2 + (y - {c})^2"),
            "The score has no a or b in it. It measures from one fixed point, and not from the "
            "query.",
        ),
    }[right]
    ask = (
        "For the query (a, b), a program gives each training point (x, y) the score "
        f"${scores[numbers.integer('score', 0, 1)]}$. It takes the K lowest scores. What does it "
        "do?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def why_normalise(numbers: Numbers) -> MultipleChoice:
    """Which feature decides."""
    reply = "Distance uses gaps, so compare the standard deviations. A large mean cancels out."
    among = {f"feature-{n}": (f"Feature {n} decides almost alone.", reply) for n in (1, 2, 3)}
    among["equal-say"] = ("All three have about the same say.", reply)
    right = numbers.in_turn("version", among)
    spreads = numbers.sample("spreads", range(20, 25), 3)
    means = [10 * each for each in numbers.sample("means", range(90, 990), 3)]
    why = "The three standard deviations are close, so typical gaps are too. The means cancel out."
    if right != "equal-say":
        at, times = int(right[-1]) - 1, numbers.integer("times", 9, 14)
        spreads = [spread * (times if n == at else 1) for n, spread in enumerate(spreads)]
        numbers.require(means[at] < max(means))
        why = (
            f"Gaps in feature {at + 1} are about {times} times as large as the others. So their "
            f"squares are about {times**2} times as large. Normalising would give all three an "
            "equal say."
        )
    rows = table({"Mean": means, "Standard deviation": spreads}, "Feature")
    ask = f"These features are not normalised. Which decides who is nearest?\n\n{rows}"
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def whose_statistics(numbers: Numbers) -> MultipleChoice:
    """Whose mean and spread."""
    reply = "For each formula, find the row of the table that its numbers came from."
    among = {
        "training-ruler": ("It is right, and the validation points are a fair test.", reply),
        "shared-ruler": (
            "Both sets have one scale, but validation points helped to set it.",
            reply,
        ),
        "own-rulers": ("Both sets become z-scores, but they have different scales.", reply),
        "no-ruler": ("One set becomes z-scores, but the other keeps its raw units.", reply),
    }
    right = numbers.in_turn("version", among)
    mean, shift = numbers.integer("mean", 30, 90), numbers.choice("shift", (-3, -2, 2, 3))
    spread, other = numbers.sample("spreads", range(6, 19, 2), 2)
    joint = round(sqrt((spread**2 + other**2) / 2 + shift**2), 1)
    sets = {
        "Training": (mean, spread),
        "Validation": (mean + 2 * shift, other),
        "Both together": (mean + shift, joint),
    }
    training, validation, both = (f"(x - {m})/{s:g}" for m, s in sets.values())
    first, second, why = {
        "training-ruler": (
            training,
            training,
            "Both formulas use the training points' numbers, as they should.",
        ),
        "shared-ruler": (
            both,
            both,
            "These numbers come from both sets together. So the "
            "validation points have leaked into the model.",
        ),
        "own-rulers": (
            training,
            validation,
            "Each set uses its own numbers. So one raw value gets "
            "different z-scores in the two sets.",
        ),
        "no-ruler": (
            training,
            f"x - {mean}",
            "The validation values are never divided by the "
            "standard deviation, so they are still in raw units.",
        ),
    }[right]
    rows = "".join(f"\n| {name} | {m} | {s:g} |" for name, (m, s) in sets.items())
    ask = (
        f"A program turns each training value x into ${first}$, and each validation value x into "
        f"${second}$. What is true of it?\n\n| Points | Mean | Standard deviation "
        f"|\n|:--|:-:|:-:|{rows}"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def judging_a_task(numbers: Numbers) -> MultipleChoice:
    """When kNN suits."""
    among = {
        "suits": (
            "It suits this task well.",
            "Check the number of points against the features, the time allowed, and what is "
            "wanted.",
        ),
        "nothing-is-near": (
            "It suits badly: the nearest points will not really be alike.",
            "That is the trouble when there are few points and many features.",
        ),
        "too-slow": (
            "It suits badly: measuring all the distances will take too long.",
            "That is the trouble when a huge table must be searched in very little time.",
        ),
        "no-reasons": (
            "It suits badly: it has no weights or coefficients to read.",
            "That is the trouble when you must say how much each feature matters.",
        ),
    }
    right = numbers.in_turn("version", among)
    count, features = numbers.integer("count", 20, 90), numbers.integer("features", 2, 4)
    plenty, nightly = (
        f"{count},000 examples with {features} useful features",
        "predict 100 new cases each night",
    )
    data, task, why = {
        "suits": (
            plenty,
            nightly,
            "Many points and few features make the neighbours truly near. "
            "There is plenty of time, and kNN needs no formula for the curve.",
        ),
        "nothing-is-near": (
            f"{count} examples with {features}00 features, most of them useless",
            nightly,
            "The useless features decide the distances, and kNN cannot learn to ignore them.",
        ),
        "too-slow": (
            f"{count} million examples with {features} useful features",
            "predict 100 new cases each second, on a watch",
            "Each prediction measures the distance to every one of those millions of points.",
        ),
        "no-reasons": (
            plenty,
            "report how much each feature affects the class",
            "kNN only looks up similar examples. It learns nothing about each feature's effect.",
        ),
    }[right]
    ask = (
        f"You have {data}. The boundary is curved. You must {task}. How well does plain kNN suit "
        "this?"
    )
    return MultipleChoice(ask, right, why, among)
