"""The first cell of a student's notebook. It holds the whole kit, so the notebook works alone."""

import base64
import gzip
import hashlib
import json

from iriskit.course.assignment import Assignment
from iriskit.course.model import Course
from iriskit.release import Files, package

# No cell needs these parts of the engine, and every student's notebook would carry them.
LEFT_OUT = ("classroom/", "commands/", "release/", "review/", "cli.py", "__main__.py")
# Of those, the lab reads tables with the first, and the checks know cells by the second.
KEPT = ("classroom/table.py", "classroom/outside/cells.py")
# Only the commands use these packages, so the first cell need not download them.
UNUSED_PACKAGES = ("click", "python-dateutil", "tomli-w", "tzdata", "watchfiles")

# Colab shows only the title. Everything is inside a function, so no name is left behind.
CELL = '''\
# @title Run this cell first. It sets up the checks, and you need not read it.
def set_up(name, packed):
    """Unpack the course into your cache folder, and import its `iriskit`."""
    import base64, gzip, importlib.util, json, os, pathlib, sys

    if sys.version_info < (3, 10):
        raise RuntimeError("This notebook needs a kernel with Python 3.10 or later.")
    cache = os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache"
    kit = pathlib.Path(cache, "iriskit", name)
    if not (kit / "unpacked").exists():
        for path, text in json.loads(gzip.decompress(base64.b64decode(packed))).items():
            (kit / path).parent.mkdir(parents=True, exist_ok=True)
            (kit / path).write_bytes(text.encode("latin-1"))
        (kit / "unpacked").touch()
    engine = str(kit / "grader" / "iriskit" / "__init__.py")
    if getattr(sys.modules.get("iriskit"), "__file__", None) != engine:
        for module in [each for each in sys.modules if each.split(".")[0] == "iriskit"]:
            del sys.modules[module]
        spec = importlib.util.spec_from_file_location("iriskit", engine)
        sys.modules["iriskit"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["iriskit"])
    import iriskit.jupyter

    iriskit.jupyter.start(kit)


set_up("{name}", "{packed}")
del set_up

import numpy as np

import iriskit.jupyter'''


def kit_in_notebook(course: Course, assignment: Assignment) -> Files:
    left_out = tuple(package.ENGINE_FOLDER + part for part in LEFT_OUT)
    kit = package.student_kit(course, assignment)
    return {
        path: data
        for path, data in kit.items()
        if path.endswith(KEPT) or not path.startswith(left_out)
    } | {
        # `jupyter.install` reads these two.
        "requirements.txt": "\n".join(package.requirements(course, UNUSED_PACKAGES)).encode(),
        "libraries.txt": "\n".join(["numpy", *course.libraries]).encode(),
    }


def source(course: Course, assignment: Assignment) -> str:
    # Latin-1 turns each byte into one character, so any file fits in JSON.
    texts = {
        path: data.decode("latin-1") for path, data in kit_in_notebook(course, assignment).items()
    }
    packed = gzip.compress(json.dumps(texts, sort_keys=True).encode(), compresslevel=6, mtime=0)
    name = f"{course.name}-{hashlib.sha256(packed).hexdigest()[:12]}"
    return CELL.format(name=name, packed=base64.b64encode(packed).decode())
