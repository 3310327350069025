"""Turns IPython's syntax into Python, line for line, so that line numbers stay true.

The few magics that set names, such as `%time`, `%env` and `%run`, keep that effect. Every other
magic, shell command and request for help does nothing.
"""

import ast
import contextlib
import re

from iriskit.submission.hooks import RUN_FILE

# The body of these cells is Python whose names stay set. Those of `%%timeit` do not stay.
CELLS_THAT_RUN = ("time", "capture", "prun")
CELLS_THAT_WRITE = ("writefile", "file")

# Most files need none of these patterns, so each is compiled only at its first use.
TARGET = r"(?P<indent>[ \t]*)(?![ \t])(?P<target>[\w.,()\[\] ]{1,200}=[ \t]*)?"
MAGIC = TARGET + r"(?:%+(?P<name>[A-Za-z]\w*)(?P<rest>.*)|!(?!=)|\?+\w|[\w.*]+\?+\s*$)"
EXPORTED_MAGIC = TARGET + r"get_ipython\(\)\.(?:run_line_)?magic\((?P<arguments>.*)\)"
# A cell of one line may leave out the % of its magic.
AUTOMAGIC = r"(pip|conda|cd|ls|run|time|timeit|matplotlib|load_ext) +[-\w.'\"/~]"
PROMPT = r"(>>>|\.\.\.|In \[\d*\]:| *\.{3,}:)( |$)"
TOKEN = r"""\\.?|'''|\"\"\"|['"#()\[\]{}]"""
WORD = r""""([^"]*)"|'([^']*)'|(\S+)"""

COLAB_COMMENT = "# Commented out IPython magic to ensure Python compatibility."
COMMENTED_MAGIC = r"([ \t]*)# ([ \t]*(?![ \t])(?:[\w, ]{1,200}= *)?%(?:time|run|pylab|aimport)\b.*)"
# Colab also comments out a line of Python that happens to begin with the % operator.
COMMENTED_OPERATOR = r"# ([ \t]+%.*)"


def words(arguments: str) -> list[str]:
    """A magic's arguments. A backslash stays as it is, since it may be part of a path."""
    return ["".join(groups) for groups in re.findall(WORD, arguments)]


def cell_magic(lines: list[str]) -> tuple[str, str, int] | None:
    """The name and arguments of the `%%magic` that opens a cell, and the index of its body."""
    for index, line in enumerate(lines):
        if line.strip() and not line.lstrip().startswith("#"):
            found = re.match(r"\s*%%(\w+|!)(.*)", line)
            return (found[1], found[2], index + 1) if found else None
    return None


def without_margin(lines: list[str]) -> list[str]:
    """IPython forgives a cell that is indented as a whole, has prompts, or lacks its one %."""
    first = next((line for line in lines if line.strip()), "")
    margin = first[: len(first) - len(first.lstrip(" \t"))]
    if margin:
        lines = [line.removeprefix(margin) for line in lines]
    if first.lstrip().startswith((">>>", "In [")):
        return [
            line[found.end() :] if (found := re.match(PROMPT, line)) else line for line in lines
        ]
    if re.match(AUTOMAGIC, first.lstrip()) and sum(bool(line.strip()) for line in lines) == 1:
        return [f"%{line}" if line.strip() else line for line in lines]
    return lines


def _line_magic(target: str, name: str, arguments: str) -> str:
    arguments = arguments.strip()
    if name in ("time", "prun") and arguments and arguments[0] not in "%!-":
        return target + arguments
    if name == "pylab" and not target:
        return "from pylab import *"
    if name == "aimport" and arguments[:1].isalpha():
        return f"import {arguments}"
    if name in ("env", "set_env") and (setting := re.fullmatch(r"(\w+)\s*[= ]\s*(.*)", arguments)):
        return f"import os as _os; _os.environ[{setting[1]!r}] = {setting[2]!r}"
    if name == "run":
        given = words(arguments)
        if paths := [word for word in given if not word.startswith("-")]:
            return f"{RUN_FILE}({paths[0]!r}, {'-i' in given})"
    return f"{target}None" if target else "pass"


def _translated(line: str) -> str | None:
    if found := re.match(MAGIC, line):
        python = _line_magic(found["target"] or "", found["name"] or "", found["rest"] or "")
        return found["indent"] + python
    if found := re.fullmatch(EXPORTED_MAGIC, line.rstrip()):
        with contextlib.suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            name, _, rest = " ".join(ast.literal_eval(f"[{found['arguments']}]")).partition(" ")
            return found["indent"] + _line_magic(found["target"] or "", name.lstrip("%"), rest)
    return None


def _still_open(line: str, depth: int, quote: str) -> tuple[int, str]:
    """How many brackets, and which quote, are open after this line."""
    for token in re.findall(TOKEN, line):
        if quote:
            quote = "" if token.startswith(quote) else quote
        elif token == "#":
            break
        elif token[0] in "'\"":
            quote = token
        elif token in "([{":
            depth += 1
        elif token in ")]}":
            depth = max(depth - 1, 0)
    return depth, quote if len(quote) == 3 or line.endswith("\\") else ""


def to_python(lines: list[str]) -> list[str]:
    """Only a line that begins a statement can be a magic: `% 2` may also carry one on."""
    suspects = [
        line for line in lines if "%" in line or "!" in line or "?" in line or "magic" in line
    ]
    if not any(map(_translated, suspects)):
        return lines
    result: list[str] = []
    depth, quote, is_continued, is_magic = 0, "", False, False
    for line in lines:
        if is_continued and is_magic:
            # The rest of a magic is Python only if its start was kept.
            result.append(line if result[-1].endswith("\\") else "")
        else:
            python = None if depth or quote or is_continued else _translated(line)
            is_magic = python is not None
            result.append(python or line)
            depth, quote = _still_open(result[-1], depth, quote)
        is_continued = line.endswith("\\") and not line.lstrip().startswith("#")
    return result


def uncommented(lines: list[str]) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """Brings back the magics that Colab and jupytext turn into comments when they export.

    Colab does that to the whole of a cell that opens with `%%`. Such cells are returned apart,
    each with the index of its first line.
    """
    result, cells = list(lines), []
    index = 0
    while index < len(lines):
        line, end = lines[index], index + 1
        if line.startswith("# %%") and lines[index - 1] == COLAB_COMMENT:
            while end < len(lines) and lines[end].startswith("#"):
                end += 1
            cells.append((index, [each[2:] for each in lines[index:end]]))
        elif found := re.fullmatch(COMMENTED_MAGIC, line):
            result[index] = found[1] + found[2]
        elif (found := re.match(COMMENTED_OPERATOR, line)) and lines[index - 1].endswith(
            ("'", '"')
        ):
            result[index] = found[1]
        index = end
    return result, cells
