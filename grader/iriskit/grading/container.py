"""Marking processes in a container of Docker or Podman, where this system can't confine code.

The image holds the engine, the course and the packages that they need. A container gets no
network and no folder of the host: jobs and marks travel on its standard input and output.
"""

import functools
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from iriskit.course.fingerprint import engine_files, fingerprint, marking_files
from iriskit.course.manifest import PACKAGE, load_course
from iriskit.course.model import Course
from iriskit.errors import UserError
from iriskit.grading.job import chosen_engine
from iriskit.supervisor.libraries import with_dependencies

ENGINES = ("docker", "podman")
# With this computer's version of Python, the same versions of the packages can be installed.
USUAL_BASE = f"python:{sys.version_info.major}.{sys.version_info.minor}-slim"
ANSWER_SECONDS = 60
NO_SANDBOX = "Or pass --no-sandbox to let their code run with all your rights."

# The packages come first, so that a change to the course does not install them again.
RECIPE = """\
FROM {base}
USER root
RUN python3 -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")' \\
    || (apt-get update && apt-get install -y libseccomp2)
COPY requirements.txt /requirements.txt
RUN python3 -m venv /venv && /venv/bin/pip install -q --no-cache-dir -r /requirements.txt
# Python's own images come without bytecode, and each container would compile it again.
RUN python3 -c 'import compileall as c, os; c.compile_dir(os.path.dirname(os.__file__), quiet=2)'
COPY kit /kit
RUN /venv/bin/python -m compileall -q /kit/grader/iriskit
LABEL iriskit=marking
"""
BOOT = "import sys; sys.path.append('/kit/grader'); import iriskit.grading.service as s; s.serve()"
JAIL_CAPABILITIES = ("CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "SETGID", "SETUID", "SYS_CHROOT")
RUN_OPTIONS = [
    "--rm",
    "--interactive",
    "--pull=never",
    "--network=none",
    "--hostname=iriskit",
    "--log-driver=none",
    "--security-opt=no-new-privileges",
    "--cap-drop=ALL",
    # Where the kernel has no Landlock, these let the workers' parent put them in a jail.
    *(f"--cap-add={name}" for name in JAIL_CAPABILITIES),
    "--entrypoint=/venv/bin/python",
]

# The marking processes start together, and only the first of them builds the image.
_BUILDING = threading.Lock()
# If that fails, the others get the same error for this long, and don't each try again.
FAILURE_SECONDS = 5
_failures: dict[str, tuple[float, UserError]] = {}


def _run(*command: str, timeout: float | None = None) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
    )


def _last_lines(output: str, count: int) -> str:
    return " / ".join([line.strip() for line in output.splitlines() if line.strip()][-count:])


def _running_engine(obstacle: str) -> str:
    names = [chosen_engine()] if chosen_engine() else ENGINES
    complaints = []
    for program in filter(None, map(shutil.which, names)):
        try:
            done = _run(program, "info", timeout=ANSWER_SECONDS)
        except subprocess.TimeoutExpired:
            complaints.append(f"{Path(program).stem} does not answer")
            continue
        if done.returncode == 0:
            return program
        complaints.append(f'{Path(program).stem} says "{_last_lines(done.stdout, 1)}"')
    if complaints:
        raise UserError(
            f"Students' code is confined in a container here, but {' and '.join(complaints)}. "
            f"Start Docker Desktop, or run `podman machine start`, and try again. {NO_SANDBOX}"
        )
    if chosen_engine():
        raise UserError(f"IRISKIT_CONTAINER names {chosen_engine()}, which is not installed.")
    raise UserError(
        f"Students' code can't be confined here without a container: {obstacle}. Install Docker "
        f"Desktop or Podman, start it, and try again. {NO_SANDBOX}"
    )


def requirements(course: Course) -> list[str]:
    """The packages of the engine and of the course, at the versions that are installed here."""
    lines = set()
    for requirement in map(Requirement, metadata.requires("iriskit") or ()):
        if requirement.marker and "extra" in str(requirement.marker):
            continue
        # One with a marker may be for Linux alone, so pip in the image decides about it.
        is_pinned = not requirement.marker
        lines.add(_pinned(requirement.name) if is_pinned else str(requirement))
    lines.update(_pinned(each.name) for each in with_dependencies(course.libraries))
    return sorted(lines)


def _pinned(name: str) -> str:
    # A part such as "+mkl" names a build that only this computer has.
    return f"{name.lower()}=={metadata.version(name).partition('+')[0]}"


def _build(engine: str, image: str, course: Course, texts: dict[str, str]) -> None:
    print(
        "Building the container that confines students' code. The first time, this needs the "
        "internet and takes a minute or two.",
        file=sys.stderr,
    )
    with tempfile.TemporaryDirectory(prefix="iriskit-") as folder:
        kit = Path(folder, "kit")
        copies = {path: kit / path.relative_to(course.root) for path in marking_files(course)}
        for path in engine_files():
            copies[path] = kit / "grader" / "iriskit" / path.relative_to(PACKAGE)
        for path, copy in copies.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        for name, text in texts.items():
            Path(folder, name).write_bytes(text.encode())
        done = _run(engine, "build", "--tag", image, folder)
    if done.returncode != 0:
        raise UserError(
            "The container's image could not be built. That needs the internet, and a base image "
            f"that has python3 (IRISKIT_BASE_IMAGE names another). {Path(engine).stem} says: "
            + _last_lines(done.stdout, 4)
        )


@functools.cache
def _engine_and_image(root: Path | None, digest: str, obstacle: str) -> tuple[str, str]:
    course = load_course(root)
    engine = _running_engine(obstacle)
    texts = {
        "Dockerfile": RECIPE.format(base=os.environ.get("IRISKIT_BASE_IMAGE") or USUAL_BASE),
        "requirements.txt": "\n".join(requirements(course)),
    }
    content = ascii((texts, digest or fingerprint(course)))
    image = f"localhost/iriskit:{hashlib.sha256(content.encode()).hexdigest()[:16]}"
    if _run(engine, "image", "inspect", image).returncode != 0:
        _build(engine, image, course, texts)
    return engine, image


def command(root: Path | None, digest: str, obstacle: str) -> list[str]:
    """What starts a marking process for the course in `root`, whose fingerprint is `digest`.

    Builds the image if it is not there. `obstacle` says why this system can't confine by itself.
    """
    with _BUILDING:
        failed_at, failure = _failures.get(chosen_engine(), (0.0, None))
        if failure and time.monotonic() - failed_at < FAILURE_SECONDS:
            raise failure
        try:
            engine, image = _engine_and_image(root, digest, obstacle)
        except UserError as error:
            _failures[chosen_engine()] = time.monotonic(), error
            raise
    return [engine, "run", *RUN_OPTIONS, image, "-I", "-c", BOOT]
