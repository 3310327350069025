"""Panels: the data."""

import numpy as np

from iriskit.lab import figures
from iriskit.lab.workshop import Drawn, Workshop, panel

TITLE = "The data"


@panel(
    "Classes and their means",
    "Which class could you pick out from one measurement alone?",
    "class_summary",
)
def class_means(lab: Workshop) -> Drawn:
    counts, means, _ = lab.arrays("class_summary", 3, lab.X, lab.y)
    shown = means[:, lab.shown].T
    shades = (shown - shown.min(axis=1, keepdims=True)) / (
        np.ptp(shown, axis=1, keepdims=True) + 1e-12
    )
    sizes = figures.bars(dict(zip(lab.names, counts.tolist(), strict=True)), form="{:,.0f} rows")
    table = figures.grid("mean", lab.shown_names, lab.names, shown, shades * 0.5)
    return Drawn([sizes, table], f"{counts.sum():,.0f} rows in {len(counts)} classes.")


@panel("Quartiles", "A median far from the middle of its box: what could cause that?", "quartiles")
def quartiles(lab: Workshop) -> Drawn:
    X = lab.X[:, lab.shown]
    values = lab.array("quartiles", X)
    shares = (values - X.min(axis=0)) / np.ptp(X, axis=0)
    rows = [
        (name, low, high, " / ".join(map(figures.short, column)))
        for name, (low, _, high), column in zip(lab.shown_names, shares.T, values.T, strict=True)
    ]
    finding = (
        "Each box runs from the lower to the upper quartile, within its feature's whole range."
    )
    return Drawn([figures.Bars(rows, notches=shares[1].tolist())], finding)


@panel(
    "Two measurements at a time",
    "Is the correlation within one class as strong as the overall one?",
    "pearson_corr",
)
def scatter(lab: Workshop) -> Drawn:
    plots, findings = [], []
    others = [column for column in lab.shown if column not in lab.pair]
    for a, b in [lab.pair, *([others[:2]] if len(others) > 1 else [])]:
        plots.append(lab.scatter(a, b))
        r = lab.array("pearson_corr", lab.X[:, a], lab.X[:, b])
        findings.append(
            f"{lab.features[a].capitalize()} and {lab.features[b]} correlate at {r:.3f}."
        )
    return Drawn(plots, " ".join(findings))


@panel(
    "The correlation map",
    "Naive Bayes takes features to be independent. Which pair strains that most?",
    "corr_matrix",
)
def correlations(lab: Workshop) -> Drawn:
    r, names = lab.array("corr_matrix", lab.X[:, lab.shown]), lab.shown_names
    a, b = np.unravel_index(np.triu(abs(r), 1).argmax(), r.shape)
    is_wide = len(names) > 5
    columns = [str(number) for number in range(1, len(names) + 1)] if is_wide else names
    rows = (
        [f"{name} ({number})" for name, number in zip(names, columns, strict=True)]
        if is_wide
        else names
    )
    finding = f"The strongest pair is {names[a]} and {names[b]}, at {r[a, b]:.3f}."
    return Drawn([figures.grid("r", rows, columns, r, r, "{:.2f}")], finding)


@panel(
    "Which features separate the classes",
    "Would KNN do better or worse without the last of these?",
    "feature_separation",
)
def separation(lab: Workshop) -> Drawn:
    shares = lab.array("feature_separation", lab.X, lab.y)
    best = np.argsort(-shares)[: len(lab.shown)]
    chart = figures.bars({lab.features[column]: shares[column] for column in best}, 1, "{:.2f}")
    return Drawn(
        [chart],
        f"{shares[best[0]]:.0%} of the variation in {lab.features[best[0]]} lies between "
        "the classes.",
    )
