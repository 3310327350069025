"""Makes every small change to the references, and lists those that still get full marks.

A survivor must be in survivors.toml, with the reason that it breaks no statement.
"""

import ast
import copy
import difflib
import sys
from collections.abc import Iterator
from pathlib import Path

from iriskit.course.manifest import load_course, read_toml
from iriskit.grading import pool

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.Is: [ast.IsNot],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
PAIRS = [
    ("min", "max"), ("argmin", "argmax"), ("mean", "sum"), ("std", "var"), ("any", "all"),
    ("maximum", "minimum"), ("zeros", "ones"), ("zeros", "empty"), ("X_train", "X_test"),
    ("train", "test"), ("x", "y"), ("dx", "dy"), ("y_true", "y_pred"), ("near", "far"),
    ("lower", "upper"), ("strip", "lstrip"), ("strip", "rstrip"), ("int", "float"),
]  # fmt: skip


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: object) -> ast.AST:
        twin = copy.copy(node)
        vars(twin).update(fields)
        return twin

    def others(name: str) -> list[str]:
        return [b if name == a else a for a, b in PAIRS if name in (a, b)]

    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp():
            yield from (changed(op=op()) for op in OPERATORS.get(type(node.op), []))
            if isinstance(node, ast.BinOp):
                yield from (node.left, node.right)
            elif isinstance(node, ast.BoolOp):
                yield from node.values
        case ast.Compare():
            for index, old in enumerate(node.ops):
                for op in OPERATORS.get(type(old), []):
                    yield changed(ops=[*node.ops[:index], op(), *node.ops[index + 1 :]])
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value="utf-8-sig"):
            yield ast.Constant("utf-8")
        case ast.Name(ctx=ast.Load()):
            yield from (changed(id=name) for name in others(node.id))
        case ast.Attribute():
            yield from (changed(attr=name) for name in others(node.attr))
            if node.attr == "T":
                yield node.value
        case ast.Call():
            yield from node.args[:1]
            yield from (
                changed(keywords=[k for k in node.keywords if k is not d]) for d in node.keywords
            )
        case ast.IfExp():
            yield from (node.body, node.orelse)
        case ast.If() | ast.Expr(value=ast.Call()) | ast.Raise():
            yield ast.Pass()


def mutants(definition: ast.AST) -> Iterator[None]:
    """Changes the tree in place, once for each step of the iteration."""
    for field, value in ast.iter_fields(definition):
        if field in ("annotation", "returns"):
            continue
        holder, keys = (
            (value, range(len(value))) if isinstance(value, list) else (vars(definition), [field])
        )
        for key in keys:
            if isinstance(node := holder[key], ast.AST):
                for holder[key] in _replacements(node):
                    yield
                holder[key] = node
                yield from mutants(node)


def main(names: list[str]) -> int:
    kit = load_course()
    files = kit.solution_files()

    def jobs() -> Iterator[tuple[str, pool.Job]]:
        for file, text in files.items():
            tree = ast.parse(text)
            for node in tree.body:
                name = getattr(node, "name", "")
                # A helper of the loaders counts for both.
                marked = [name] if name in kit.exercises else ["load_iris", "load_table"]
                if not name or (names and not set(names) & set(marked)):
                    continue
                before = ast.unparse(node).splitlines()
                for _ in mutants(node):
                    after = ast.unparse(node).splitlines()
                    change = [line for line in difflib.ndiff(before, after) if line[0] in "+-"]
                    shown, gone = ([c[2:].strip() for c in change if c[0] == sign] for sign in "+-")
                    shown = [f"without {gone[0]}"] if shown == ["pass"] else shown
                    if change:
                        job = pool.Job(
                            files | {file: ast.unparse(tree).encode()}, dict.fromkeys(marked, 1), 0
                        )
                        yield f"{name}: {' / '.join(shown)}", job

    results = list(pool.mark_all(pool.Setup(None, tuple(kit.exercises), "required"), jobs()))
    faults = [f"{change}: {marks.reason}" for change, marks in results if marks.score is None]
    survivors = {change for change, marks in results if marks.score == marks.max_score}
    reasons = read_toml(Path(__file__).with_name("survivors.toml"))
    unexplained = sorted(survivors.difference(*reasons.values())) + faults
    print(*unexplained, sep="\n")
    print(f"{len(results):,} mutants, {len(survivors)} survivors, {len(unexplained)} unexplained")
    return int(bool(unexplained))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
