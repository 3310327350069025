"""Values and suggestions in plain words."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import numpy as np

from iriskit.supervisor.values import Value
from iriskit.worker.placeholders import Placeholder

# A value is written out beside its line only if it takes no more characters than this.
MOST_SHOWN = 44
TYPE_WORDS = {
    "dict": "dictionary",
    "TextIOWrapper": "file",
    "reader": "CSV reader",
    "Generator": "random generator",
    "ndarray": "array",
    "str": "string",
    "str_": "string",
    Placeholder.__name__: "value from a missing library",
}
KIND_WORDS = {"i": "integers", "u": "integers", "f": "floats", "b": "True and False", "U": "text"}


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(words: Iterable[str], last_word: str = "and") -> str:
    *others, last = list(words) or [""]
    return f"{', '.join(others)} {last_word} {last}" if others else last


def _are_relatives(one: str, other: str) -> bool:
    """Names such as x1 and x2, or X_test and y_test, stand for two things. Neither is a typo."""
    (start, _, rest), (other_start, _, other_rest) = one.partition("_"), other.partition("_")
    differ_in_prefix = bool(rest) and rest == other_rest and min(len(start), len(other_start)) < 2
    return differ_in_prefix or (one[-1:] + other[-1:]).isdigit()


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known name that was most likely meant, if one is near enough."""

    def bare(text: str) -> str:
        return text.lower().replace("_", "")

    by_letters = {bare(each): each for each in sorted(known, reverse=True) if each != name}
    if bare(name) in by_letters:
        return by_letters[bare(name)]
    swapped = (each for each in by_letters if len(each) > 2 and sorted(each) == sorted(bare(name)))
    alike = [each for each in by_letters if abs(len(each) - len(bare(name))) < 3]
    near = get_close_matches(bare(name), alike, n=1, cutoff=0.8) if len(name) > 2 else []
    near += swapped
    found = (by_letters[each] for each in near)
    return next((each for each in found if not _are_relatives(name, each)), None)


def _written(cells: Any) -> str:
    if isinstance(cells, list):
        return f"[{', '.join(map(_written, cells))}]"
    if isinstance(cells, float):
        text = f"{cells + 0:.4g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text
    return repr(cells)


def written(value: Value) -> str:
    """The value itself if it is short, and otherwise nothing."""
    if value.type_name == "str":
        text = repr(value.text)
        return text if len(text) <= MOST_SHOWN else f"{text[: MOST_SHOWN - 3]}..."
    if value.is_none:
        return "None"
    text = value.text if value.shape is not None else ""
    if value.cells is not None:
        text = _written(value.cells.tolist())
        if value.type_name == "tuple":
            text = f"({text[1:-1]},)" if value.shape == (1,) else f"({text[1:-1]})"
    return text if len(text) <= MOST_SHOWN else ""


def with_article(noun: str) -> str:
    return f"an {noun}" if noun.lower().startswith(tuple("aeiou")) else f"a {noun}"


def type_words(value: Value) -> str:
    """Such as "a list" or "a single number"."""
    if value.is_none:
        return "None"
    if value.is_number:
        return "a single number"
    return with_article(TYPE_WORDS.get(value.type_name, value.type_name))


def described(value: Value) -> str:
    """Words that can follow "`x` is", such as "an array of shape (4, 2)"."""
    if value.is_number:
        return f"the single number {written(value)}" if written(value) else "a single number"
    if value.is_array:
        return f"an array of shape {value.shape}"
    if value.type_name == "str":
        return f"the text {written(value)}"
    if value.shape and len(value.shape) == 1:
        return f"{type_words(value)} of {counted(value.shape[0], 'item')}"
    return type_words(value)


def at_a_glance(value: Value) -> str:
    """The shape of a value, and the value too if it is small."""
    text = written(value)
    if value.is_array and value.shape:
        if text and np.prod(value.shape):
            return f"shape {value.shape}, {text}"
        return f"shape {value.shape}, {KIND_WORDS.get(value.kind, 'objects')}"
    if value.is_sequence and not text and len(value.axes) > 1:
        return f"{type_words(value)} of shape {value.axes}"
    if value.shape and len(value.shape) > 1:
        return f"{type_words(value)} of shape {value.shape}"
    return text or described(value)
