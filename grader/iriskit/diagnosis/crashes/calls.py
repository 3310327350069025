"""Calls that are given the wrong things, and things that can't be called."""

import ast
import builtins

import numpy as np

from iriskit.diagnosis.crashes.crash import Crash
from iriskit.diagnosis.nodes import (
    called_name,
    elements,
    is_numpy_call,
    methods,
    operand,
    parameter_names,
    quote,
    source,
)
from iriskit.diagnosis.patterns import LAZY_TYPES
from iriskit.diagnosis.wording import closest, counted, listed, type_words, written

MAKE_ARRAYS = ("zeros", "ones", "empty", "full", "random")
JOIN_ARRAYS = ("concatenate", "vstack", "hstack", "stack", "column_stack")
ITERATORS = ("zip", "map", "filter", "generator", "reader", "TextIOWrapper")
# What other libraries call NumPy's and Python's keywords, and some of those that get misspelt.
FOREIGN_KEYWORDS = {"dim": "axis", "axes": "axis", "type": "dtype", "sep": "delimiter"}
COMMON_KEYWORDS = """axis keepdims dtype ddof minlength weights return_counts return_inverse
    return_index delimiter encoding newline skip_header skiprows usecols replace size reverse key"""
WRONG_COUNT = r"positional argument|required argument|takes (exactly|at|no)|expected (at|\d)"
WRONG_KEYWORD = r"keyword argument '(\w+)'|'(\w+)' is an invalid keyword|no keyword arguments"
# Functions that beginners often get wrong: their names, the words of the error, and how they work.
MISUSES = [
    ("append", "exactly one", "`append` adds one item. Put a pair in brackets: `append((a, b))`."),
    ("append", "missing", "`np.append` takes an array and new values, and returns a new array."),
    (
        "maximum minimum",
        "positional",
        "`{name}` compares two arrays cell by cell. Within one array, use `np.{short}`.",
    ),
    ("clip", "missing", "`np.clip` takes two bounds. Give None for one that you don't need."),
    ("partition argpartition", "missing", "`{name}` also needs the position at which to split."),
    ("power pow", "argument", "`{name}` takes the values and the exponent. A square is `x ** 2`."),
    ("dot matmul", "argument", "`{name}` multiplies two arrays: `np.dot(a, b)`, or `a @ b`."),
    ("where", "both or neither", "Give `np.where` a value for each case: `np.where(test, a, b)`."),
    ("get", "at least 1", "To compare keys by their values, pass `d.get` with no `()`."),
    ("rand randn", "'tuple'", "Unlike `np.zeros`, `{name}` takes each length as its own argument."),
    ("quantile", "range", "`np.quantile` takes fractions such as 0.25, and `np.percentile` 25."),
    ("bincount", "negative", "`np.bincount` counts labels from 0 up, and one of these is below 0."),
    ("exp", "range error", "The result is too large for a float. Check the exponent's sign."),
    (
        "take_along_axis",
        "number of dimensions",
        "`{name}` needs indices with as many axes as the array: one row of them for each row.",
    ),
    (
        "sqrt log exp abs square",
        "return arrays must be|output",
        "`{name}` takes one array. A second argument would be the place to store the result.",
    ),
    (
        "norm",
        "truth value|Invalid norm order",
        "`{name}` gives the length of one array. For a distance, subtract first: `{name}(a - b)`.",
    ),
    (
        "mean stdev pstdev variance pvariance median",
        "numerator|as_integer_ratio",
        "`{name}` takes a flat list of Python's own numbers. For arrays, use NumPy's function.",
    ),
]
NOT_A_NUMBER = r"(?:could not convert string|invalid literal)[^'\"]*(['\"])(.*?)\1"


def _function(crash: Crash) -> str:
    return source(crash.node.func) if isinstance(crash.node, ast.Call) else ""


def float_with_cure(crash: Crash, node: ast.AST) -> str:
    """Says that a value is a float, and how to get an integer in its place."""
    what = f"is the float {written(crash[node])}" if crash[node].is_number else "holds floats"
    return f"{quote(node)} {what}. {_cure_for_float(crash, node)}"


def _cure_for_float(crash: Crash, node: ast.AST) -> str:
    origin = crash.code.origin(node)
    if any(isinstance(each, ast.Div) for each in ast.walk(origin)) and not called_name(origin):
        return "`/` always gives a float. Use `//`, or `int(...)`."
    if called_name(origin) in ("floor", "ceil", "round", "rint"):
        return f"`np.{called_name(origin)}` still gives floats. Put `int(...)` around it."
    if called_name(origin) in ("zeros", "ones", "empty"):
        return f"`np.{called_name(origin)}` makes floats, unless you give it `dtype=int`."
    if crash[node].shape == (0,):
        return "An empty array has the type float, unless you give it `dtype=int`."
    if crash[node].is_number:
        return "If it is meant as a count or a position, convert it with `int(...)`."
    return "If they are meant as labels or positions, convert them with `.astype(int)`."


def shape_not_tuple(crash: Crash) -> str | None:
    """Several arguments where NumPy wants one that holds them all."""
    given, name = crash.arguments, _function(crash)
    if len(given) < 2 or not crash.is_a("TypeError", "ValueError"):
        return None
    together = ", ".join(map(source, given))
    together = together if len(together) < 40 else "a, b"
    if crash.called in MAKE_ARRAYS and crash.says("as a data type|Cannot interpret|positional"):
        if crash.called == "full":
            return f"A shape is one tuple, in brackets of its own: `{name}((n, m), value)`."
        return f"A shape is one tuple, so it needs brackets of its own: `{name}(({together}))`."
    if crash.called == "array" and crash.says("data type|positional|Field elements|dtype"):
        return f"`{name}` takes one list that holds all the items: `{name}([{together}])`."
    is_axis = crash[given[1]].is_number or not crash.is_exact
    if crash.called in JOIN_ARRAYS and (crash.says("positional|scalar index") or not is_axis):
        return f"`{name}` takes one list that holds all the arrays: `{name}([{together}])`."
    return None


def bincount_weights(crash: Crash) -> str | None:
    given = crash.arguments
    if crash.called != "bincount" or len(given) != 2 or not crash.is_a("ValueError"):
        return None
    if crash[given[1]].is_number or (not crash.is_exact and crash.says("too small depth")):
        return (
            "The second argument of `np.bincount` is the weights. Give the length by its name: "
            f"`minlength={source(given[1])}`."
        )
    return None


def name_hidden(crash: Crash) -> str | None:
    """A variable has the name of the function that is being called."""
    if not (isinstance(crash.node, ast.Call) and crash.says("not callable")):
        return None
    function, name = crash.node.func, crash.called
    is_function = name in dir(builtins) or name in crash.code.program.definitions
    if isinstance(function, ast.Name) and is_function and crash[function].type_name:
        return (
            f"You have a variable called `{name}`, and it hides the function `{name}`. Give the "
            "variable another name."
        )
    if name in methods(crash.owner) and crash.code.binding(function):
        return f"`self.{name}` is both a method and a stored value. Give the value another name."
    return None


def not_callable(crash: Crash) -> str | None:
    if not (isinstance(crash.node, ast.Call) and crash.says("not callable")):
        return None
    function, given = crash.node.func, crash.node.args
    value = crash[function]
    if isinstance(function, ast.Attribute) and function.attr in ("shape", "size", "T", "ndim"):
        index = f"[{source(given[0])}]" if given else ""
        name = f"{operand(function.value)}.shape" if given else source(function)
        return f"`.{function.attr}` is not a function, so it takes no `()`. Write `{name}{index}`."
    if value.type_name == "module":
        return f"{quote(function)} is a module. Call one of the functions in it."
    if value.is_number and not given:
        return f"{quote(function)} is a number, not a function. Leave out the `()`."
    if value.is_number or isinstance(function, ast.BinOp | ast.Constant):
        return f"Python reads `{operand(function)}(...)` as a call. To multiply, write a `*` there."
    if value.shape:
        inside = ", ".join(map(source, given))
        return (
            f"{quote(function)} is {type_words(value)}, not a function. An index takes square "
            f"brackets: `{operand(function)}[{inside}]`."
        )
    return None


def python_function_on_array(crash: Crash) -> str | None:
    """`sum(X, axis=0)` and the like, where NumPy's function of that name was meant."""
    node, name = crash.node, crash.called
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
        return None
    if name not in ("sum", "min", "max", "abs", "round", "sorted", "any", "all"):
        return None
    has_axis = any(keyword.arg in ("axis", "keepdims") for keyword in node.keywords)
    if crash.is_a("TypeError") and (has_axis or crash.says("__round__")):
        return (
            f"This is Python's own `{name}`, which knows nothing of arrays and axes. Use "
            f"`np.{'sort' if name == 'sorted' else name}`."
        )
    return None


def _wrong_keyword(crash: Crash, keyword: str) -> str | None:
    own = _own_function(crash)
    known = parameter_names(own) if own else COMMON_KEYWORDS.split()
    if meant := (not own and FOREIGN_KEYWORDS.get(keyword)) or closest(keyword, known):
        return f"`{crash.called}` has no `{keyword}=`. Did you mean `{meant}=`?"
    if own:
        return f"`{crash.called}` has no `{keyword}=`. It takes `{ast.unparse(own.args)}`."
    if keyword == "axis" and crash.called == "bincount":
        return "`np.bincount` has no axis. It counts one 1-D array, so call it for each row."
    if keyword == "axis":
        return (
            f"`{crash.called}` has no axis. To work along an axis, use a function such as `np.sum`."
        )
    if keyword in ("reverse", "key") and crash.called in ("sort", "argsort"):
        return f"NumPy's `{crash.called}` has no `{keyword}=`. It sorts upwards; `[::-1]` reverses."
    if keyword in ("seed", "random_state"):
        return "The seed goes to `np.random.default_rng(seed)`. Then use that generator's methods."
    return None


def _own_function(crash: Crash) -> ast.FunctionDef | None:
    """The learner's function or method that the failing call goes to."""
    name = crash.called or crash.call.member or crash.code.exercise
    found = crash.code.definition(name)
    if isinstance(found, ast.ClassDef):
        return methods(found).get("__init__")
    classes = (each for each in crash.code.definitions if isinstance(each, ast.ClassDef))
    return found or next(filter(None, (methods(each).get(name) for each in classes)), None)


def _wrong_arguments_for(crash: Crash, own: ast.FunctionDef) -> str:
    names = parameter_names(own)
    is_method = isinstance(crash.code.parents.get(own), ast.ClassDef)
    if is_method and names[:1] != ["self"] and not own.decorator_list:
        return (
            "`self` must be the first parameter of a method: "
            f"`def {own.name}({', '.join(['self', *names])})`."
        )
    if not crash.node:
        return (
            f"Your `{own.name}` does not take the arguments that the stub's does, and the checks "
            "call it with those. Put the stub's `def` line back."
        )
    given = crash.arguments
    if is_method and given and source(given[0]) == "self":
        return f"Python passes `self` by itself. Leave it out of the call to `{own.name}`."
    if is_method and crash.operands and crash[crash.operands[0]].type_name == "class":
        name = source(crash.operands[0])
        return f"`{name}` is the class. Make an object first: `{name}().{own.name}(...)`."
    wanted = listed(f"`{name}`" for name in names if name != "self") or "no arguments"
    return f"`{crash.called}` takes {wanted}. This call gives it {counted(len(given), 'argument')}."


def arguments(crash: Crash) -> str | None:
    keyword = crash.says(WRONG_KEYWORD)
    is_about_arguments = keyword or crash.says(f"{WRONG_COUNT}|multiple values")
    if not (crash.is_a("TypeError") and is_about_arguments):
        return None
    if crash.node and not crash.called:
        return None
    if keyword and isinstance(crash.node, ast.Call):
        named = keyword[1] or keyword[2]
        given = [each.arg for each in crash.node.keywords if each.arg and named in (None, each.arg)]
        return _wrong_keyword(crash, given[0]) if given else None
    own = _own_function(crash)
    if own and crash.says(rf"\b{own.name}\("):
        return _wrong_arguments_for(crash, own)
    return None


def function_misused(crash: Crash) -> str | None:
    if not crash.called or crash.code.definition(crash.called):
        return None
    for names, sign, text in MISUSES:
        if crash.called in names.split() and crash.says(sign):
            return text.format(name=_function(crash), short=crash.called[:3])
    return None


def lazy_argument(crash: Crash) -> str | None:
    """NumPy takes a generator and its kin for one object, and looks at none of its items."""
    for node in crash.operands:
        origin = crash.code.origin(node)
        is_wrapped = called_name(origin) in ("array", "asarray")
        if isinstance(origin, ast.Call) and is_wrapped and origin.args:
            node = origin.args[0]
        elif not is_numpy_call(crash.node):
            continue
        if crash[node].type_name in LAZY_TYPES:
            return (
                f"NumPy does not look inside {type_words(crash[node])}. Make a list of it first: "
                f"`list({source(node)})`."
            )
    return None


def needs_one_dimension(crash: Crash) -> str | None:
    given = crash.arguments
    if not (given and crash.says("object too deep|too small depth|must be 1")):
        return None
    value = crash[given[0]]
    if value.shape is None:
        return f"`{crash.called}` takes a 1-D array only." if crash.called == "bincount" else None
    if len(value.axes) == 1:
        return None
    if crash.says("1- or 2-d"):
        advice = "" if value.shape else " `np.atleast_2d` makes a table of a single number."
        return f"`{crash.called}` takes a 1-D or a 2-D array, but {crash.fact(given[0])}.{advice}"
    advice = "Call it for one row at a time." if value.shape else "Give it a whole row."
    return f"`{crash.called}` takes a 1-D array, but {crash.fact(given[0])}. {advice}"


def array_as_number(crash: Crash) -> str | None:
    signs = r"arrays can be converted|with a sequence\.$|real number, not|a (real )?number, not"
    if not crash.says(signs):
        return None
    stored = crash.stored or (crash.node.value if isinstance(crash.node, ast.AugAssign) else None)
    if stored and crash[stored].shape:
        return (
            f"One cell holds one number, but {crash.fact(stored)}. It may still need a sum, or an "
            "index."
        )
    many = next((each for each in crash.arguments if crash[each].shape), None)
    if not many:
        return None
    name = {"pow": "power", "fabs": "abs"}.get(crash.called, crash.called)
    if name in ("int", "float"):
        whole = operand(many) if crash[many].is_array else f"np.array({source(many)})"
        return (
            f"`{name}` converts one number, but {crash.fact(many)}. To convert them all, write "
            f"`{whole}.astype({name})`."
        )
    if is_numpy_call(crash.node) or name not in dir(np):
        return None
    return (
        f"`{_function(crash)}` takes one number, but {crash.fact(many)}. `np.{name}` works on "
        "every cell."
    )


def needs_integer(crash: Crash) -> str | None:
    signs = r"interpreted as an integer|Cannot cast array data from|scalar index|must be integer"
    if not (crash.called and crash.says(signs + r"|sequence of integers|'float|SeedSequence")):
        return None
    given = [part for each in crash.operands for part in elements(each)]
    if crash.called in ("reshape", "repeat", "tile", "argpartition", "partition", "choice"):
        given = given[::-1]
    floats = [each for each in given if crash[each].kind == "f"]
    if crash.called != "bincount":
        floats = [each for each in floats if crash[each].is_number]
    if floats:
        return f"`{crash.called}` needs integers, but {float_with_cure(crash, floats[0])}"
    for node in given:
        if crash.called == "bincount" and crash[node].is_text:
            return (
                f"`np.bincount` counts integers, but {quote(node)} holds text. `np.unique` with "
                "`return_counts=True` counts anything."
            )
        if crash[node].shape and crash.called in ("range", "arange", *MAKE_ARRAYS):
            is_shape = getattr(crash.code.origin(node), "attr", "") == "shape"
            cure = f"{source(node)}[0]" if is_shape else f"len({source(node)})"
            return f"`{crash.called}` needs a count, but {crash.fact(node)}. Did you mean `{cure}`?"
    second = crash.arguments[1:2]
    if crash.called in ("max", "min", "sum", "mean") and second and crash[second[0]].shape:
        is_extreme = crash.called in ("max", "min")
        cure = f" To compare cell by cell, use `np.{crash.called}imum`." if is_extreme else ""
        return f"The second argument of `{_function(crash)}` is the axis, not more data.{cure}"
    return None


def not_a_collection(crash: Crash) -> str | None:
    """`len`, `sum`, an index or the like is applied to something that holds no items."""
    if not crash.says(r"has no len|unsized object|not iterable|not subscriptable|iteration over"):
        return None
    given = crash.operands[:1] if isinstance(crash.node, ast.Subscript) else crash.operands
    for node in given:
        value = crash[node]
        if value.is_number:
            origin = crash.code.origin(node)
            start = "" if origin is node else f" It comes from {quote(origin)}."
            return f"{crash.fact(node)}, where a list or an array is needed.{start}"
        if value.type_name == "set":
            return f"{quote(node)} is a set, which has no order. Use `sorted({source(node)})`."
        if value.type_name in ITERATORS or value.type_name.startswith("dict_"):
            return (
                f"{quote(node)} is {type_words(value)}, which gives its items one at a time. Make "
                f"a list of it first: `list({source(node)})`."
            )
    return None


def not_a_number(crash: Crash) -> str | None:
    found = crash.says(NOT_A_NUMBER)
    if not found or crash.call.expected_error:
        return None
    text = found[2]
    if crash.called in ("loadtxt", "genfromtxt") and "," not in text:
        return (
            f"`{crash.called}` tries to read every field as a number, and the file holds the text "
            f"'{text}'. Read columns of text apart from the numbers, and skip any header."
        )
    if crash.called == "loadtxt" and text.count(",") > 1:
        return '`loadtxt` splits a line at its spaces, unless you give it `delimiter=","`.'
    if not text.strip().removesuffix("\\n"):
        return "An empty field or line is converted to a number. Skip empty lines first."
    if text.startswith("\\ufeff"):
        return 'The file starts with a byte-order mark. Open it with `encoding="utf-8-sig"`.'
    if crash.says("invalid literal") and text.replace(".", "", 1).lstrip("-").isdigit():
        return f"`int` can't read '{text}', which has a decimal point. Use `float`."
    if text.count(",") > 1 or ";" in text or "\\t" in text:
        return "A whole line is converted at once. Split it at its separator first."
    if len(text) == 1 and not text.isalpha():
        return "Single characters are converted. A loop over a string needs `.split(...)` first."
    if any(letter.isalpha() for letter in text):
        return (
            f"'{text}' is a word, such as a label or a heading, but it is converted along with the "
            "numbers. Convert only the fields that hold numbers."
        )
    return None


def bad_sample(crash: Crash) -> str | None:
    given = crash.arguments
    if crash.says("[Pp]opulation must be a sequence") and given:
        return f"`random.sample` takes a list, not an array. Use `list({source(given[0])})`."
    if crash.says("larger (sample )?than population") and len(given) > 1:
        return (
            f"You draw {quote(given[1])} different items{crash.values_in(crash.node or given[1])}, "
            f"but {crash.fact(given[0])}."
        )
    return None


def not_in_list(crash: Crash) -> str | None:
    if not (crash.says("not in list") and len(crash.operands) == 2):
        return None
    items, sought = crash.operands
    if not written(crash[items]):
        return None
    return f"{quote(items)} holds only {written(crash[items])}, and {crash.fact(sought)}."
