"""Panels that describe the data."""

import numpy as np

from iriskit.lab import figures, notation
from iriskit.lab.panel import Drawing, panel

from . import words
from .data_lab import DataLab
from .dataset import MOST_FEATURES_SHOWN, DataSet

# More columns of means than this would not fit on a phone.
CLASSES_IN_A_TABLE = 4
IMAGES_OF_A_CLASS = 3


def _class_sizes(data: DataSet, sizes: np.ndarray) -> figures.Bars:
    return figures.bars(dict(zip(data.classes, sizes.tolist(), strict=True)), "Rows in each class")


@panel(
    "A first look",
    needs=[],
    question="What makes classes easy or hard for a model to tell apart?",
    answer="A model sees only the numbers. Classes whose rows have clearly different numbers are "
    "easy. Where rows of two classes have nearly the same numbers, any model will make errors.",
)
def first_look(lab: DataLab) -> Drawing:
    data = lab.data
    if data.pixels is not None:
        examples = [
            data.image(data.X[row], name, data.describe_row(row))
            for label, name in enumerate(data.classes)
            for row in np.flatnonzero(data.y == label)[:IMAGES_OF_A_CLASS]
        ]
        finding = f"The first {IMAGES_OF_A_CLASS} rows of each class, straight from the file."
        return Drawing([figures.Gallery(examples)], finding)
    if len(data.features) == 1:
        return Drawing([_class_sizes(data, np.bincount(data.y))], "Counted straight from the file.")
    finding = f"Each mark is one of {lab.rows_used}, straight from the file."
    return Drawing([data.scatter(*data.pair)], finding)


@panel(
    "The average row",
    needs=["average_flower"],
    question="Must any real row look like the average?",
    answer="No. The average mixes all the classes. If one has low values and another has high "
    "ones, the average lies between them, where there may be no row at all.",
)
def average(lab: DataLab) -> Drawing:
    data = lab.data
    means = lab.array("average_flower", data.X)
    finding = f"The mean of each feature over all {len(data.y):,} rows."
    if data.pixels is not None:
        return Drawing([figures.Gallery([data.image(means, "the average row")])], finding)
    chart = figures.bars(dict(zip(data.names(data.shown), means[data.shown], strict=True)))
    return Drawing([chart], finding + data.shown_note)


def _ranges(names: list[str], X: np.ndarray, title: str) -> figures.Bars:
    """From each column's smallest value to its largest, all on one scale."""
    start, width = X.min(), np.ptp(X) or 1
    rows = [
        figures.Bar(
            name,
            (low - start) / width,
            (high - start) / width,
            " to ".join(notation.distinct([low, high])),
        )
        for name, low, high in zip(names, X.min(axis=0), X.max(axis=0), strict=True)
    ]
    return figures.Bars(rows, title)


@panel(
    "Before and after scaling",
    needs=["zscore"],
    question="Why does this matter to a model that measures distances?",
    answer="A distance adds up the differences in all features, so a feature with a wide range "
    "drowns one with a narrow range. After `zscore`, each has a standard deviation of 1, and so "
    "an equal say.",
)
def scaled(lab: DataLab) -> Drawing:
    names, X = lab.data.names(lab.data.shown), lab.X[:, lab.data.shown]
    charts = [_ranges(names, X, "As measured"), _ranges(names, lab.array("zscore", X), "Scaled")]
    finding = f"Each bar runs from a feature's smallest value to its largest, in {lab.rows_used}."
    return Drawing(charts, finding + lab.data.shown_note)


def _mean_tables(data: DataSet, means: np.ndarray) -> list[figures.Figure]:
    by_feature = means[:, data.shown].T
    texts = [notation.distinct(row) for row in by_feature]
    shades = np.array([np.interp(row, (row.min(), row.max()), (0, 0.6)) for row in by_feature])
    tables: list[figures.Figure] = []
    for start in range(0, len(data.classes), CLASSES_IN_A_TABLE):
        part = slice(start, start + CLASSES_IN_A_TABLE)
        cells = [row[part] for row in texts]
        names, tip = data.names(data.shown), "mean {row} of {column}: {text}"
        tables.append(figures.Grid("Means", names, data.classes[part], cells, shades[:, part], tip))
    return tables


@panel(
    "Classes and their means",
    needs=["class_summary"],
    question="Two classes have different means. Does that make them easy to tell apart?",
    answer="Only if the means are far apart compared with the spread within each class. That is "
    "why `class_summary` returns the standard deviations too.",
)
def class_means(lab: DataLab) -> Drawing:
    data = lab.data
    sizes, means, _ = lab.arrays("class_summary", 3, data.X, data.y)
    finding = f"{sizes.sum():,.0f} rows in {len(sizes)} classes."
    if data.pixels is not None:
        images = [data.image(mean, name) for mean, name in zip(means, data.classes, strict=True)]
        return Drawing([_class_sizes(data, sizes), figures.Gallery(images, "Means")], finding)
    finding += " For each feature, a larger mean has a stronger colour." + data.shown_note
    return Drawing([_class_sizes(data, sizes), *_mean_tables(data, means)], finding)


@panel(
    "Quartiles",
    needs=["quartiles"],
    question="What does it mean if a median is far from the middle of its box?",
    answer="Each side of the median holds a quarter of the rows. On the short side they are "
    "packed closely. On the long side they are spread out, or there is a gap between two groups.",
)
def quartiles(lab: DataLab) -> Drawing:
    data = lab.data
    X = data.X[:, data.shown]
    rows = []
    for name, column, found in zip(
        data.names(data.shown), X.T, lab.array("quartiles", X).T, strict=True
    ):
        low, median, high = np.interp(found, (column.min(), column.max()), (0, 1))
        rows.append(figures.Bar(name, low, high, " / ".join(notation.distinct(found)), median))
    finding = (
        "Each box runs from the lower to the upper quartile, within its feature's whole range. "
        "The line is the median."
    )
    return Drawing([figures.Bars(rows)], finding + data.shown_note)


@panel(
    "Which features separate the classes",
    needs=["feature_separation"],
    question="Is a feature with a low score useless?",
    answer="Often it only adds noise to every distance. But the score looks at one feature at a "
    "time, and only at its means. A feature may still help together with another.",
)
def separation(lab: DataLab) -> Drawing:
    data = lab.data
    shares = lab.array("feature_separation", data.X, data.y)
    best = np.argsort(-shares, kind="stable")[:MOST_FEATURES_SHOWN].tolist()
    scores = dict(zip(data.names(best), shares[best], strict=True))
    charts: list[figures.Figure] = [figures.bars(scores, are_shares=True)]
    finding = (
        f"{notation.percent(shares[best[0]])} of the variation in {data.features[best[0]]} lies "
        "between the classes. No feature scores higher." + data.shown_note
    )
    if data.pixels is not None:
        image = data.image(shares, "more ink for a higher score", full=shares.max())
        charts.append(figures.Gallery([image]))
    return Drawing(charts, finding)


@panel(
    "Two features at a time",
    needs=["pearson_corr"],
    question="Is the correlation within one class the same as over all the rows?",
    answer="It need not be. The gaps between the classes can make a correlation, hide one, or "
    "even turn its sign.",
)
def two_features(lab: DataLab) -> Drawing:
    data = lab.data
    pairs = [data.pair]
    if len(data.features) >= 4:
        pairs.append((min(data.ranking[2:4]), max(data.ranking[2:4])))
    findings = [
        f"{notation.fixed(float(lab.array('pearson_corr', data.X[:, a], data.X[:, b])), 3)} for "
        f"{data.features[a]} and {data.features[b]}"
        for a, b in pairs
    ]
    (a, b), within = data.pair, []
    for label, name in enumerate(data.classes):
        x, y = data.X[data.y == label, a], data.X[data.y == label, b]
        if np.ptp(x) and np.ptp(y):
            within.append(f"{notation.fixed(float(lab.array('pearson_corr', x, y)), 2)} in {name}")
    answer = (
        f"For {data.features[a]} and {data.features[b]}, it is {words.listed(within)}."
        if within
        else ""
    )
    finding = f"Over all {len(data.y):,} rows, the correlation is {', and '.join(findings)}."
    return Drawing([data.scatter(*pair) for pair in pairs], finding, answer)


@panel(
    "The correlation map",
    needs=["corr_matrix"],
    question="Naive Bayes takes the features to be independent. Can this map prove it wrong?",
    answer="Not by itself. Naive Bayes assumes independence within each class, and this map mixes "
    "the classes. Where two features move together within a class too, the model counts the same "
    "evidence twice.",
)
def correlations(lab: DataLab) -> Drawing:
    data = lab.data
    data.require_two_features()
    r = lab.array("corr_matrix", data.X)
    firsts, seconds = np.triu_indices(len(r), 1)
    strongest = np.abs(r[firsts, seconds]).argmax()
    a, b = int(firsts[strongest]), int(seconds[strongest])
    columns = sorted(list(dict.fromkeys([a, b, *data.ranking]))[:MOST_FEATURES_SHOWN])
    shown, names = r[np.ix_(columns, columns)], data.names(columns)
    texts = [[notation.fixed(value, 2) for value in row] for row in shown.tolist()]
    finding = (
        f"Among the {len(r)} features, the strongest pair is {data.features[a]} and "
        f"{data.features[b]}, at {notation.fixed(r[a, b], 3)}." + data.shown_note
    )
    tip = "{row} and {column}: {text}"
    return Drawing([figures.Grid("Correlation", names, names, texts, shown, tip)], finding)
