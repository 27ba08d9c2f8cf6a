"""Concept questions. Every option is the right one in some version, so none looks more right."""

import random

from autograder.definitions import MultipleChoice, Numbers, concept, table


@concept(practise=True)
def how_near(numbers: Numbers) -> MultipleChoice:
    """1-NN and the Bayes error."""
    bounds = "On new points, the limit of 1-NN is from one to two times the Bayes error."
    among = {
        "too-low": (
            "It cannot be right, because it is too low.",
            f"{bounds} Were these points new?",
        ),
        "too-high": ("It cannot be right, because it is too high.", bounds),
        "in-range": (
            "It can be right, as an error on new points.",
            f"{bounds} Were these points new?",
        ),
        "not-new": (
            "It can be right, but only because the points were not new.",
            "These points were new. Only a training error can be below the Bayes error.",
        ),
    }
    right, bayes = numbers.in_turn("version", among), numbers.integer("bayes", 8, 20)
    gap, count = numbers.integer("gap", 2, 5), numbers.integer("millions", 2, 9)
    error, why = {
        "too-low": (
            bayes - gap - 2,
            f"On new points, no classifier beats the Bayes error of {bayes}%.",
        ),
        "too-high": (
            2 * bayes + gap + 2,
            f"The limit is at most twice the Bayes error, which is {2 * bayes}%.",
        ),
        "in-range": (
            bayes + gap,
            f"It is between {bayes}% and {2 * bayes}%. Twice the Bayes error is only a bound.",
        ),
        "not-new": (
            0,
            "Each training point is its own nearest neighbour. That says nothing of new points.",
        ),
    }[right]
    which = "of its training points" if right == "not-new" else "points that it had not seen"
    ask = (
        f"The Bayes error is {bayes}%, and no input ever repeats. A 1-NN classifier has "
        f"practically endless training data. A report says that it got {error}% wrong, on {count} "
        f"million {which}. What do you make of that figure?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def the_excess(numbers: Numbers) -> MultipleChoice:
    """Where the error comes from."""
    among = {
        "more-voters": (
            "Letting more neighbours vote.",
            "That helps when K is small and the labels are noisy.",
        ),
        "more-points": (
            "Collecting ten times as many points.",
            "That helps most when there are few features, and too few points to trace the "
            "boundary.",
        ),
        "fewer-features": (
            "Dropping some of the features.",
            "That helps when useless features decide the distances.",
        ),
        "nothing": (
            "No change of K, points or features can help.",
            "That is so only when the error is down to the Bayes error.",
        ),
    }
    right = numbers.in_turn("version", among)
    flip, count = numbers.integer("flip", 10, 30), numbers.integer("count", 12, 40)
    limit = round(2 * flip * (100 - flip) / 100)
    points, useless, noise, k, error, why = {
        "more-voters": (
            f"{count} million",
            0,
            flip,
            1,
            limit,
            "1-NN copies one noisy label, however "
            f"near it is. More voters would bring the error down towards {flip}%.",
        ),
        "more-points": (
            f"{count}",
            0,
            0,
            1,
            flip,
            "There is no noise to outvote, and no feature is useless. "
            "There are just too few points to trace the boundary.",
        ),
        "fewer-features": (
            f"{count}00",
            10 * count,
            0,
            15,
            30 + flip // 2,
            "The useless features make up "
            "nearly all of each distance. Ten times as many points would hardly change that.",
        ),
        "nothing": (
            f"{count} million",
            0,
            flip,
            10 * count + 1,
            flip,
            f"The flipped labels make the Bayes error {flip}%, and no classifier can do better.",
        ),
    }[right]
    ask = (
        f"Two classes have a wavy boundary in 2 useful features. There are {useless or 'no'} "
        f"useless features, and {points} training points. {f'{noise}% of the' if noise else 'No'} "
        f"labels are flipped at random. With K = {k}, the error on new points is {error}%. Which "
        "change would help most?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def same_input(numbers: Numbers) -> MultipleChoice:
    """Neighbours with the same input."""
    among = {
        "zero": (
            "The error falls to 0.",
            "That needs labels with no noise, and inputs that repeat.",
        ),
        "bayes": (
            "The error falls to the Bayes error, which is above 0.",
            "That needs noisy labels, inputs that repeat, and a vote by all the examples that "
            "match.",
        ),
        "one-nn": (
            "The error settles at a level above the Bayes error.",
            "That happens when one noisy label is copied, so that nothing outvotes the noise.",
        ),
        "no-voters": (
            "The method fails, because no example ever matches.",
            "If there are only a few possible inputs, each one comes up again and again.",
        ),
    }
    right = numbers.in_turn("version", among)
    top, flip = numbers.integer("top", 5, 60), numbers.integer("flip", 10, 35)
    inputs = "real number" if right == "no-voters" else "whole number"
    noise = (
        "No label is flipped"
        if right == "zero"
        else f"Then {flip}% of the labels are flipped at random"
    )
    method = "copy the label of one of them" if right == "one-nn" else "let them all vote"
    why = {
        "zero": "Every input comes up in the end, and its label is always the true one.",
        "bayes": (
            f"Each input gets many voters, so the likelier class wins. The {flip}% of flipped "
            "queries remain."
        ),
        "one-nn": (
            "The copied label can be flipped as well as the query's. More data does not change "
            "that."
        ),
        "no-voters": (
            "A real number never comes up twice, so nothing is at distance 0. Here K must grow "
            "instead."
        ),
    }[right]
    ask = (
        f"The input is a random {inputs} from 1 to {top}, and a fixed rule gives its class. "
        f"{noise}. You find the examples with exactly the query's input, and {method}. What "
        "happens with more and more data?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def useless_features(numbers: Numbers) -> MultipleChoice:
    """One useful feature among many."""
    reply = (
        "Each feature adds to a squared distance in proportion to its variance. Add up all the "
        "variances."
    )
    shares = {f"share-{percent}": percent for percent in (1, 10, 50, 90)}
    among = {name: (f"About {percent}%.", reply) for name, percent in shares.items()}
    right = numbers.in_turn("version", among)
    each, count = numbers.integer("each", 1, 9), numbers.integer("count", 2, 9)
    useful, count = {
        1: (each * count, 99 * count),
        10: (each * count, 9 * count),
        50: (each * 5 * count, 5 * count),
        90: (each * 9 * count, count),
    }[shares[right]]
    ask = (
        f"The target depends on one feature, whose variance is {useful}. There are also {count} "
        f"useless features, each with the variance {each}. On average, how much of a squared "
        "distance comes from the useful feature?"
    )
    total = useful + count * each
    why = (
        f"The variances add up to ${useful} + {count} \\times {each} = {total}$. The useful share "
        f"is ${useful}/{total}$, which is {shares[right]}%. The smaller it is, the less the "
        "neighbours tell you."
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def shallowest_tree(numbers: Numbers) -> MultipleChoice:
    """What a tree can draw."""
    reply = "Sketch the region. Each question can make one cut, which must be parallel to an axis."
    among = {
        "depth-1": ("A tree of depth 1.", reply),
        "depth-2": ("A tree of depth 2.", reply),
        "depth-3": ("A tree of depth 3.", reply),
        "no-tree": ("No tree of any depth.", reply),
    }
    right = numbers.in_turn("version", among)
    a, b, c = sorted(numbers.sample("cuts", range(2, 30), 3))
    one_cut, slanted = (
        "One threshold on one feature is the whole boundary.",
        (
            "The boundary is slanted, and every cut is parallel to an axis. A staircase can get "
            "close, but some points always land on the wrong side."
        ),
    )
    two, three = (
        f"The region has {n} straight edges, and each needs its own question on the way to it."
        for n in ("two", "three")
    )
    rule, third, why = {
        "depth-1": (
            (f"y - x > {a}", ", and also y - x", one_cut),
            (f"x + y > {c}", ", and also x + y", one_cut),
        ),
        "depth-2": ((f"x > {a} and y > {c}", "", two), (f"{a} < x < {c}", "", two)),
        "depth-3": (
            (f"{a} < x < {c} and y > {b}", "", three),
            (f"x < {b} and {a} < y < {c}", "", three),
        ),
        "no-tree": (
            (f"y - x > {a}", f", and also {b}x", slanted),
            (f"x + y > {c}", f", and also {b}y", slanted),
        ),
    }[right][numbers.integer("rule", 0, 1)]
    ask = (
        f"x and y can be any real numbers. The class is 1 exactly when {rule}. A tree may ask "
        f"about x and y{third}. What is the shallowest tree that is right for every possible "
        "point?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def most_leaves(numbers: Numbers) -> MultipleChoice:
    """How many leaves."""
    reply = "Work out how many leaves each of the four would allow, and take the least."
    among = {
        "depth": ("The depth limit.", f"Each level can double the leaves. {reply}"),
        "points": (
            "The number of training points.",
            f"Each leaf holds at least one point. {reply}",
        ),
        "inputs": ("The number of possible inputs.", f"Equal inputs always share a leaf. {reply}"),
        "purity": (
            "The rule that a pure group is never split.",
            f"Random labels stay mixed for long. {reply}",
        ),
    }
    right = numbers.in_turn("version", among)
    depth = numbers.integer("depth", *((3, 4) if right == "depth" else (8, 12)))
    points = numbers.integer("points", *((20, 45) if right == "points" else (150, 400)))
    values = numbers.integer("values", *((3, 6) if right == "inputs" else (20, 40)))
    labels = "Each label is picked at random"
    why = (
        f"The depth allows $2^{{{depth}}} = {2**depth}$ leaves, the points allow {points}, and the "
        f"possible inputs allow ${values} \\times {values} = {values**2}$."
    )
    if right != "purity":
        why += " Random labels may stay mixed until each point is alone, so purity bounds nothing."
    else:
        labels = (
            f"The label is 1 exactly when the first feature is above {values // 2}, and otherwise 0"
        )
        why += " But one split makes both sides pure, so there are just 2 leaves."
    ask = (
        f"You grow a tree on {points} points, with `max_depth={depth}`. There are 2 features, "
        f"each a random whole number from 1 to {values}. {labels}. Each of these puts an upper "
        "bound on the number of leaves. Which bound is the smallest?"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def simple_representations(numbers: Numbers) -> MultipleChoice:
    """Simple representations."""
    reply = (
        "Compare the length of a code with the number of features. Then count the zeros in a code."
    )
    among = {
        "low-dimensional": ("It is low-dimensional, but not sparse.", reply),
        "sparse": ("It is sparse, but not low-dimensional.", reply),
        "both": ("It is both low-dimensional and sparse.", reply),
        "neither": ("It is neither low-dimensional nor sparse.", reply),
    }
    right = numbers.in_turn("version", among)
    is_low, is_sparse = right in ("low-dimensional", "both"), right in ("sparse", "both")
    features = numbers.integer("features", *((100, 900) if is_low else (2, 4)))
    zeros = 6 if is_sparse else 1

    def code(rng: random.Random) -> list[int]:
        return rng.sample([0] * zeros + rng.choices(range(1, 10), k=8 - zeros), 8)

    codes = {f"Code of {name}": numbers.once(name, code) for name in "PQR"}
    why = (
        f"A code has 8 numbers where a point had {features}, so it is {'' if is_low else 'not '}"
        f"low-dimensional. With {zeros} of the 8 at 0, it is {'' if is_sparse else 'not '}sparse."
    )
    ask = (
        f"Some points have {features} features. A new representation gives each one a code, and "
        "these three are typical. Compared with the features, what kind is "
        f"it?\n\n{table(codes, 'Entry')}"
    )
    return MultipleChoice(ask, right, why, among)


@concept(practise=True)
def what_methods_give(numbers: Numbers) -> MultipleChoice:
    """What each method gives."""
    among = {
        "one-hot": (
            "Mostly zeros, and the numbers depend on each other.",
            "That needs codes that are mostly zeros.",
        ),
        "few-components": (
            "Fewer numbers than features, and they are uncorrelated.",
            "That needs a method that removes correlation, and keeps fewer numbers than there "
            "were features.",
        ),
        "all-components": (
            "As many numbers as features, and they are uncorrelated.",
            "That needs a method that removes correlation, and keeps as many numbers as there "
            "were features.",
        ),
        "z-scores": (
            "As many numbers as features, and they are just as correlated.",
            "That is what you get if each feature is only shifted and stretched by itself.",
        ),
    }
    right = numbers.in_turn("version", among)
    features, few = numbers.integer("features", 12, 90), numbers.integer("few", 2, 6)
    method, why = {
        "one-hot": (
            f"the one-hot code from k-means with {10 * few} centres",
            "All but one of the entries are 0. If one entry is 1 then you know all the others, "
            "so they are not independent.",
        ),
        "few-components": (
            f"its code from PCA with {few} components",
            f"A code has {few} numbers in place of {features}. PCA's codes are uncorrelated, "
            "though they may not be independent.",
        ),
        "all-components": (
            f"its code from PCA with {features} components",
            "Keeping every component only "
            "turns the axes. That removes the correlation, but it saves no numbers.",
        ),
        "z-scores": (
            "its z-scores",
            "Normalising changes each feature's units. It does not change how "
            "the features move together.",
        ),
    }[right]
    ask = (
        f"Some points have {features} correlated features. You replace each point by {method}. "
        "What are the new descriptions like?"
    )
    return MultipleChoice(ask, right, why, among)
