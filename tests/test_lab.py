"""The lab: its sentences, its cards, and its page in a browser."""

import html
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from iriskit.course.manifest import load_course
from iriskit.course.references import References
from iriskit.errors import UserError
from iriskit.lab import notation
from iriskit.lab.axes import Axis
from iriskit.lab.definition import load_definition
from iriskit.lab.process import lab_html
from iriskit.lab.request import LabRequest
from kit import COURSE, blanks, iriskit, reference, refusal, solutions, write

REFERENCE = References(COURSE)
N_PANELS = len(load_definition(COURSE).panels)


def text_of(page):
    page = re.sub(r"<(script|style|svg)\b.*?</\1>", "", page, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page)).split())


def data_of(page, name):
    return json.loads(re.search(f'id="{name}-data">(.*?)</script>', page)[1])


def shipped(name):
    cells = np.loadtxt(COURSE.root / "data" / f"{name}.csv", str, delimiter=",", skiprows=1)
    return cells[:, :-1].astype(float), np.unique(cells[:, -1], return_inverse=True)[1]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The finished page of a data set, as a file. Each is drawn once."""
    folder = tmp_path_factory.mktemp("lab")
    rng = np.random.default_rng(0)
    rows = [
        f"{n + 1},{100.1 + 0.3 * (n % 12) + (n // 12 - 2.5) / 100:.3f},{rng.integers(9)},{name},"
        for n, name in enumerate(["<script>", "{x}", *"cdefghijkl"] * 6)
    ]
    write(folder, {"own.csv": "\n".join(["Notes", "rownames,% fat,x<b>,kind,", *rows])})

    def page(name):
        path = folder / f"{name}.html"
        if not path.exists():
            data = str(folder / "own.csv") if name == "own" else name
            made = lab_html(COURSE, LabRequest(solutions(), data))
            assert f"{N_PANELS} of {N_PANELS} panels" in made
            path.write_text(made, "utf-8")
        return path

    return page


def test_the_sentences_on_iris(pages):
    page = pages("iris").read_text("utf-8")
    text = text_of(page)
    assert "0.963 for petal length and petal width" in text
    assert "it is 0.33 in setosa, 0.79 in versicolor and 0.32 in virginica" in text
    assert "the first 105 of the 150 rows. They hold 5 of the 50 in the class virginica" in text
    assert "sepal width alone is multiplied by 10," in text
    assert "R. A. Fisher" in text and "Forina" not in text
    assert page.count("<details>") == N_PANELS


def test_choosing_k_agrees_with_plain_python(pages):
    """It would not on the worst-case argpartition of the checks."""
    (X, y), ks = shipped("iris"), np.arange(1, 22)
    scores = [
        REFERENCE["sweep_k"](REFERENCE["euclidean_distance_matrix"](X[a], X[b]), y[a], y[b], ks)
        for a, b in REFERENCE["kfold"](150, 5, 0)
    ]
    k = REFERENCE["choose_k"](ks, np.mean(scores, axis=0), 0.01)
    assert f"The ring is at k = {k}," in pages("iris").read_text("utf-8")


def test_the_sentences_on_digits(pages):
    text = text_of(pages("digits").read_text("utf-8"))
    X, _ = shipped("digits")
    r = np.corrcoef(X[:, np.ptp(X, axis=0) > 0].T)
    assert f"{np.abs(np.triu(r, 1)).max():.3f}" == "0.938"
    assert (
        "Among the 61 features, the strongest pair is pixel (0, 2) and pixel (7, 2), at 0.938"
        in text
    )
    assert "1,797 rows in 10 classes" in text and "of the 599 sampled rows" in text
    assert "has a ring" not in text.partition("Where the two models disagree")[2]
    assert "millimetres" not in text


def test_the_explorer_shows_what_the_functions_say(pages):
    data, (X, y) = data_of(pages("wine").read_text("utf-8"), "explorer"), shipped("wine")
    is_test = np.array([row["isTest"] for row in data["rows"]])
    names = [axis["name"] for axis in data["axes"]]
    assert names == ["flavanoids", "color intensity", "od280 od315 of diluted wines", "proline"]
    raw = X[~is_test], X[is_test]
    for scaling, (train, test) in {"none": raw, "zscore": REFERENCE["scale_split"](*raw)}.items():
        for view, columns in {"all": list(range(13)), "0,3": [6, 12]}.items():
            for k, labels in zip(data["ks"], data["views"][scaling][view], strict=True):
                said = REFERENCE["knn_predict"](train[:, columns], y[~is_test], test[:, columns], k)
                assert labels.startswith("".join(map(str, said)))
    across, up = (Axis.around(X[:, column], "") for column in (6, 12))
    bounds = across.low, across.high, up.low, up.high
    cells = REFERENCE["decision_map"](raw[0][:, [6, 12]], y[~is_test], 5, bounds, data["cells"])
    assert data["views"]["none"]["0,3"][2].endswith("".join(map(str, cells.ravel())))


def test_the_fourteen_points(pages):
    first, islands = data_of(pages("iris").read_text("utf-8"), "step")["sets"]

    def vote(points, x, y, k):
        cell = (5 * y + 27) * 55 + 5 * x + 27
        labels = [points["labels"][index] for index in points["orders"][cell][:k]]
        return "AB"[int(points["winners"][k - 1][cell])], labels.count(0), labels.count(1)

    assert [vote(first, -1, 2, k) for k in (1, 3, 9)] == [("B", 0, 1), ("A", 2, 1), ("A", 6, 3)]
    assert [vote(islands, x, -x, 3)[0] for x in (-3, 0, 3)] == ["B", "A", "B"]
    assert first["winners"][12] == islands["winners"][12] == "0" * 55 * 55
    # What the answer to the panel's question says.
    places = (-1, 3), (0, -3), (1, -4)
    said = {k: "".join(vote(first, *place, k)[0] for place in places) for k in range(1, 6)}
    assert said == {1: "BAA", 2: "AAA", 3: "AAA", 4: "AAA", 5: "ABB"}
    for cell, order in enumerate(first["orders"]):
        x, y = cell % 55 - 27, cell // 55 - 27
        exact = [(5 * px - x) ** 2 + (5 * py - y) ** 2 for px, py in first["points"]]
        assert order == sorted(range(14), key=lambda index: (exact[index], index))


def test_playing(pages, visit):
    with visit(pages("wine")) as page:
        score, cells = page.locator("#explorer-score"), page.locator("#explorer-map .area")

        def picture():
            return [each.get_attribute("d") for each in cells.all()]

        seen = [picture()]
        for control, value in (("up", "3"), ("scaling", "zscore"), ("across", "3")):
            page.select_option(f"#explorer-{control}", value)
            seen.append(picture())
        assert page.input_value("#explorer-up") == "0"
        page.click("#explorer-by-k button >> nth=0")
        assert page.inner_text("#explorer-k-value") == "1"
        assert len({str(each) for each in [*seen, picture()]}) == 5

        page.select_option("#explorer-uses", "all")
        scaled = int(re.search(r"(\d+) of 58", score.inner_text())[1])
        page.select_option("#explorer-scaling", "none")
        unscaled = int(re.search(r"(\d+) of 58", score.inner_text())[1])
        assert scaled > 54 and unscaled < 45 and cells.count() == 0
        assert page.locator("#explorer-map .ring").count() == 58 - unscaled


def test_the_stepper(pages, visit):
    with visit(pages("iris")) as page:
        story = page.locator("#step-story")
        assert story.inner_text().startswith("Fitting only stores the 14 points.")
        page.click("text=5. Vote")
        assert story.inner_text() == "(-1, 2) is A, by 2 to 1."
        page.hover("#step-rows tr >> nth=0")
        assert page.locator("#step-plane g.lit").text_content() == "14"
        page.hover("#step-plane g[data-point='6']")
        assert "(0, -3)" in page.inner_text("#step-rows .lit")
        page.fill("#step-k", "2")
        assert story.inner_text() == "(-1, 2) is a tie, 1 to 1. It goes to the smaller label, A."
        page.fill("#step-k", "9")
        page.click("#step-plane g[data-point='6']")
        assert story.inner_text() == "(0, -3) is B, by 5 to 4."
        page.keyboard.press("ArrowRight")
        assert story.inner_text().startswith("(0.2, -3)")
        assert page.locator("#step-rows .dropped").count() == 5

        page.select_option("#step-set", "1")
        page.goto("data:text/html,elsewhere")
        page.go_back()
        assert page.inner_text("#step-k-value") == page.input_value("#step-k")
        first = ("(-2, 3)", "(0, 0)")[int(page.input_value("#step-set"))]
        assert first in page.inner_text("#step-rows")


def test_values_by_pointer_keyboard_and_touch(pages, visit):
    with visit(pages("digits")) as page:
        tip, plot = page.locator("#tip"), page.locator(".panel:has-text('Choosing k') .plot")
        plot.locator("use").nth(2).hover()
        assert "k: 3\naccuracy: 9" in tip.inner_text()
        plot.focus()
        page.keyboard.press("ArrowRight")
        assert "k: 4" in tip.inner_text()
        page.keyboard.press("Escape")
        assert tip.is_hidden()
        # A tap is a click with no movement before it.
        page.locator(".panel:has-text('Confusion') td[data-tip]").first.dispatch_event("click")
        assert tip.inner_text().startswith("digit 0, called digit 0: ")

        assert page.locator("#explorer-errors canvas").count() > 0
        page.focus("#explorer-map")
        page.keyboard.press("ArrowRight")
        ink = "canvas => [...canvas.getContext('2d').getImageData(0, 0, 8, 8).data]"
        first_row = shipped("digits")[0][0]
        drawn = np.array(tip.locator("canvas").evaluate(ink)[3::4])
        assert np.allclose(drawn / 255, first_row / 16, atol=0.04)

        answer = page.locator("details p").first
        assert answer.is_hidden()
        page.locator("summary").first.click()
        assert answer.is_visible()


# Text that is wider than its box, or a word that is split over two lines.
SPOILT = r"""() => {
    const isSplit = (text, word) => {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length > 1;
    };
    return [...document.querySelectorAll("td, th, .bars > span, .legend span")].filter(box => {
        const text = document.createTreeWalker(box, NodeFilter.SHOW_TEXT).nextNode();
        const words = [...(text?.data ?? "").matchAll(/\w+/g)];
        return box.scrollWidth > box.clientWidth + 1 || words.some(word => isSplit(text, word));
    }).map(box => box.textContent);
}"""


def test_a_phone_dark_mode_and_print(pages, visit):
    def style(selector, name):
        return page.locator(selector).first.evaluate(f"box => getComputedStyle(box).{name}")

    with visit(pages("wine")) as page:
        page.set_viewport_size({"width": 390, "height": 800})
        for name in ("digits", "own", "wine"):
            page.goto(pages(name).as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 390
            assert page.evaluate(SPOILT) == []
        light = style("body", "color")
        page.emulate_media(color_scheme="dark")
        assert style("body", "color") != light
        # The width of A4 within its margins.
        page.set_viewport_size({"width": 718, "height": 1000})
        page.emulate_media(media="print")
        assert style("body", "color") == light and style(".track i", "printColorAdjust") == "exact"
        assert page.evaluate(SPOILT) == [] and page.locator(".no-room:visible").count() == 0


def test_a_table_of_ones_own(pages, visit):
    with visit(pages("own")) as page:
        text = page.inner_text("body")
        assert "own.csv: 72 rows, 2 features, 12 classes" in text
        assert "for % fat and x<b>" in text and "<script>" in text
        assert "100.1" in text and "100.4" in text
        legend = page.locator("#explorer .legend svg")
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert (
                len(set(legend.evaluate_all("all => all.map(a => getComputedStyle(a).color)")))
                == 12
            )


def test_numbers_that_differ_read_differently():
    assert notation.distinct([100.1, 100.4]) == ["100.1", "100.4"]
    assert notation.distinct([5.006, 5.936, 6.588]) == ["5.01", "5.94", "6.59"]
    assert notation.distinct([1e9 + 0.25, 1e9 + 0.5]) == ["1,000,000,000.2", "1,000,000,000.5"]
    assert notation.distinct([0.1 + 0.2, 0.3, -0.0]) == ["0.300", "0.300", "0.000"]
    assert notation.each_to_its_size([1e9, 100.1, 100.4, 0.002])[1:] == [
        "100.1",
        "100.4",
        "0.00200",
    ]
    assert notation.percents([0.96001, 0.9604]) == ["96.00%", "96.04%"]
    rng = np.random.default_rng(0)
    for _ in range(300):
        offset, spread = 10.0 ** rng.integers(-9, 12), 10.0 ** rng.integers(-9, 1)
        texts = [text for _, text in Axis.around(offset * (1 + spread * rng.random(9)), "").ticks]
        assert len(set(texts)) == len(texts) > 0


def test_with_nothing_done(tmp_path):
    write(tmp_path, {"lab.html": "mine"})
    write(tmp_path / "exercises", blanks())
    told = iriskit("lab", cwd=tmp_path).stdout
    assert f"Drew 1 of {N_PANELS} panels" in told
    assert (tmp_path / "lab.1.html").read_text() == "mine"
    text = text_of((tmp_path / "lab.html").read_text("utf-8"))
    assert "Each mark is one of the 150 rows" in text
    assert "quartiles in exercises/stats.py (not started) Run iriskit check quartiles" in text
    assert "no file flowers.csv" in refusal("lab", "--data", "flowers.csv", cwd=tmp_path)


SCALES_INSIDE = """
def knn_predict(X_train, y_train, X_test, k):
    if not 1 <= k <= len(X_train):
        raise ValueError(k)
    spread = X_train.std(axis=0) + 1e-12
    dists = np.linalg.norm((X_test[:, None] - X_train) / spread, axis=2)
    return np.array([np.bincount(y_train[row[:k]]).argmax() for row in dists.argsort(axis=1)])
"""


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("core") / "handout"
    iriskit("release", folder)
    return load_course(folder)


def test_a_finished_handout_fills_every_panel_that_it_shows(handout):
    heard = []
    text = text_of(lab_html(handout, LabRequest(solutions()), heard.append))
    assert "11 of 11 panels" in text and "Choosing k" not in text and "To unlock" not in text
    assert "Drawing panel 1 of 11: waiting for your knn_predict" in heard


def test_a_handout_draws_nothing_from_a_knn_that_scales(handout):
    text = text_of(lab_html(handout, LabRequest(solutions(knn_predict=SCALES_INSIDE))))
    assert "the scaling To unlock it, finish: knn_predict in this notebook (failed)" in text
    assert "Accuracy of KNN" not in text


def test_a_failing_helper_and_a_failure_in_the_lab_alone(handout):
    files = solutions(
        k_nearest=reference("k_nearest").replace("k - 1", "0"),
        zscore=reference("zscore").replace('"""\n', '"""\n    assert X.shape != (178, 13)\n'),
    )
    text = text_of(lab_html(handout, LabRequest(files, "wine", folder=Path("work"))))
    assert "k_nearest in work/knn.py (failed)" in text.partition("A split with no shuffle")[2]
    assert "Your zscore failed here. Your code raised AssertionError" in text
    assert "the correlation is" in text


def test_a_panel_is_drawn_again_if_its_worker_is_killed(handout):
    before, killed = set(psutil.Process().children(recursive=True)), []
    pause = '"""\n    if X.shape == (178, 13): __import__("time").sleep(0.2)\n'
    files = solutions(zscore=reference("zscore").replace('"""\n', pause))

    def kill_the_worker(doing):
        if "waiting for your zscore" in doing and not killed:
            newer = set(psutil.Process().children(recursive=True)) - before
            killed.extend(each for each in newer if not each.children())
            for worker in killed:
                worker.kill()

    text = text_of(lab_html(handout, LabRequest(files, "wine"), kill_the_worker))
    assert killed and "11 of 11 panels" in text


def test_an_interrupt_leaves_no_process():
    before, started = set(psutil.Process().children(recursive=True)), set()

    def interrupt(doing):
        started.update(set(psutil.Process().children(recursive=True)) - before)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lab_html(COURSE, LabRequest(solutions()), interrupt)
    _, left = psutil.wait_procs(started, timeout=5)
    assert started and all(each.status() == psutil.STATUS_ZOMBIE for each in left)


def test_another_courses_lab(own_course):
    folder = own_course / "grader" / "lab"
    shutil.rmtree(folder)
    course = replace(COURSE, root=own_course)
    with pytest.raises(UserError, match="This course has no lab"):
        load_definition(course)

    panel = """
from iriskit.lab import figures
from iriskit.lab.panel import Drawing, panel

@panel("Spread", needs=["zscore"])
def spread(lab):
    import numpy
    ys = lab.array("zscore", numpy.array([[1.0], [3]])).ravel()
    return Drawing([figures.lines([1, 3], {"z": ys}, "x", "z")], f"3 gives {ys[-1]:g}.")

SECTIONS = {"First steps": [spread]}
"""
    mistakes = {
        ("SECTIONS", "PARTS"): "must set SECTIONS",
        ('["zscore"]', '["z_score"]'): "needs 'z_score', which is not an exercise",
        ("@panel", "@pane"): r"__init__.py, line 5: NameError",
    }
    for change, message in mistakes.items():
        write(folder, {"__init__.py": panel.replace(*change)})
        with pytest.raises(UserError, match=message):
            load_definition(course)
    write(folder, {"__init__.py": panel})
    text = text_of(lab_html(course, LabRequest(solutions())))
    assert "1 of 1 panels" in text and "3 gives 1." in text
