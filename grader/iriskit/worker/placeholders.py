"""What a student's code gets in the place of a library that is missing here.

An import, a plot or a printed table then costs nothing. Only code that needs a real value from
the library fails, with the error that names it.
"""

import opcode
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

# These only show things, so code that loops over their objects or tests them may carry on too.
DISPLAY_LIBRARIES = frozenset(
    {"matplotlib", "matplotlib_inline", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh"}
    | {"altair", "plotnine", "graphviz", "IPython", "ipywidgets"}
)
UNPACKING = (opcode.opmap["UNPACK_SEQUENCE"], opcode.opmap["UNPACK_EX"])
OPERATORS = "add sub mul matmul truediv floordiv mod pow and or xor"


def missing(library: str) -> ModuleNotFoundError:
    return ModuleNotFoundError(f"No module named {library!r}", name=library)


class Placeholder:
    """A missing library, or anything that came from it. Nearly every use gives it back."""

    def __init__(self, library: str, names: Sequence[str] = (), is_ignored: bool = False) -> None:
        """`names` are those that `from library import *` sets."""
        only_shows = is_ignored or library in DISPLAY_LIBRARIES
        vars(self).update(
            _library=library, _only_shows=only_shows, _is_ignored=is_ignored, __all__=list(names)
        )

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def _itself(self, *args: Any, **kwargs: Any) -> "Placeholder":
        return self

    def _nothing(self, *args: Any) -> None:
        return None

    def _unless_needed(self, value: Any) -> Any:
        if not self._only_shows:
            raise missing(self._library)
        return value

    __call__ = __getitem__ = __enter__ = __neg__ = __abs__ = __invert__ = __round__ = _itself
    __lt__ = __le__ = __gt__ = __ge__ = _itself
    __setitem__ = __delitem__ = __exit__ = __instancecheck__ = __subclasscheck__ = _nothing

    def __eq__(self, other: object) -> Any:
        return self

    def __ne__(self, other: object) -> Any:
        return self

    def __hash__(self) -> int:
        return int(self._unless_needed(0))

    def __iter__(self) -> Iterator["Placeholder"]:
        # `fig, (left, right) = plt.subplots(1, 2)` needs just as many items as it has names.
        caller = sys._getframe(1)
        instruction, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * count if instruction in UNPACKING else self._unless_needed([]))

    def __bool__(self) -> bool:
        return bool(self._unless_needed(True))

    def __len__(self) -> int:
        return int(self._unless_needed(0))

    def __index__(self) -> int:
        return int(self._unless_needed(1))

    def __await__(self) -> Any:
        yield from ()
        return self

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        if not self._is_ignored:
            raise missing(self._library)
        return np.empty(0)

    def __array_ufunc__(self, *args: Any, **kwargs: Any) -> Any:
        if "out" in kwargs:
            raise missing(self._library)
        return self

    def __array_function__(self, *args: Any) -> Any:
        return self._unless_needed(self)

    def __mro_entries__(self, bases: Any) -> tuple[()]:
        """A class that inherits from a library's class is made without it."""
        return ()

    def __repr__(self) -> str:
        return f"<{self._library} is not available here>"

    def __format__(self, specification: str) -> str:
        return repr(self)


for _operator in OPERATORS.split():
    setattr(Placeholder, f"__{_operator}__", Placeholder._itself)
    setattr(Placeholder, f"__r{_operator}__", Placeholder._itself)


def pylab(other_names: list[str]) -> Placeholder:
    """Besides its plots, pylab hands out most of NumPy, and that part must really work."""
    names: dict[str, Any] = {"np": np, "ma": np.ma}
    for module in (np, np.random, np.linalg):
        names |= {name: getattr(module, name) for name in module.__all__ if name in vars(module)}
    for name in ("abs", "bool", "max", "min", "pow", "round"):
        names.pop(name, None)  # pylab leaves these built-ins as they are.
    plots = Placeholder("pylab")
    names = dict.fromkeys(other_names, plots) | names
    library = Placeholder("pylab", [name for name in names if not name.startswith("_")])
    vars(library).update(names)
    return library


def jupyter_builtins() -> dict[str, Any]:
    """The names that IPython gives to every cell, with no import."""

    def display(*values: Any, **options: Any) -> None:
        print(*values)

    return {"display": display, "get_ipython": Placeholder("IPython"), "In": [""], "Out": {}}
