"""Panels on what goes wrong."""

import math

import numpy as np

from iriskit.lab import figures, notation
from iriskit.lab.panel import Drawing, panel

from . import words
from .data_lab import N_SPLITS, SEED, DataLab, K, Split

ACCURACY = f"Accuracy of KNN, k = {K}"


@panel(
    "A split with no shuffle",
    needs=["stratified_split", "knn_predict"],
    question="When is it dangerous to train on the top of a file and test on the rest?",
    answer="When the file is sorted, by class or by anything related to it. The model then sees "
    "little or nothing of the classes that it is tested on. A stratified split gives each class "
    "its share, whatever the order of the file.",
)
def unshuffled(lab: DataLab) -> Drawing:
    X, y, cut = lab.X, lab.y, len(lab.splits[0].y_train)
    scores = {
        "in file order": lab.knn_accuracy([Split(X[:cut], y[:cut], X[cut:], y[cut:])]),
        f"stratified, {N_SPLITS} splits": lab.usual_accuracy,
    }
    sizes = np.bincount(y)
    seen = np.bincount(y[:cut], minlength=len(sizes))
    worst = (seen / sizes).argmin()
    finding = (
        f"In file order, KNN trains on the first {cut} of {lab.rows_used}. They hold "
        f"{seen[worst]} of the {sizes[worst]} in the class {lab.data.classes[worst]}. No class "
        "gets a smaller share."
    )
    return Drawing([figures.bars(scores, ACCURACY, are_shares=True)], finding)


@panel(
    "One feature in another unit",
    needs=["stratified_split", "knn_predict", "scale_split"],
    question="The data means the same in any unit. Why can KNN's answers change?",
    answer="A distance adds up plain numbers, and knows nothing of units. The feature with the "
    "largest numbers decides who is near. Scaling divides each feature by its own spread, which "
    "cancels the unit.",
)
def units(lab: DataLab) -> Drawing:
    data = lab.data
    data.require_two_features()
    # A weak feature, made large enough to drown the others.
    column, spreads = data.ranking[len(data.shown) - 1], data.X.std(axis=0)
    factor = 10 ** min(math.ceil(math.log10(2 * spreads.max() / spreads[column])), 9)
    stretch = np.where(np.arange(len(spreads)) == column, factor, 1)
    stretched = [
        split._replace(X_train=split.X_train * stretch, X_test=split.X_test * stretch)
        for split in lab.splits
    ]

    def scaled(split: Split) -> Split:
        train, test = lab.arrays("scale_split", 2, split.X_train, split.X_test)
        return split._replace(X_train=train, X_test=test)

    scores = {
        "as measured": lab.usual_accuracy,
        f"times {factor:,}": lab.knn_accuracy(stretched),
        "as measured, then scaled": lab.knn_accuracy([scaled(split) for split in lab.splits]),
        f"times {factor:,}, then scaled": lab.knn_accuracy([scaled(split) for split in stretched]),
    }
    finding = (
        f"Here {data.features[column]} alone is multiplied by {factor:,}, as if it had been "
        f"measured in a smaller unit. Each bar covers {N_SPLITS} splits."
    )
    return Drawing([figures.bars(scores, ACCURACY, are_shares=True)], finding)


@panel(
    "Scoring on the training rows",
    needs=["stratified_split", "knn_predict"],
    question="Who is a training row's nearest neighbour?",
    answer="The row itself, at a distance of 0. With k = 1 it can only be wrong if a row of "
    "another class has the same numbers. So this score says nothing about new rows.",
)
def own_rows(lab: DataLab) -> Drawing:
    ks = [k for k in (1, 3, 5, 9, 15, 21) if k <= len(lab.splits[0].y_train)]
    seen = [split._replace(X_test=split.X_train, y_test=split.y_train) for split in lab.splits]
    own = [lab.knn_accuracy(seen, k) for k in ks]
    unseen = [lab.knn_accuracy(lab.splits, k) for k in ks]
    curves = {"its own training rows": own, "unseen rows": unseen}
    on_own, on_unseen = notation.percents([own[0], unseen[0]])
    finding = f"With k = 1, KNN scores {on_own} on its own rows and {on_unseen} on unseen ones."
    return Drawing([figures.lines(ks, curves, "k", "accuracy", "whole", "percent")], finding)


@panel(
    "Distances in many dimensions",
    needs=["distance_contrast"],
    question="What is a nearest neighbour worth when this ratio is near 1?",
    answer="Very little: the nearest point is then almost as far away as the farthest. Real data "
    "is often kinder than random points, because its features move together.",
)
def dimensions(lab: DataLab) -> Drawing:
    sizes, rng = [1, 2, 4, 10, 30, 100, 300, 1000], np.random.default_rng(SEED)
    ratios = [
        float(lab.array("distance_contrast", rng.random((100, size)), rng.random((10, size))))
        for size in sizes
    ]
    curves = {"100 random points": ratios}
    plot = figures.lines(sizes, curves, "dimensions", "nearest / farthest", "log")
    finding = (
        f"From {sizes[1]} dimensions to {sizes[-1]:,}, the ratio "
        f"{words.change(f'{ratios[1]:.2f}', f'{ratios[-1]:.2f}')}."
    )
    return Drawing([plot], finding)
