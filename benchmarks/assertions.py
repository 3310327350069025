"""The ordinary assertion tests that nbgrader and otter-grader get, one cell an exercise."""

POINTS = "a = np.array([[0.0, 0], [3, 0], [6, 8]]); b = np.array([[3.0, 4], [0, 0]])\n"
DISTANCES = """\
assert np.shape(F(a, b)) == (2, 3)
assert np.allclose(F(a, b), [[5, 4, 5], [0, 3, 10]])
assert np.allclose(F(a[:1], b), [[5], [0]])
assert np.allclose(np.diag(F(a + 0.1, a + 0.1)), 0, atol=1e-6)
"""

TESTS = {
    "load_iris": """\
import os, tempfile
path = os.path.join(tempfile.mkdtemp(), "flowers.csv")
with open(path, "w") as file: file.write("a,b,c,d,e\\n1,2,3,4,rose\\n\\n5,6,7,8,iris\\n")
X, y, names = load_iris(path)
os.remove(path); os.rmdir(os.path.dirname(path))
assert np.shape(X) == (2, 4)
assert np.allclose(X, [[1, 2, 3, 4], [5, 6, 7, 8]])
assert list(y) == [1, 0]
assert list(names) == ["iris", "rose"]
""",
    "pearson_corr": """\
x, y = np.array([1.0, 2, 3]), np.array([1.0, 3, 2])
assert np.allclose(pearson_corr(x, y), 0.5)
assert np.allclose(pearson_corr(x, -x), -1)
assert np.allclose(pearson_corr(x + 1e8, y + 1e8), 0.5)
assert np.allclose(pearson_corr(x * 1e-6, y * 1e-6), 0.5)
assert np.isnan(pearson_corr(x, np.ones(3)))
""",
    "zscore": """\
X = np.array([[1.0, 5], [3, 9]])
assert np.shape(zscore(X)) == (2, 2)
assert np.allclose(zscore(X), [[-1, -1], [1, 1]])
assert np.allclose(zscore(X * 1e-6), [[-1, -1], [1, 1]])
assert np.allclose(zscore(np.array([[1.0, 5], [3, 5]])), [[-1, 0], [1, 0]])
assert X[0, 0] == 1
""",
    "euclidean_distance_naive": POINTS + DISTANCES.replace("F", "euclidean_distance_naive"),
    "euclidean_distance_rowwise": POINTS + DISTANCES.replace("F", "euclidean_distance_rowwise"),
    "euclidean_distance_matrix": POINTS
    + DISTANCES.replace("F", "euclidean_distance_matrix")
    + """\
import time
large = np.random.default_rng(0).random((300, 64))
started = time.perf_counter()
assert np.shape(euclidean_distance_matrix(large, large[:200])) == (200, 300)
assert time.perf_counter() - started < 0.25
""",
    "k_nearest": """\
d = np.array([[0.9, 0.4, 0.1, 0.7], [0.2, 0.3, 0.5, 0.0]])
assert np.shape(k_nearest(d, 2)) == (2, 2)
assert np.array_equal(k_nearest(d, 1), [[2], [3]])
assert np.array_equal(k_nearest(d, 2), [[2, 1], [3, 0]])
assert np.array_equal(k_nearest(d, 4), [[2, 1, 3, 0], [3, 0, 1, 2]])
""",
    "majority_vote": """\
assert np.array_equal(majority_vote(np.array([[2, 0, 2], [1, 1, 0]]), 3), [2, 1])
assert np.array_equal(majority_vote(np.array([[2, 1, 2, 1]]), 3), [1])
assert np.array_equal(majority_vote(np.array([[7], [0]]), 9), [7, 0])
""",
    "knn_predict": """\
X, y, q = np.array([[0.0], [3], [4]]), np.array([7, 2, 2]), np.array([[1.0], [5]])
assert np.shape(knn_predict(X, y, q, 1)) == (2,)
assert np.array_equal(knn_predict(X, y, q, 1), [7, 2])
assert np.array_equal(knn_predict(X, y, q, 2), [2, 2])
assert np.array_equal(knn_predict(X, y, q, 3), [2, 2])
""",
    "GaussianNB": """\
model = GaussianNB().fit(np.array([[0.0], [2], [10], [14]]), np.array([5, 5, 8, 8]))
assert list(model.classes_) == [5, 8]
assert np.allclose(model.priors_, [0.5, 0.5])
assert np.allclose(model.means_, [[1], [12]])
assert np.allclose(model.vars_, [[1], [4]])
assert np.allclose(model.log_joint(np.array([[1.0]]))[0][0], -1.6120857)
assert list(model.predict(np.array([[1.0], [11], [500]]))) == [5, 8, 8]
""",
    "stratified_split": """\
y = np.repeat([0, 1, 2], 20)
train, test = stratified_split(y, 0.75, 0)
assert sorted([*train, *test]) == list(range(60))
assert list(np.bincount(y[train])) == [15, 15, 15]
assert list(stratified_split(y, 0.75, 0)[0]) == list(train)
assert set(stratified_split(y, 0.75, 1)[0]) != set(train)
""",
    "confusion_matrix": """\
t, p = np.array([0, 0, 0, 1]), np.array([0, 1, 1, 1])
assert np.array_equal(confusion_matrix(t, p, 2), [[1, 2], [0, 1]])
assert np.shape(confusion_matrix(t, p, 4)) == (4, 4)
assert np.sum(confusion_matrix(np.tile(t, 300), np.tile(p, 300), 2)) == 1200
""",
}
