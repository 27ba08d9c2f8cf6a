"""Questions on decision trees and k-means, by hand and on the penguins."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from assignments.common.penguins import penguins
from autograder.definitions import (
    SHARE,
    Cell,
    Numbers,
    count_of,
    listed,
    question,
    quotient,
    table,
    tex,
    with_decimal,
)
from reference.limits import solution
from reference.limits.cases import has_one_best_tree
from reference.limits.questions import slips


def impurity(labels: Sequence[str]) -> Fraction:
    return Fraction(2 * labels.count("A") * labels.count("B"), len(labels) ** 2)


def gini_in_full(labels: Sequence[str]) -> str:
    squares = (f"({labels.count(each)}/{len(labels)})^2" for each in "AB")
    return f"1 - {' - '.join(squares)} = {tex(impurity(labels))}"


def sides(values: list[int], labels: list[str], cut: Fraction) -> tuple[list[str], list[str]]:
    pairs = sorted(zip(values, labels, strict=True))
    return [c for x, c in pairs if x <= cut], [c for x, c in pairs if x > cut]


def thresholds(values: list[int]) -> list[Fraction]:
    return [Fraction(low + high, 2) for low, high in pairwise(sorted(set(values)))]


def split_impurity(values: list[int], labels: list[str], cut: Fraction) -> Fraction:
    left, right = sides(values, labels, cut)
    return (len(left) * impurity(left) + len(right) * impurity(right)) / len(labels)


def split_cell(
    name: str, feature: str, values: list[int], labels: list[str], cut: Fraction
) -> Cell:
    left, right = sides(values, labels, cut)
    key, plain_sum = split_impurity(values, labels, cut), impurity(left) + impurity(right)
    terms = (
        rf"\frac{{{len(s)}}}{{{len(labels)}}} \times {tex(impurity(s))}" for s in (left, right)
    )
    return Cell(
        name,
        f"What is the impurity of the split {feature} ≤ {float(cut):g}?",
        key,
        f"The left side has {' '.join(left)}, and the right side has {' '.join(right)}. Their "
        f"impurities are ${gini_in_full(left)}$ and ${gini_in_full(right)}$. Weight those by "
        f"size: ${' + '.join(terms)} = {with_decimal(key)}$.",
        points=2,
        slips={slips.UNWEIGHTED: plain_sum / 2, slips.SUMMED: plain_sum},
        expects=SHARE,
    )


def weights_matter(split: Cell) -> bool:
    return bool(abs(split.key - split.slips[slips.UNWEIGHTED]) >= slips.LEAST_GAP)


@question("A")
def first_split(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Impurity and the best split."""
    count = numbers.integer("count", 5, 7)
    xs = sorted(numbers.sample("xs", range(1, 15), count))
    labels = numbers.sample("labels", "AB" * (count - 2), count)
    found = {cut: split_impurity(xs, labels, cut) for cut in thresholds(xs)}
    best, *others = sorted(found, key=found.__getitem__)
    numbers.require(found[best] < found[others[0]])
    asked = others[numbers.integer("asked", 0, count - 3)]
    share = Fraction(labels.count("A"), count)
    one_split = split_cell("one_split", "x", xs, labels, asked)
    numbers.require(weights_matter(one_split))
    numbers.require(1 - 2 * impurity(labels) >= slips.LEAST_GAP)  # Near 1/2, purity is the same.
    tried = listed(f"${tex(value)}$ at {float(cut):g}" for cut, value in found.items())
    return f"Here are the training points.\n\n{table({'x': xs, 'Label': labels})}", [
        Cell(
            "root_gini",
            "What is the Gini impurity of all the labels?",
            impurity(labels),
            f"Of the {count} labels, A has {labels.count('A')} and B has {labels.count('B')}. So "
            f"the impurity is $1 - ({share})^2 - ({1 - share})^2 = "
            f"{with_decimal(impurity(labels))}$.",
            points=2,
            slips={slips.PURITY: 1 - impurity(labels), slips.MINORITY: min(share, 1 - share)},
            expects=SHARE,
        ),
        one_split,
        Cell(
            "best_threshold",
            "Which threshold gives the best split?",
            best,
            f"The impurities are {tried}. The least is at {float(best):g}.",
            points=2,
            slips={slips.ON_A_VALUE: max(x for x in xs if x < best)},
        ),
    ]


@question("B")
def two_splits(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Choosing between features."""
    size = numbers.integer("size", 7, 9)  # One size alone gives only ten different impurities.
    columns = {name: numbers.sample(name, range(1, 10), size) for name in "xy"}
    labels, query = numbers.sample("labels", "AB" * 6, size), numbers.integers("query", 2, 1, 9)
    cuts = {n: thresholds(columns[n])[numbers.integer(f"cut_{n}", 0, size - 2)] for n in "xy"}
    tenths = tuple(round(10 * split_impurity(columns[n], labels, cuts[n])) for n in "xy")
    numbers.spread("impurities", tenths, list(permutations((2, 3, 4), 2)))
    on_x, on_y = (split_cell(f"split_{n}", n, columns[n], labels, cuts[n]) for n in "xy")
    numbers.require(abs(on_x.key - on_y.key) > Fraction(1, 30))
    numbers.require(weights_matter(on_x) and weights_matter(on_y))

    def reached(feature: str) -> list[str]:
        return sides(columns[feature], labels, cuts[feature])[
            query["xy".index(feature)] > cuts[feature]
        ]

    def leaf(better_split: str) -> str:
        return max("AB", key=reached(better_split).count)

    def better(split_x: Any, split_y: Any) -> str:
        return "x" if split_x < split_y else "y"

    winner = better(on_x.key, on_y.key)
    numbers.require(all(2 * reached(name).count("A") != len(reached(name)) for name in "xy"))
    numbers.require(leaf("x") != leaf("y"))  # Or the wrong split would give the right class.
    count = ("seven", "eight", "nine")[len(labels) - 7]
    return f"Here are {count} training points.\n\n{table({**columns, 'Label': labels})}", [
        on_x,
        on_y,
        Cell(
            "better_split",
            f"Which feature has the better split: x ≤ {float(cuts['x']):g}, or y ≤ "
            f"{float(cuts['y']):g}?",
            winner,
            f"The impurities are about {float(on_x.key):.2f} for x and {float(on_y.key):.2f} for "
            "y. The lower one is better.",
            options=("x", "y"),
            follows=better,
        ),
        Cell(
            "stump_class",
            f"A tree makes only the better of the splits x ≤ {float(cuts['x']):g} and "
            f"y ≤ {float(cuts['y']):g}. What does it predict for {(*query,)}?",
            leaf(winner),
            f"The query reaches the side that has {' '.join(reached(winner))}, so the leaf "
            f"predicts {leaf(winner)}.",
            options=("A", "B"),
            follows=leaf,
        ),
    ]


@question("B")
def one_step(numbers: Numbers) -> tuple[str, list[Cell]]:
    """One step of k-means."""
    xs = sorted(numbers.sample("xs", range(1, 25), 7))
    centres, row = numbers.sample("centres", range(1, 25), 3), numbers.integer("row", 1, 7)
    gaps = [[abs(x - centre) for centre in centres] for x in xs]
    numbers.require(all(sorted(each)[0] < sorted(each)[1] for each in gaps))
    nearest = [each.index(min(each)) for each in gaps]
    members = [x for x, at in zip(xs, nearest, strict=True) if at == 0]
    numbers.require(len(members) in (2, 3) and len(set(nearest)) == 3)
    code = tuple(int(at == nearest[row - 1]) for at in range(3))
    mean = Fraction(sum(members), len(members))
    return f"The three centres, in order, are at {listed(centres)}.\n\n{table({'x': xs})}", [
        Cell(
            "one_hot",
            f"What is the one-hot code of row {row}?",
            code,
            f"Its distances to the centres are {listed(gaps[row - 1])}, so its code is {code}.",
        ),
        Cell(
            "new_centre",
            "Where is the first centre after one step?",
            mean,
            f"The points nearest to it are {listed(members)}. Their mean is "
            f"${quotient(sum(members), len(members))}$.",
            points=2,
            slips={
                slips.SUM_NOT_MEAN: sum(members),
                slips.WITH_OLD_CENTRE: Fraction(sum(members) + centres[0], len(members) + 1),
            },
        ),
    ]


@cache
def penguin_mistakes(step: int, start: int) -> tuple[list[int], bool]:
    """Wrong predictions at depths 1 and 2, and whether every right solution gets these counts."""
    points, labels = penguins()
    held = np.arange(len(labels)) % step == start
    trees = [solution.grow_tree(points[~held], labels[~held], depth) for depth in (1, 2)]
    # A held-out point can sit on a threshold, where the last digit of a halfway point decides.
    counts = [
        [
            int(np.sum(solution.predict_tree(tree, points[held] + nudge) != labels[held]))
            for tree in trees
        ]
        for nudge in (1e-9, -1e-9)
    ]
    return counts[0], counts[0] == counts[1] and has_one_best_tree(points[~held], labels[~held], 2)


@question("B", practise=False)
def real_penguins(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Your code on real data."""
    step = numbers.integer("step", 2, 8)
    start = numbers.integer("start", 0, step - 1)
    (stump, deeper), is_clear = penguin_mistakes(step, start)
    numbers.require(is_clear and deeper > 0)
    numbers.spread("deeper", min(deeper, 7), range(1, 8))
    size = len(range(start, 342, step))
    statement = (
        "Load `penguins.csv` as the lesson shows. Your validation points are the rows where "
        f"`np.arange(342) % {step} == {start}`. Grow trees on all the other rows, with all four "
        "features."
    )
    return statement, [
        Cell(
            "penguins_depth1",
            f"With `max_depth=1`, how many of the {size} validation points are wrong?",
            stump,
            f"{stump} are wrong. Two leaves cannot name three species.",
            slips={slips.ACCURACY: size - stump},
            expects=count_of(size),
        ),
        Cell(
            "penguins_depth2",
            "With `max_depth=2`, how many are wrong?",
            deeper,
            f"Now each species can have a leaf, and the count is {deeper}.",
            points=2,
            slips={slips.ACCURACY: size - deeper},
            expects=count_of(size),
        ),
    ]
