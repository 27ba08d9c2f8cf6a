"""What the tutor teaches, in the lesson's order."""

from autograder.definitions import topic

_SPLIT = "Find the impurity of each side. Multiply each by its share of the points, and add."

BAYES = topic(
    "The Bayes classifier",
    why=(
        "Even if we knew the true chances, the less likely class would sometimes come up. That "
        "error cannot be avoided, so it is the mark against which we measure every learner."
    ),
    hints={
        "bayes_class": "It predicts whichever class has a chance above a half.",
        "bayes_rate": (
            "At each input, take the smaller of the two chances. Multiply by the weight, and add."
        ),
        "flip_bayes": "The best that you can do is to follow the rule. When is that wrong?",
    },
    terms={
        "Bayes classifier": (
            "The Bayes classifier knows the true chances, and always predicts the likeliest class."
        ),
        "Bayes error": (
            "The Bayes error is the least error that any classifier can have on new points."
        ),
        "classifier": "A classifier is a rule that predicts a class for each input.",
        "weight": "The weight of an input is how often it comes up.",
        "noise": "Noise is the part of the data that is down to luck, such as a flipped label.",
        "label": "A label is the known class of an example.",
    },
    explain={
        "Why does collecting more training points not lower the Bayes error?": [
            "It comes from the true chances, and not from any sample.",
            "More data only brings a learner closer to it.",
            "To lower it, you need features that say more about the class.",
        ]
    },
)

ONE_NEIGHBOUR = topic(
    "How near 1-NN gets",
    why=(
        "With endless data, 1-NN copies one label that was drawn from the same chances as the "
        "query's. Either of the two can be unlucky. Many voters would outvote the bad luck."
    ),
    hints={
        "nn_limit": (
            "At each input, two labels differ with the chance $2p(1 - p)$. Multiply by the "
            "weight, and add."
        ),
        "pooled_limit": (
            "With endless voters, the likelier class always wins. Which classifier does that?"
        ),
        "flip_limit": (
            "It is wrong when just one of the two labels is flipped: the query's, or the "
            "neighbour's."
        ),
        "how_near": (
            "Were the points new? If so, compare the figure with the Bayes error and with twice "
            "that."
        ),
        "pooled_rows": "Distance 0 means the same x as the query.",
        "pooled_share": "Count the Bs in those rows, and divide by the number of those rows.",
        "same_input": "Do inputs repeat? Is there noise? How many examples have a say?",
        "limit_in_p": (
            "Where labels are flipped, two differ with the chance $2p(1 - p)$. Weight that by "
            "how often it applies."
        ),
        "excess_in_p": (
            "The Bayes error is p, times the share of inputs that are noisy. Subtract that."
        ),
    },
    terms={
        "1-NN": "1-NN predicts the label of the one nearest training point.",
        "kNN": "kNN lets the K nearest training points vote.",
        "limit": (
            "The limit is the value that the error settles at, with more and more training data."
        ),
        "query": "The query is the new point that we want a prediction for.",
        "share": "A share is a count divided by the total, from 0 to 1.",
    },
)

MANY_FEATURES = topic(
    "Too many features",
    why=(
        "Distance gives a say to every feature, useful or not. With many features, even the "
        "nearest point is far away in most of them, so it tells us little."
    ),
    hints={
        "cube_inside": "Multiply the side by itself, once for each feature.",
        "cube_side": "You need the side s for which $s^p$ is that share. Take the pth root.",
        "useless_features": (
            "Add up the variances of all the features. What share of that is the useful one's?"
        ),
        "the_excess": (
            "Look for what is holding it back: noise with few voters, few points, or useless "
            "features."
        ),
    },
    terms={
        "curse of dimensionality": (
            "The curse of dimensionality is that, with many features, no point is really near."
        ),
        "feature": "A feature is one measurement of each example.",
        "variance": "The variance of a feature is its mean squared gap from its mean.",
        "target": "A target is the known number that goes with an example.",
    },
    explain={
        "Why does normalising not rescue kNN from useless features?": [
            "Normalising gives every feature the same spread, and so the same say.",
            "It never looks at the targets, so it cannot tell which features matter.",
            "The useless ones still make up most of each distance.",
        ]
    },
)

SPLITS = topic(
    "Impurity and splits",
    why=(
        "A leaf predicts one class, so we want groups that are nearly all one class. Impurity "
        "measures how mixed a group is, and the best split leaves the least of it."
    ),
    hints={
        "root_gini": "Find the share of each class. Square the shares, and take them from 1.",
        "one_split": _SPLIT,
        "best_threshold": (
            "Try each point that is halfway between neighbouring values. Keep the least impurity."
        ),
        "split_x": _SPLIT,
        "split_y": _SPLIT,
        "better_split": "The better split has the lower impurity.",
        "stump_class": "Find the side that the query is on. It predicts the commonest label there.",
    },
    terms={
        "decision tree": (
            "A decision tree asks a chain of yes-or-no questions, each about one feature."
        ),
        "Gini impurity": "Gini impurity is 1 minus the sum of the squared shares of the classes.",
        "pure": "A group is pure if all its labels are the same.",
        "split": "A split is one question, which sends each point left or right.",
        "threshold": "The threshold is the number that a split compares a feature with.",
    },
    explain={
        "Why is each side of a split weighted by its size?": [
            "A side with one point is always pure, but it says little.",
            "Without weights, cutting off one point would look like a great split.",
        ]
    },
)

TREES = topic(
    "What a tree can draw",
    why="Each split looks at one feature, so a tree can only draw boxes. Each box needs a training "
    "point in it, so a tree cannot show more detail than its data.",
    hints={
        "shallowest_tree": (
            "Sketch the region. How many of its edges are there, and is each a threshold on one "
            "feature?"
        ),
        "most_leaves": (
            "Each level doubles the leaves. Each leaf needs its own point and its own input."
        ),
    },
    terms={
        "leaf": "A leaf is the end of a chain of questions, where the tree makes its prediction.",
        "depth": "The depth of a tree is the most questions that it asks about any one point.",
        "max_depth": "`max_depth` is the most questions that a tree may ask about one point.",
        "axis": "An axis is the direction in which just one feature changes.",
        "boundary": "The boundary is the line where the class changes.",
    },
    explain={
        "Why does a tree not need its features to be normalised?": [
            "A split depends only on the order of one feature's values.",
            "A change of units keeps that order, so only the thresholds change.",
        ]
    },
)

REPRESENTATIONS = topic(
    "Simple representations",
    why=(
        "A learner can only work with the numbers that it is given. A simpler description of the "
        "same points can make a hard pattern easy."
    ),
    hints={
        "one_hot": (
            "Find the nearest of the three centres. Put a 1 in its place, and 0 in the others."
        ),
        "new_centre": (
            "Find the points that are nearer to the first centre than to any other. Take their "
            "mean."
        ),
        "simple_representations": "Is a code shorter than the features were? Is most of it 0?",
        "what_methods_give": (
            "How many numbers does each point get, and what does the method do to links between "
            "them?"
        ),
    },
    terms={
        "representation": "A representation is a way of describing each point with numbers.",
        "unsupervised": "An unsupervised method learns from the points alone, with no labels.",
        "low-dimensional": (
            "A low-dimensional representation needs only a few numbers for each point."
        ),
        "sparse": "In a sparse representation, most of each point's numbers are 0.",
        "independent": "Numbers are independent if each tells you nothing about the others.",
        "uncorrelated": "Numbers are uncorrelated if there is no straight-line link between them.",
        "k-means": (
            "k-means puts each point with its nearest centre, and moves each centre to the mean "
            "of its points."
        ),
        "centre": "A centre is the point that stands for one cluster.",
        "code": "A point's code is the list of numbers that a representation gives it.",
        "correlated": (
            "Numbers are correlated if one tends to rise, or to fall, as the other rises."
        ),
        "one-hot code": "A one-hot code has a 1 in one place, and 0 in every other.",
        "PCA": (
            "PCA turns the axes to the directions of most variance, and may keep just the first "
            "few."
        ),
        "z-score": "A z-score says how many standard deviations a value is above the mean.",
    },
    explain={
        "Why is a one-hot code sparse, but not independent?": [
            "All but one of its entries are 0, so it is sparse.",
            "If one entry is 1, you know all the others.",
        ]
    },
)
