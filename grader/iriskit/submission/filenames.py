"""What a file's path says about it: which of several copies to mark, and how it is imported."""

import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

# What a browser or an LMS adds to a name: `knn (2).py`, `knn(2).py`, `knn-2.py`, `knn 2.py`.
DOWNLOAD_NUMBER = re.compile(r"\s*\((\d{1,6})\)$|[- ](\d{1,6})$")
# What a file manager or Jupyter adds to a duplicate, in several languages.
COPY = r"copy|kopie|kopia|kopi|copie|copia|cópia|kopya|копия|副本|複製|コピー|복사본"
DUPLICATE = re.compile(rf"[-_ —–(]+({COPY}) ?\d{{0,6}}\)?$")
BACKUP_WORD = re.compile(
    r"(?<![a-z])(old|older|backups?|bak|drafts?|orig|original|previous|prev|checkpoint|autosave"
    r"|conflicted|broken|wrong|unused|archived?(?!\.zip))(?![a-z])"
)
SCRATCH_WORD = re.compile(r"(?<![a-z])(untitled|scratch|tests?|te?mp|try|playground)(?![a-z])")
# Python finds these before any file of the student's.
RESERVED = frozenset({"numpy", "os", "io", "abc", "math", *sys.builtin_module_names})


def _without_number(name: str) -> tuple[str, int]:
    name, numbers = name[:200], []
    while found := DOWNLOAD_NUMBER.search(name):
        name = name[: found.start()]
        numbers.append(int(found[1] or found[2]))
    return name, max(numbers, default=0)


def plain_stem(file: str) -> str:
    """`knn` for `KNN (2).py` and `knn - Copy.py`."""
    # Windows hides a file's extension, so people add a second one.
    stem = PurePosixPath(file).stem.lower().removesuffix(".py").removesuffix(".ipynb")
    return DUPLICATE.sub("", _without_number(stem)[0])


def plain_name(file: str) -> str:
    """`knn.py` for `work/KNN (2).PY`."""
    return plain_stem(file) + PurePosixPath(file).suffix.lower()


def _signs_of_backup(file: str) -> int:
    """A count, since a folder that holds all the files may have such a word by chance."""
    *folders, name = file.lower().split("/")
    parts = [*folders, name.rpartition(".")[0]]
    duplicates = [part for part in parts if DUPLICATE.search(_without_number(f" {part}")[0])]
    return len(duplicates) + len(BACKUP_WORD.findall(file.lower()))


def _download_number(file: str) -> int:
    """A plain folder's number counts only in brackets: `week 3` is no download."""
    *folders, name = file.split("/")
    parts = [name, *(each for each in folders if each.lower().endswith((".zip", ")")))]
    return max(_without_number(re.sub(r"\.\w+$", "", part))[1] for part in parts)


def preference(file: str, expected: Collection[str], imported: Collection[str] = ()) -> Any:
    """A sort key, best first, for files that hold the same thing.

    `expected` has the names under which it should be handed in, best first. `imported` has the
    modules from which an expected file imports it.
    """
    path = PurePosixPath(file.lower())
    stem, stems = plain_stem(file), [PurePosixPath(name.lower()).stem for name in expected]
    places = [place for place, name in enumerate(expected) if name.lower() == plain_name(file)]
    is_imported = any(part in imported for part in (*path.parent.parts, stem))
    is_scratch = not places and bool(SCRATCH_WORD.search(stem))
    return (
        _signs_of_backup(file),
        not (places or is_imported),
        # A zip among loose files was made from them, so they are at least as new.
        file.lower().count(".zip/"),
        min(places, default=len(expected)),
        not any(each in stem for each in stems),
        is_scratch,
        -_download_number(file),
        file.count("/"),
        "final" not in file.lower(),
        # The highest version first, and a name with no number last.
        [-int(number) for number in re.findall(r"\d{1,9}", file)] or [1],
        file,
    )


@lru_cache(maxsize=256)
def _ways_to_import(file: str) -> tuple[Any, list[list[str]]]:
    """A file's sort key among its copies, and each dotted name that it has, as parts.

    Most of a class has the same file names, hence the cache.
    """
    path = PurePosixPath(file)
    folders = list(path.parent.parts)
    stems = sorted({path.stem, plain_stem(file), _without_number(path.stem)[0]})
    is_package = "__init__" in stems
    # A package beats a module of the same name.
    key = not is_package, preference(file, [f"{plain_stem(file)}.py"])
    return key, [folders] if is_package else [[*folders, stem] for stem in stems]


def module_names(files: Iterable[str]) -> dict[str, list[tuple[str, str]]]:
    """For each name that can be imported, its files, best first.

    Each comes with the folder from which it has that name. A folder without `__init__.py` can be
    imported too, and has no file.
    """
    names: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for file in sorted(files, key=_ways_to_import):
        for parts in _ways_to_import(file)[1]:
            for start in range(len(parts)):
                names[".".join(parts[start:])].append(("/".join(parts[:start]), file))
                for end in range(start + 1, len(parts)):
                    names.setdefault(".".join(parts[start:end]), [])
    return {
        name: found
        for name, found in names.items()
        if name.partition(".")[0] not in RESERVED and not name.startswith("__")
    }
