"""A data set, the ones that come with the course, and which of its parts the pictures show."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from iriskit.course.data_sets import read_table
from iriskit.lab import figures, notation
from iriskit.lab.panel import NotApplicable

FEWEST_OF_A_CLASS = 5
# Models and scatter plots use a sample of about this many rows, and tables this many features.
MOST_SAMPLE_ROWS, MOST_FEATURES_SHOWN = 600, 13

SOURCE = "from the UCI Machine Learning Repository, CC BY 4.0."
# The data sets in data/, each with its credit.
SHIPPED = {
    "iris": f"Iris data: E. Anderson and R. A. Fisher, {SOURCE}",
    "wine": f"Wine data: S. Aeberhard and M. Forina, {SOURCE}",
    "digits": f"Digits data: E. Alpaydin and C. Kaynak, {SOURCE}",
}
DIGIT_SHAPE, FULL_INK = (8, 8), 16


@dataclass
class DataSet:
    """Rows of features, each with a class. Every feature varies."""

    X: np.ndarray
    # For each row, its class as an index into `classes`, and its line in the file.
    y: np.ndarray
    lines: np.ndarray
    features: list[str]
    classes: list[str]
    # What a reader should know of how the file was read.
    notes: list[str] = field(default_factory=list)
    # If the rows are images: True for each pixel that is a feature. The others are always blank.
    pixels: np.ndarray | None = None

    @cached_property
    def sample(self) -> np.ndarray:
        """All the rows, or evenly spaced ones of each class, in file order."""
        share = min(MOST_SAMPLE_ROWS / len(self.y), 1)
        picked = []
        for label in range(len(self.classes)):
            members = np.flatnonzero(self.y == label)
            count = max(round(share * len(members)), FEWEST_OF_A_CLASS)
            picked += members[np.linspace(0, len(members) - 1, count).round().astype(int)].tolist()
        return np.sort(picked)

    @cached_property
    def ranking(self) -> list[int]:
        """The columns, with those first whose classes look furthest apart in a picture."""
        medians = [np.median(self.X[self.y == label], axis=0) for label in range(len(self.classes))]
        apart = np.std(medians, axis=0) / np.maximum(self.X.std(axis=0), 1e-300)
        return np.argsort(-apart, kind="stable").tolist()

    @property
    def shown(self) -> list[int]:
        """The columns that a table has room for."""
        return sorted(self.ranking[:MOST_FEATURES_SHOWN])

    @property
    def shown_note(self) -> str:
        """A sentence to add to a finding, if a table leaves some features out."""
        if len(self.shown) == len(self.features):
            return ""
        return f" The figure has room for {len(self.shown)} of the {len(self.features)} features."

    def require_two_features(self) -> None:
        if len(self.features) < 2:
            raise NotApplicable("It needs two features, and this data has one.")

    @property
    def pair(self) -> tuple[int, int]:
        """Two columns to plot."""
        self.require_two_features()
        first, second = sorted(self.ranking[:2])
        return first, second

    def names(self, columns: list[int]) -> list[str]:
        return [self.features[column] for column in columns]

    def describe_row(self, row: int) -> str:
        return f"{self.classes[self.y[row]]}, line {self.lines[row]}"

    def image(
        self, values: np.ndarray, caption: str = "", tip: str = "", full: float = FULL_INK
    ) -> figures.Picture:
        """One value for each feature, as a picture. Only for data whose rows are images."""
        assert self.pixels is not None
        ink = np.zeros(self.pixels.shape)
        ink[self.pixels] = values / full
        return figures.picture(ink, caption, tip)

    def row_image(self, row: int) -> figures.Picture | None:
        return None if self.pixels is None else self.image(self.X[row])

    def scatter(self, a: int, b: int, ringed: frozenset[int] = frozenset()) -> figures.Plot:
        """The sample's rows, placed by two columns."""
        series: dict[str, list[figures.Point]] = {name: [] for name in self.classes}
        for row in self.sample.tolist():
            x, y = float(self.X[row, a]), float(self.X[row, b])
            tip = (
                f"{self.describe_row(row)}\n{self.features[a]}: {notation.exact(x)}\n"
                f"{self.features[b]}: {notation.exact(y)}"
            )
            point = figures.Point(x, y, tip, self.row_image(row), is_ringed=row in ringed)
            series[self.classes[self.y[row]]].append(point)
        return figures.scatter(series, self.features[a], self.features[b])


def shipped(path: Path) -> DataSet:
    """These files are tidy, so the lab can draw before the learner has written a loader."""
    X, y, classes, headings = read_table(path)
    varies = np.ptp(X, axis=0) > 0
    data = DataSet(
        X[:, varies],
        y,
        lines=np.arange(len(y)) + 2,
        features=[headings[column].replace("_", " ") for column in np.flatnonzero(varies)],
        classes=[name.replace("_", " ") for name in classes],
    )
    if path.stem == "digits":
        data.pixels = varies.reshape(DIGIT_SHAPE)
        data.features = [f"pixel ({row}, {column})" for row, column in np.argwhere(data.pixels)]
        data.notes.append(
            f"Each row is a picture of 8 × 8 pixels. The {np.count_nonzero(~varies)} pixels that "
            "are always blank are left out. A pixel is named by its row and column, from 0."
        )
    return data
