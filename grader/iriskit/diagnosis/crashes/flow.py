"""Errors of loops, of files, and of statements that end a function early."""

import ast
from typing import NamedTuple

from iriskit.diagnosis.crashes.crash import Crash
from iriskit.diagnosis.nodes import called_name, nodes_in, parameter_names, quote, source
from iriskit.diagnosis.wording import counted

UNPACKING = r"values to unpack|cannot unpack"
ADVICE = r"(?i)[.?!,;]\s+((?:did you mean|perhaps|use|try|consider) .{5,200}?[.?])(?:\s|$)"


def not_finished(crash: Crash) -> str | None:
    if not crash.is_a("NotImplementedError"):
        return None
    function = crash.function
    if not function:
        return "The line `raise NotImplementedError` is still there. Replace it with your code."
    others = [each for each in function.body if not isinstance(each, ast.Raise | ast.Expr)]
    if others:
        return f"The line `raise NotImplementedError` is still in `{function.name}`. Delete it."
    return f"`{function.name}` is not written yet: it only raises NotImplementedError."


class _Unpacking(NamedTuple):
    """Names that were to be filled, what they come from, and whether a loop does it."""

    names: ast.Tuple
    given: ast.expr
    is_loop: bool


def _unpacked(crash: Crash) -> _Unpacking | None:
    if not (crash.says(UNPACKING) and isinstance(crash.node, ast.Tuple) and crash.node.elts):
        return None
    match crash.parent:
        case ast.For(iter=items) | ast.comprehension(iter=items):
            return _Unpacking(crash.node, items, is_loop=True)
        case ast.Assign(value=value) if value is not crash.node:
            return _Unpacking(crash.node, value, is_loop=False)
    return None


def missing_zip(crash: Crash) -> str | None:
    found = _unpacked(crash)
    if not (found and found.is_loop):
        return None
    names, items = found.names, found.given
    targets = ", ".join(map(source, names.elts))
    if isinstance(items, ast.Tuple | ast.List) and len(items.elts) == len(names.elts):
        return (
            "To go through several arrays side by side, use `zip`: "
            f"`for {targets} in zip({', '.join(map(source, items.elts))})`."
        )
    if crash[items].type_name in ("dict", "Counter", "defaultdict"):
        return f"A loop over a dictionary gives only its keys. Use `{source(items)}.items()`."
    if called_name(items) == "enumerate" and len(names.elts) > 2:
        return "`enumerate` gives pairs. Put the item's own parts in brackets: `for i, (a, b) in`."
    is_position = source(names.elts[0]) in ("i", "j", "idx", "index")
    if len(names.elts) == 2 and is_position and not called_name(items):
        return f"To get each item with its position, loop over `enumerate({source(items)})`."
    return None


def missing_range(crash: Crash) -> str | None:
    if not crash.says("not iterable|iteration over"):
        return None
    loops = [crash.node, *getattr(crash.node, "generators", ())]
    for items in (loop.iter for loop in loops if isinstance(loop, ast.For | ast.comprehension)):
        if crash[items].kind == "i" and crash[items].is_number:
            return (
                f"A loop can't go through a number, and {quote(items)} is one. Write "
                f"`range({source(items)})`."
            )
    return None


def unpacking(crash: Crash) -> str | None:
    found = _unpacked(crash)
    if not found or crash.call.expected_error:
        return None
    names, given, is_loop = found
    wanted = f"There are {counted(len(names.elts), 'name')} to fill"
    if source(names.elts[0]) == "self":
        return "After `self` comes a dot, not a comma."
    if is_loop:
        return f"{wanted} after `for`, but the items of {quote(given)} don't have that many parts."
    if isinstance(given, ast.Attribute) and given.attr == "shape" and crash.is_exact:
        return f"{wanted}, but {crash.fact(given.value)}."
    if called_name(given) == "unique":
        return (
            f"{wanted}. `np.unique` returns one array, and one more for each option such as "
            "`return_counts=True` or `return_inverse=True`."
        )
    if crash[given].shape is None:
        return None
    return f"{wanted}, but {crash.fact(given)}."


def fixed_path(crash: Crash) -> str | None:
    if not (crash.is_a("OSError") and crash.call.files and crash.arguments):
        return None
    main, origin = crash.code.main, crash.code.origin(crash.arguments[0])
    given = parameter_names(main) if isinstance(main, ast.FunctionDef) else []
    if not given:
        return None
    if isinstance(origin, ast.Constant) and origin.value == given[0]:
        return f"With quotes, {quote(origin)} is just that word. Leave them out."
    is_global = isinstance(origin, ast.Name) and origin.id not in parameter_names(crash.function)
    if isinstance(origin, ast.Constant) or (crash.is_exact and is_global):
        return (
            f"Your code opens a file of a fixed name. Open `{given[0]}`: the checks pass in files "
            "of their own."
        )
    return None


def no_access(crash: Crash) -> str | None:
    if crash.is_a("PermissionError", "FileNotFoundError"):
        return (
            "Your code can open the file that it is given, and files of its own in the current "
            "folder. It can't reach other files, programs or the network."
        )
    return None


def file_misused(crash: Crash) -> str | None:
    if crash.says("operation on closed file"):
        return "The file is closed when the `with` block ends. Indent this line into that block."
    if crash.says("iterator should return strings|a bytes-like object is required"):
        return 'The file is open as bytes. Leave out the "b" in `open`, to get text.'
    return None


def bad_raise(crash: Crash) -> str | None:
    if crash.says("exceptions must derive from"):
        return '`raise` takes an exception, not only its text: `raise ValueError("...")`.'
    return None


def own_raise(crash: Crash) -> str | None:
    """The learner's own check refuses an input that is valid."""
    node = crash.node
    if not isinstance(node, ast.Raise | ast.Assert):
        return None
    wanted = crash.call.expected_error
    if wanted and isinstance(node, ast.Assert):
        return f"`assert` raises AssertionError. Write `if ...: raise {wanted}(...)` instead."
    if wanted:
        return f"You notice the bad input, but raise another exception. Write `raise {wanted}`."
    start = "This input is valid, but your own"
    if isinstance(node, ast.Assert):
        return f"{start} `assert` refuses it: {quote(node.test)} is false{crash.values_in(node)}."
    parent = crash.parent
    if isinstance(parent, ast.If):
        outcome = "true" if node in parent.body else "false"
        return (
            f"{start} `raise` runs, because {quote(parent.test)} is {outcome}"
            f"{crash.values_in(parent.test)}."
        )
    if isinstance(parent, ast.ExceptHandler):
        return f"{start} `raise` runs, because a line in the `try` block above it fails."
    return f"{start} `raise` runs. It stands under no `if`; check its indentation."


def recursion(crash: Crash) -> str | None:
    function = crash.function
    if not (crash.is_a("RecursionError") and function):
        return None
    if function.name in map(called_name, nodes_in(function, ast.Call)):
        return (
            f"`{function.name}` keeps calling itself. It needs a case in which it stops, and each "
            "call must come closer to that case."
        )
    return "Your functions keep calling each other, and none of them reaches a `return`."


def exit_called(crash: Crash) -> str | None:
    if crash.is_a("SystemExit"):
        return "`exit()` ends Python. Return a result, or raise an error, instead."
    return None


def input_called(crash: Crash) -> str | None:
    if crash.is_a("EOFError"):
        return "Nobody can answer `input()` during a check. Use the function's arguments."
    return None


def library_advice(crash: Crash) -> str | None:
    """Python or a library names the cure, somewhere in a message that may be long."""
    found = crash.says(ADVICE)
    return f"The error itself suggests a cure: {found[1]}" if found else None
