"""Explains code that Python can't read.

A rule takes a `BadLine`, and returns what the learner should read or else None. Its name is the
name of the cause.
"""

import ast
import keyword
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from iriskit.diagnosis.labels import group_of, point_to
from iriskit.diagnosis.nodes import nodes_in, parameters
from iriskit.diagnosis.wording import closest
from iriskit.result import Cause, Failure
from iriskit.submission.module import Module
from iriskit.submission.program import Program
from iriskit.submission.statements import Broken

STRINGS_AND_COMMENTS = re.compile(r"""(?<![\w)\]])(?:rb|r|b|f|u)?("[^"]*"|'[^']*')|#.*""")
BLOCK_WORDS = r"(def|class|if|elif|else|for|while|with|try|except|finally)\b"
# Signs that a word processor or a formula has, with what Python wants. Others follow from Unicode.
LOOKALIKES = {"“": '"', "”": '"', "‘": "'", "’": "'", "−": "-", "–": "-", "—": "-", "×": "*"}
LOOKALIKES |= {"·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "²": "** 2", "√": "np.sqrt"}
LOOKALIKES |= {"。": ".", "、": ",", "【": "[", "】": "]", "∗": "*"}
# What other languages write, and what to say about it. The first that is found counts.
FOREIGN_SYNTAX = {
    r"^for\s*\(.*;": "Python's loop is written `for i in range(n):`.",
    r"\[\s*,|\w\[[^\]\[]+,\s*,": "To take all of an axis, write a colon there: `X[:, 0]`.",
    r"\w\(\s*:\s*[,)]|\w\([^()\[\]]*,\s*:\s*\)": "An index needs square brackets: `X[:, 0]`.",
    r"\+\+\s*(;|\)|$)": "Python has no `++`. Write `+= 1`.",
    r"[\w\])]--\s*(;|$)": "Python has no `--`. Write `-= 1`.",
    r"^for\s+\w+\s*=|^for\b.*\bin\s+\w+:\w|^for\s*\(\w+ in": (
        "Python's loop is written `for i in range(n):`, and counts from 0."
    ),
    r"&&": "Python writes `and` for `&&`. Between arrays, use one `&`.",
    r"\|\|": "Python writes `or` for `||`. Between arrays, use one `|`.",
    r"^(else\s*if|elsif)\b": "Python writes `elif` for that.",
    r"^else\s+[^:]+:": "`else` takes no condition. Write `elif` for that.",
    r"\.\^": "Python writes `**` for `.^`.",
    r"[A-Za-z_)\]]\s*\.[*/]": "`*` and `/` already work cell by cell. Leave out the dot.",
    r"%\*%": "Python writes `@` for a matrix product.",
    r"^[^']*[\w)\]]'": "A `'` starts text in Python. The transpose is written `.T`.",
    r"~=|<>|=!|=/=": 'Python writes `!=` for "is not equal".',
    r"===": "Python compares with `==`.",
    r"=>|=<": "Write `>=` and `<=`, with the `=` last.",
    r"!(?!=)": "Python writes `not` for `!`. On an array, use `~`.",
    r"\?.*:": "Python writes `a if condition else b` for `condition ? a : b`.",
    r"^(//|%|/\*)|\s//\s+[A-Za-z]+ [A-Za-z]": "A comment starts with `#` in Python.",
    r"^(if|for|while|else|def)\b.*\{$|^\}": "Use `:` and indent. Python has no braces.",
    r"\bthen$|\bdo$": "Write `:` at the end of this line, in place of that word.",
    r"^(int|double|float|var|let|const|auto)(\[\])*\s+\w+": (
        "A variable needs no type or keyword before its name. Just write `name = value`."
    ),
    r"^(function|func|public)\b": "A function starts with `def`.",
    r"^throw\b": 'Python writes `raise ValueError("...")`.',
    r"^catch\b": "Python writes `except` for `catch`.",
    r"\bnew\s+\w": "Python has no `new`. An array comes from a call such as `np.zeros((n, m))`.",
    r"^print\s+[^(]": "`print` needs brackets: `print(...)`.",
    r"^(>>>|\.\.\. |```|In \[)": "This mark was pasted along with the code. Delete it.",
    r"^import\s+\w+\s+from\b": "The module comes first: `from module import name`.",
    r"^(Def|For|If|Else|While|Return|Import|Class|Raise)\b": "Python's keywords are in lower case.",
}


NOT_INDENTED = Cause(
    "not_indented",
    "This line is not indented, so Python does not count it as part of the `def` or `class` above. "
    "Indent it by four spaces, and the lines after it too.",
)


@dataclass(frozen=True)
class BadLine:
    """A syntax error, with the code of its line."""

    broken: Broken
    lines: list[str]

    @property
    def text(self) -> str:
        return self.lines[self.broken.line - 1] if 0 < self.broken.line <= len(self.lines) else ""

    @cached_property
    def code(self) -> str:
        """The line without its comment, and with each string emptied."""
        emptied = STRINGS_AND_COMMENTS.sub(lambda found: '""' if found[1] else "", self.text[:500])
        return emptied.strip()

    @property
    def has_open_bracket(self) -> bool:
        return sum(map(self.code.count, "([{")) > sum(map(self.code.count, ")]}"))

    def says(self, pattern: str) -> re.Match[str] | None:
        """Look for a pattern in the message, which Python wrote."""
        return re.search(pattern, self.broken.message)


def foreign_character(bad: BadLine) -> str | None:
    found = bad.says(r"invalid (?:non-printable )?character.*U\+([0-9A-F]{4,6})")
    # Right after a digit, some versions of Python blame the number.
    strangers = [c for c in bad.code if not c.isascii() and not c.isalnum()]
    if not (found or (strangers and bad.says("invalid decimal literal"))):
        return None
    character = chr(int(found[1], 16)) if found else strangers[0]
    column = bad.text.find(character) + 1
    where = f"Character {column} of this line" if column else "A character of this line"
    plain = LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    is_wide = unicodedata.east_asian_width(character) in "FW"
    if character.isspace():
        kind = "full-width" if is_wide else "special"
        return f"{where} is a {kind} space, which only looks like a space. Type a plain one."
    if not character.isprintable():
        return f"{where} is invisible, and Python can't read it. Type the line again."
    if is_wide and plain.isascii():
        return (
            f"{where} is the full-width `{character}`. Switch your keyboard to English, and type "
            f"`{plain}`."
        )
    cure = f"Type `{plain}`." if plain.isascii() else "Delete it, or start a comment with `#`."
    return f"{where} is `{character}`, which Python can't read. {cure}"


def foreign_syntax(bad: BadLine) -> str | None:
    if bad.broken.kind != "SyntaxError":
        return None
    return next((text for sign, text in FOREIGN_SYNTAX.items() if re.search(sign, bad.code)), None)


def indentation(bad: BadLine) -> str | None:
    if bad.broken.kind == "TabError":
        return "Tabs and spaces are mixed. Indent with four spaces for each level, and no tabs."
    if bad.says("expected an indented block"):
        return "The lines after a `:` must be indented by four more spaces. A block can't be empty."
    if bad.says("unexpected indent"):
        return "This line is indented more than the one above it, which does not end with `:`."
    if bad.says("unindent does not match"):
        return "This line lines up with no line above it. Use four spaces for each level."
    if bad.says("'return' outside function"):
        return "This `return` is not inside the function. Indent it, and the lines that go with it."
    if bad.says("expected 'except'"):
        return "The `try` above needs an `except` that lines up with it, before this line."
    if found := bad.says("'(break|continue)' (outside|not properly in) loop"):
        return f"`{found[1]}` works only inside a loop. Check its indentation."
    if re.match(r"(else|elif|except)\b.*:$", bad.code) and bad.says("invalid syntax"):
        return "This line must line up with its `if` or `try`, with only that block between them."
    return None


def missing_colon(bad: BadLine) -> str | None:
    found = re.match(BLOCK_WORDS, bad.code)
    lacks_colon = not (bad.has_open_bracket or bad.code.endswith(":"))
    if found and lacks_colon and bad.says("expected ':'|invalid syntax"):
        return f"A line that starts with `{found[1]}` must end with a colon, `:`."
    return None


def unbalanced_brackets(bad: BadLine) -> str | None:
    if found := bad.says(r"'(.)' was never closed"):
        closing = {"(": ")", "[": "]", "{": "}"}[found[1]]
        return f"This line opens more brackets than it closes. Add a `{closing}` where it belongs."
    if found := bad.says(r"unmatched '(.)'"):
        return f"This line has one `{found[1]}` too many, or lacks the bracket that opens it."
    if found := bad.says(r"closing parenthesis '(.)' does not match opening parenthesis '(.)'"):
        return (
            f"A `{found[2]}` is still open when the `{found[1]}` comes. Close the brackets in the "
            "reverse of the order in which they were opened."
        )
    if bad.has_open_bracket and not bad.code.endswith((",", "(", "[", "{")):
        return "This line opens more brackets than it closes."
    return None


def unclosed_quote(bad: BadLine) -> str | None:
    if bad.says("unterminated triple"):
        return 'A text that starts with `"""` has no `"""` to end it. Check the docstring.'
    if bad.says("unterminated string"):
        return "A quote on this line has no partner. Text must end with the quote that starts it."
    if bad.says("unicodeescape"):
        return "In quotes, `\\` has a special meaning. Write a path with `/`."
    return None


def misplaced_equals(bad: BadLine) -> str | None:
    # An `=` after a name inside the brackets of a call only names an argument.
    has_single = re.search(r"(?<![=!<>+\-*/:])=(?!=)", re.sub(r"\w\([^()\[\]]*\)", "f", bad.code))
    if re.search(r'\{\s*""\s*=', bad.code):
        return "In a dictionary, a `:` stands between a key and its value."
    if re.match(r"return\s*=", bad.code):
        return "`return` takes no `=`. Write `return` and then the value."
    if bad.says("cannot assign to function call|'function call' is an illegal"):
        return "To store into an array, use square brackets: `a[i, j] = value`."
    is_in_test = re.match(r"(if|elif|while|return|assert)\b", bad.code)
    is_in_index = re.search(r"\[[^\]()]*[^=!<>]=[^=]", bad.code)
    is_comparison = has_single and (is_in_test or is_in_index) and bad.says("'=='|invalid syntax")
    if is_comparison or bad.says("expression cannot contain assignment"):
        return "A single `=` stores a value. To compare two values, write `==`."
    if bad.says("cannot assign to") and re.match(r"[\w.]+\s*(\*\*|[*/+])\s*[\w.]+\s*=", bad.code):
        return (
            "The left side of `=` is a calculation, but Python does not solve equations. Put a "
            "plain name there, and do all the calculating on the right."
        )
    if bad.says("cannot assign to"):
        return "The left side of `=` must be a name, with no `-` or space in it, or a cell."
    return None


def keyword_as_name(bad: BadLine) -> str | None:
    found = re.match(r"(?:for\s+(?:\w+,\s*)?(\w+)\s+in\b|(\w+)\s*=[^=])", bad.code)
    name = found and (found[1] or found[2])
    if name and keyword.iskeyword(name) and name != "return":
        return f"`{name}` is a keyword of Python, so a variable can't have that name."
    return None


def missing_operator(bad: BadLine) -> str | None:
    if bad.says("leading zeros"):
        return "A whole number can't start with 0. Leave the 0 out."
    if bad.says("invalid (decimal|imaginary) literal"):
        return "A name follows a number directly. To multiply, write `*`, as in `2 * x`."
    if re.search(r"[-+*/@=]$", bad.code):
        return "The line ends with an operator. To go on in the next line, put brackets around it."
    if re.search(r"[-+*/]\s+=|[<>=!]\s+=|\*\s+\*", bad.code):
        return "An operator such as `+=`, `<=` or `**` has no space inside it."
    for found in re.finditer(r"([\w.]+|[)\]])\s+(?=([\w.]+))|([)\]])(?=(\w+))", bad.code):
        before, after = found[1] or found[3], found[2] or found[4]
        if not (keyword.iskeyword(before) or keyword.iskeyword(after) or after.startswith(".")):
            meant = closest(before, keyword.kwlist) if found.start() == 0 else None
            if meant:
                return f"Python does not know `{before}`. Did you mean `{meant}`?"
            return f"Something is missing between `{before}` and `{after}`: an operator or a comma."
    return None


def wrong_order(bad: BadLine) -> str | None:
    if bad.says("positional argument follows keyword"):
        return "An argument with a name, such as `axis=0`, must come after those without one."
    if bad.says("default argument follows|without a default follows"):
        return "A parameter with a default must come after those without one."
    if re.search(r"[\[(].*\bfor\b.*\bif\b.*\belse\b", bad.code):
        return "With an `else`, the condition comes first: `[a if test else b for x in items]`."
    if bad.says("Generator expression must be parenthesized"):
        return "Put square brackets around the `... for ... in ...`, to make it a list."
    return None


# The first rule that fits counts.
RULES: list[Callable[[BadLine], str | None]] = [
    foreign_character,
    keyword_as_name,
    foreign_syntax,
    indentation,
    unclosed_quote,
    missing_colon,
    unbalanced_brackets,
    wrong_order,
    misplaced_equals,
    missing_operator,
]


def unindented_line(module: Module, definition: ast.AST) -> int | None:
    """The first line after a definition that is meant to be inside it, but is not indented."""
    end = getattr(definition, "end_lineno", None) or 0
    later = sorted(
        (each.node for each in module.statements if each.node.lineno > end), key=lambda n: n.lineno
    )
    following = next((n for n in later if isinstance(n, ast.FunctionDef | ast.ClassDef)), None)
    if isinstance(definition, ast.ClassDef):
        first = parameters(following if isinstance(following, ast.FunctionDef) else None)[:1]
        return first[0].lineno if first and first[0].arg == "self" else None
    stop = following.lineno if following else len(module.source.lines) + 1
    stop = min(
        [stop, *(each.first_line for each in module.broken if each.name and each.line > end)]
    )
    strays = [
        each.first_line
        for each in module.broken
        if end < each.line < stop and "'return' outside function" in each.message
    ]
    if not strays or nodes_in(definition, ast.Return):
        return None
    return min([*strays, *(node.lineno for node in later)])


def syntax_failure(program: Program, file: str, broken: Broken) -> Failure:
    bad = BadLine(broken, program.modules[file].source.lines)
    causes = (Cause(rule.__name__, text) for rule in RULES if (text := rule(bad)))
    failure = Failure(broken.message, next(causes, None))
    failure.group, failure.is_syntax_error = group_of(failure), True
    point_to(failure, program, (file, broken.line))
    return failure


def unindented_body(program: Program, exercise: str) -> Failure | None:
    """A definition that looks like a stub only because its body is not indented."""
    chosen = program.definitions[exercise]
    node = getattr(chosen.definition, "node", None)
    line = unindented_line(program.modules[chosen.file], node) if node else None
    if not line:
        return None
    failure = Failure("Your code is outside the definition that it belongs to.", NOT_INDENTED)
    failure.group = group_of(failure)
    point_to(failure, program, (chosen.file, line))
    return failure
