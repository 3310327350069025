from hidden import draw

PARTS = ("Z_train", "Z_test")


def test_values(answer, rng):
    answer.agrees(draw.table(rng, 6, 3), draw.table(rng, 4, 3), parts=PARTS)


def test_values_on_iris(answer, rng, iris):
    X = rng.permutation(iris[0])
    answer.agrees(X[:100], X[100:], parts=PARTS)


def test_constant(answer, rng):
    X_train, X_test = draw.table(rng, 4, 3), draw.table(rng, 3, 3)
    X_train[:, 1] = rng.integers(1, 9) / 2
    X_test[:, 0] = 2.0
    answer.agrees(X_train, X_test, parts=PARTS)
    answer.agrees(rng.integers(1, 9, (1, 3)) / 2, X_test, parts=PARTS)


def test_shapes(answer, rng):
    answer.agrees(draw.table(rng, 3, 3), draw.table(rng, 3, 3), parts=PARTS)
    answer.agrees(draw.table(rng, 4, 1), draw.table(rng, 1, 1), parts=PARTS)
    X_train, X_test = draw.table(rng, 5, 2), draw.table(rng, 2, 2)
    scale = [1.05e-6, 1] / X_train.std(axis=0)
    for pair in draw.orders(X_train * scale + 7, X_test * scale + 7):
        answer.agrees(*pair, parts=PARTS)
