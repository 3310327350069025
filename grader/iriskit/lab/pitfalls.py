"""Panels: what goes wrong."""

import numpy as np

from iriskit.lab import figures
from iriskit.lab.workshop import SEED, Drawn, Workshop, panel

TITLE = "What goes wrong"


def _accuracies(scores: dict[str, np.floating]) -> figures.Bars:
    return figures.bars({label: float(score) for label, score in scores.items()}, 1, "{:.1%}")


@panel(
    "A split with no shuffle",
    "What would the model have to see to get those rows right?",
    "stratified_split knn_predict",
)
def unshuffled(lab: Workshop) -> Drawn:
    (X, y), (X_train, y_train, X_test, y_test) = lab.sample, lab.split
    cut = len(y_train)
    scores = {
        "in file order": np.mean(lab.knn(X[:cut], y[:cut], X[cut:]) == y[cut:]),
        "stratified": np.mean(lab.knn(X_train, y_train, X_test) == y_test),
    }
    counts = np.bincount(y[:cut], minlength=len(lab.names))
    finding = (
        f"The first {cut} rows hold only {counts.min()} of class {lab.names[counts.argmin()]}."
    )
    return Drawn([_accuracies(scores)], finding)


@panel(
    "One feature in millimetres",
    "The data is the same in any unit. Why does KNN care?",
    "stratified_split knn_predict scale_split",
)
def units(lab: Workshop) -> Drawn:
    X_train, y_train, X_test, y_test = lab.split
    column = int(
        X_train.std(axis=0).argmin() if len(lab.features) <= 4 else X_train.std(axis=0).argmax()
    )
    stretch = np.where(np.arange(len(lab.features)) == column, 10, 1)
    stretched = [X_train * stretch, X_test * stretch]
    versions = {
        "as measured": [X_train, X_test],
        "times 10": stretched,
        "as measured, scaled": lab.arrays("scale_split", 2, X_train, X_test),
        "times 10, scaled": lab.arrays("scale_split", 2, *stretched),
    }
    scores = {
        name: np.mean(lab.knn(train, y_train, test) == y_test)
        for name, (train, test) in versions.items()
    }
    finding = f"Accuracy with {lab.features[column]} multiplied by 10, as from centimetres to millimetres."
    return Drawn([_accuracies(scores)], finding)


@panel(
    "Scoring on the training data",
    "Who is a training row's nearest neighbour?",
    "stratified_split knn_predict",
)
def own_data(lab: Workshop) -> Drawn:
    X_train, y_train, X_test, y_test = lab.split
    ks = [k for k in (1, 3, 5, 9, 15, 21) if k <= len(y_train)]
    curves = {
        name: [np.mean(lab.knn(X_train, y_train, X, k) == y) for k in ks]
        for name, X, y in [
            ("its own training rows", X_train, y_train),
            ("unseen rows", X_test, y_test),
        ]
    }
    own, unseen = (curve[0] for curve in curves.values())
    finding = f"With k = 1, KNN scores {own:.1%} on its own rows and {unseen:.1%} on unseen ones."
    return Drawn([figures.lines(ks, curves, "k", "accuracy")], finding)


@panel(
    "Distances in many dimensions",
    "What is a nearest neighbour worth when this ratio is near 1?",
    "distance_contrast",
    needs_data=False,
)
def dimensions(lab: Workshop) -> Drawn:
    sizes, rng = [1, 2, 4, 10, 30, 100, 300, 1000], np.random.default_rng(SEED)
    ratios = [
        float(lab.array("distance_contrast", rng.random((100, d)), rng.random((10, d))))
        for d in sizes
    ]
    plot = figures.lines(
        sizes, {"random points": ratios}, "dimensions", "nearest / farthest", log="x"
    )
    return Drawn(
        [plot],
        f"The ratio grows from {ratios[1]:.2f} in {sizes[1]} dimensions to {ratios[-1]:.2f} in {sizes[-1]:,}.",
    )
