"""Reading a file."""

import ast

import numpy as np

from iriskit.diagnosis.nodes import called_name, line_of, nodes_in, operands, quote, source
from iriskit.diagnosis.slips.run import Blame, Run


def _looped_over(run: Run) -> list[ast.expr]:
    items = [loop.iter for loop in run.ran(ast.For)]
    return items + [loop.iter for loop in run.ran(ast.comprehension)]


def name_read_as_file(run: Run) -> Blame:
    readers = [node for node in run.ran(ast.Call) if called_name(node) in ("reader", "DictReader")]
    for node in [*_looped_over(run), *(reader.args[0] for reader in readers if reader.args)]:
        if run.recording[node].type_name == "str" and run.recording[node].text in run.call.files:
            return node, (
                f"{quote(node)} is only the file's name, so you go through the letters of that "
                f"name. Open the file first: `open({source(node)})`."
            )
    return None


def _reads_all(node: ast.Call) -> bool:
    is_method = called_name(node) in ("read", "readlines") and not node.args
    return (is_method or called_name(node) == "list") and len(operands(node)) == 1


def file_read_twice(run: Run) -> Blame:
    calls = run.ran(ast.Call)
    if "seek" in map(called_name, calls) or nodes_in(run.function, ast.Break):
        return None
    whole = [operands(node)[0] for node in calls if _reads_all(node)]
    seen = set()
    for node in sorted([*_looped_over(run), *whole], key=line_of):
        opened_at = run.code.binding(node)
        if run.recording[node].type_name in ("TextIOWrapper", "reader") and opened_at:
            if opened_at in seen:
                return node, (
                    f"{quote(node)} was read to its end further up, so nothing is left here. Read "
                    "the lines into a list once, and use that list."
                )
            seen.add(opened_at)
    return None


def text_read_as_nan(run: Run) -> Blame:
    for node in run.ran(ast.Call):
        cells = run.recording[node].cells
        is_table = cells is not None and cells.ndim == 2 and cells.dtype.kind == "f"
        if called_name(node) == "genfromtxt" and is_table and np.isnan(cells).all(axis=0).any():
            return node, (
                "`genfromtxt` turns each field that is not a number into NaN, so a column of text "
                "is lost. Read that column with `dtype=str`."
            )
    return None
