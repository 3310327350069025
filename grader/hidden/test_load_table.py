from public.files import loads, refuses


def sheet(rng, columns=3, labels=("rose", "daisy", "wild iris", "daisy")):
    X = rng.uniform(-9, 9, (len(labels), columns)).round(2).tolist()
    header = [*(f"m{column}" for column in range(columns)), "kind"]
    return X, list(labels), header, [[*map(str, x), y] for x, y in zip(X, labels, strict=True)]


def saved(rows, separator=",", comma=False):
    def cell(text):
        text = text.replace(".", ",") if comma else text
        return f'"{text}"' if separator in text else text

    return "".join(separator.join(map(cell, row)) + "\n" for row in rows)


def test_values(answer, rng):
    for columns in (1, 4, 7):
        X, labels, header, rows = sheet(rng, columns)
        loads(answer, saved([header, *rows]), X, labels)


def test_separators(answer, rng):
    for columns in (3, 1):
        X, labels, header, rows = sheet(rng, columns)
        for separator in ";\t":
            loads(answer, saved([header, *rows], separator), X, labels, separator=True)
        for separator in ";\t,":
            loads(answer, saved([header, *rows], separator, comma=True), X, labels, decimal=True)


def test_separators_tabs_at_the_edges(answer, rng):
    # Tabs are tried in this check alone, so that overlooking them costs no other.
    X, labels, header, rows = sheet(rng)
    empty, title = [""] * 4, ["Field notes", "", "", ""]
    numbered = [[str(number), *row] for number, row in enumerate(rows, start=1)]
    loads(answer, saved([empty, title, header, *rows, empty], "\t"), X, labels, empty=True)
    loads(answer, saved([["", *header], *numbered], "\t"), X, labels, ids=True)
    refuses(answer, saved([header, ["", *rows[0][1:]], *rows], "\t"), 2, fault="text")


def test_layout(answer, rng):
    X, labels, header, rows = sheet(rng)
    empty, title = [""] * 4, ["Field notes", "", "", ""]
    plain = saved([header, *rows])
    for text, facts in [
        (saved(rows), {}),
        (saved([empty, title, header, *rows, empty]), {"empty": True}),
        (saved([header, *rows], ";") + "  \n\n", {"blank": True}),
        ("\n" + plain + "  \n\n", {"blank": True}),
        (saved([empty, header, empty, *rows[:2], empty, *rows[2:], empty], ";"), {"empty": True}),
        (saved([title, ["By the river"], empty, header, *rows]), {"titles": True}),
        ("Notes, spring, north field\n" + saved([header, *rows], ";", True), {"titles": True}),
        ("Notes; spring of 1936\n" + plain, {"titles": True}),
        ("\ufeff" + saved(rows).replace("\n", "\r\n"), {"bom": True}),
        (plain.replace(",", " , "), {}),
        (plain.replace("daisy", '"daisy"', 1), {"quotes": True}),
    ]:
        loads(answer, text, X, labels, **facts)


def test_layout_single_row(answer, rng):
    X, labels, header, rows = sheet(rng, labels=["rose"])
    loads(answer, saved([header, *rows]), X, labels, single=True)


def test_ids(answer, rng):
    X, labels, header, rows = sheet(rng)
    numbered = [[str(number), *row] for number, row in enumerate(rows, start=1)]
    for heading in ("Id", "ID", "id", ""):
        loads(answer, saved([[heading, *header], *numbered]), X, labels, ids=True)
    loads(answer, saved([["", *header], *numbered], ";"), X, labels, ids=True)
    titled = [["Notes"], ["id", *header], [""] * 5, *numbered]
    loads(answer, saved(titled, ";"), X, labels, ids=True)
    for heading in ("width", "idle"):
        loads(answer, saved([["Id"], [heading, *header[1:]], *rows]), X, labels)
    counted = [[number, *x] for number, x in enumerate(X, start=1)]
    loads(answer, saved([["age", *header], *numbered]), counted, labels)


def test_case(answer, rng):
    X, labels, header, rows = sheet(rng, labels=["Rose", "daisy", "ROSE", "Daisy", "aster"])
    loads(answer, saved([header, *rows]), X, [label.lower() for label in labels])


def test_errors(answer, rng):
    _, _, header, rows = sheet(rng, labels=["rose"] * int(rng.integers(8, 11)))
    for row, fault in [
        (["1.5", "n/a", "2.5", "rose"], "text"),
        (["", "1.5", "2.5", "rose"], "text"),
        (["1.5", "2.5", "nan", "rose"], "not finite"),
        (["-inf", "1.5", "2.5", "rose"], "not finite"),
        (["1.5", "2.5", "rose"], "count"),
        (["1.5", "2.5", "3.5", "4.5", "rose"], "count"),
    ]:
        refuses(answer, saved([header, *rows, row, rows[0]]), len(rows) + 2, fault=fault)
    bad = ["1.5", "", "2.5", "rose"]
    titled = [["Notes"], [""] * 4, header, *rows, bad, rows[0]]
    refuses(answer, saved(titled, ";"), len(rows) + 4, fault="text")
    refuses(answer, saved([header, [], *rows, [], bad]), len(rows) + 4, fault="text")
    for lines, line in [([*rows, rows[0][1:]], len(rows) + 1), ([rows[0], rows[0][1:], *rows], 2)]:
        refuses(answer, saved(lines), line, fault="count")
    refuses(answer, saved([*rows, ["1.5"], rows[0]]), len(rows) + 1, fault="count")
    refuses(answer, saved([*rows, ["", *rows[0][1:]]]), len(rows) + 1, fault="text")
    refuses(answer, saved([header, bad, *rows]), 2, fault="like a header")
