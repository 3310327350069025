"""Colours Python code for a page. Pygments is too slow for a whole class."""

import keyword
import re
from html import escape

from iriskit.reports.feedback import visible

# Only what gets a colour. Each group is named after its CSS class.
TOKEN = re.compile(
    rf"""
      (?P<c>\#.*)                                                   # a comment
    | (?P<s>(?P<quotes>"{{3}}|'{{3}})(?s:.*?)(?:(?P=quotes)|\Z)     # a string, perhaps left open
        | "(?:[^"\\\n]|\\.)*"? | '(?:[^'\\\n]|\\.)*'?)
    | \b(?:
        (?P<start>def|class)(?P<spaces>\ +)(?P<f>\w+)               # a name that is defined
        | (?P<k>{"|".join(keyword.kwlist)})\b                       # a keyword
        | (?P<d>\d[\w.]*)                                           # a number
    )""",
    re.VERBOSE,
)


def _span(token: re.Match[str]) -> str:
    if token.lastgroup == "f":
        start, spaces, name = token.group("start", "spaces", "f")
        return f'<span class="k">{start}</span>{spaces}<span class="f">{name}</span>'
    opening = f'<span class="{token.lastgroup}">'
    return opening + token[0].replace("\n", f"</span>\n{opening}") + "</span>"


def coloured(lines: list[str]) -> list[str]:
    """The HTML of each line."""
    return TOKEN.sub(_span, escape(visible("\n".join(lines)), quote=False)).split("\n")
