"""The references against SciPy and scikit-learn."""

import ast
import csv
import importlib
import io
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import spatial, stats
from sklearn import datasets, metrics, naive_bayes, neighbors, preprocessing
from sklearn.feature_selection import f_classif

from iriskit.course.known import known_answers
from kit import COURSE

sys.path.insert(0, str(COURSE.root / "solutions"))
IRIS = COURSE.root / "data" / "iris.csv"


class ref:
    """Every reference, by its name."""


for name, chapter in COURSE.chapter_of.items():
    setattr(ref, name, getattr(importlib.import_module(chapter), name))


@pytest.fixture(params=["iris", "wine", "generated"])
def data(request):
    if request.param == "generated":
        return datasets.make_classification(120, 7, n_informative=5, n_classes=4, random_state=0)
    return getattr(datasets, f"load_{request.param}")(return_X_y=True)


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_shipped_data_is_scikit_learns(name):
    X, y, _ = ref.load_table(COURSE.root / "data" / f"{name}.csv")
    theirs = getattr(datasets, f"load_{name}")()
    assert_array_equal(X, theirs.data)
    assert_array_equal(y, theirs.target)


def test_iris_facts():
    X, y, names = ref.load_iris(IRIS)
    assert_allclose(X.sum(axis=0), [876.5, 458.6, 563.7, 179.9])
    assert names == ["setosa", "versicolor", "virginica"]
    assert round(ref.pearson_corr(X[:, 2], X[:, 3]), 3) == 0.963
    knn, bayes = ref.cross_validate(X, y, ref.kfold(150, 5, 0), 5, 1e-9)
    assert knn.mean() > 0.93 and bayes.mean() > 0.93


def test_statistics(data):
    X, y = data
    assert_allclose(ref.pearson_corr(X[:, 0], X[:, 1]), stats.pearsonr(X[:, 0], X[:, 1])[0])
    assert_allclose(ref.corr_matrix(X), np.corrcoef(X.T), atol=1e-12)
    assert_allclose(ref.quartiles(X), stats.mstats.mquantiles(X, alphap=1, betap=1, axis=0))
    ratio = f_classif(X, y)[0] * y.max() / (len(y) - y.max() - 1)
    assert_allclose(ref.feature_separation(X, y), ratio / (1 + ratio))


def test_scaling(data):
    X, _ = data
    assert_allclose(ref.zscore(X), stats.zscore(X), atol=1e-12)
    assert_allclose(ref.minmax(X), preprocessing.minmax_scale(X), atol=1e-12)
    theirs = preprocessing.StandardScaler().fit(X[::2]).transform(X[1::2])
    assert_allclose(ref.scale_split(X[::2], X[1::2])[1], theirs, atol=1e-12)


def test_a_column_of_tenths_is_constant():
    assert_array_equal(ref.zscore(np.full((30, 1), 0.1)), 0)


@pytest.mark.parametrize("kind", ["naive", "rowwise", "matrix"])
def test_distances(data, kind):
    X, _ = data
    ours = getattr(ref, f"euclidean_distance_{kind}")(X, X[:20])
    assert_allclose(ours, spatial.distance.cdist(X[:20], X), atol=1e-6 * X.max())


@pytest.mark.parametrize("k", [1, 4, 9])
def test_neighbours_wherever_there_is_no_tie(data, k):
    X, y = data
    train, test = ref.stratified_split(y, 0.7, 0)
    dists, _ = spatial.KDTree(X[train]).query(X[test], k + 1)
    assert_allclose(ref.KDTree(X[train]).query(X[test], k)[0], dists[:, :k])
    queries = X[test][dists[:, k] - dists[:, k - 1] > 1e-5]
    assert len(queries) > 20
    classifier = neighbors.KNeighborsClassifier(k).fit(X[train], y[train])
    assert_array_equal(ref.knn_predict(X[train], y[train], queries, k), classifier.predict(queries))
    regressor = neighbors.KNeighborsRegressor(k).fit(X[train], X[train, 0])
    assert_allclose(ref.knn_regress(X[train], X[train, 0], queries, k), regressor.predict(queries))
    near, rows = classifier.kneighbors(queries)
    assert_array_equal(np.sort(ref.nearest_in_chunks(X[train], queries, k, 5000)), np.sort(rows))
    assert_array_equal(
        ref.weighted_vote(y[train][rows], near, y.max() + 1),
        classifier.set_params(weights="distance").predict(queries),
    )


def test_bayes_and_metrics(data):
    X, y = data
    ours, theirs = ref.GaussianNB(0).fit(X, y), naive_bayes.GaussianNB(var_smoothing=0).fit(X, y)
    assert_allclose(ours.log_joint(X), theirs.predict_joint_log_proba(X))
    predicted = ref.GaussianNB().fit(X, y).predict(X)
    assert_array_equal(predicted, naive_bayes.GaussianNB().fit(X, y).predict(X))
    matrix = ref.confusion_matrix(y, predicted, y.max() + 1)
    assert_array_equal(matrix, metrics.confusion_matrix(y, predicted))
    assert ref.accuracy(y, predicted) == metrics.accuracy_score(y, predicted)
    counts = abs(X).round()
    ours, theirs = ref.MultinomialNB(0.5), naive_bayes.MultinomialNB(alpha=0.5)
    assert_allclose(ours.fit(counts, y).log_probs_, theirs.fit(counts, y).feature_log_prob_)
    assert_array_equal(ours.predict(counts), theirs.predict(counts))


def spelled(spelling):
    header, *rows = csv.reader(IRIS.read_text().splitlines())
    prefixed = [[*row[:4], f"Iris-{row[4]}"] for row in rows]
    return {
        "uci": [*prefixed, []],
        "seaborn": [header, *rows],
        "kaggle": [["Id", *header], *([n, *row] for n, row in enumerate(prefixed, 1))],
        "r": [["", *header], *([str(n), *row] for n, row in enumerate(rows, 1))],
    }[spelling]


@pytest.mark.parametrize("spelling", ["uci", "seaborn", "kaggle", "r"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("is_european", [False, True])
def test_load_table_reads_iris_however_it_is_saved(tmp_path, spelling, separator, is_european):
    rows = spelled(spelling)
    if is_european:
        rows = [[*row, "", ""] for row in rows]
        empty = [""] * len(rows[0])
        rows = [[str(cell).replace(".", ",") for cell in row] for row in rows]
        rows = [["Iris; measured, in cm", *empty[1:]], empty, *rows, empty]
    stream = io.StringIO()
    quoting = csv.QUOTE_ALL if spelling == "r" else csv.QUOTE_MINIMAL
    csv.writer(stream, delimiter=separator, quoting=quoting).writerows(rows)
    (tmp_path / "iris.csv").write_bytes(stream.getvalue().encode("utf-8-sig"))
    X, y, _ = ref.load_table(tmp_path / "iris.csv")
    assert_array_equal(X, datasets.load_iris().data)
    assert_array_equal(y, datasets.load_iris().target)


def test_load_table_does_not_take_a_thousands_comma_for_a_decimal_one(tmp_path):
    (tmp_path / "wine.csv").write_text('a,b,kind\n14.23,"1,065",red\n')
    with pytest.raises(ValueError, match="line 2: '1,065'"):
        ref.load_table(tmp_path / "wine.csv")


def names_in(code):
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


@pytest.mark.parametrize("name", COURSE.exercises)
def test_known_answers_do_not_lean_on_the_references_of_other_exercises(name):
    """A name at the top of a chapter's file may go when the reference that uses it is tidied."""
    chapter = vars(importlib.import_module(COURSE.chapter_of[name]))
    reference, _, *answers = known_answers(COURSE, name)
    of_others = (
        chapter.keys() - names_in(reference.code) - {name, "np", *COURSE.prerequisites(name)}
    )
    for answer in answers:
        # This one is not Python at all.
        if answer.cause == "foreign_character":
            continue
        nodes = ast.walk(ast.parse(answer.code))
        imported = {node.name for node in nodes if isinstance(node, ast.alias)}
        assert not names_in(answer.code) & of_others - imported, answer.label
