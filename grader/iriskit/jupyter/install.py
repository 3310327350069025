"""Gets the packages that a notebook's kit needs, without any change to the kernel's own."""

import hashlib
import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib import metadata
from pathlib import Path

from IPython.display import DisplayHandle

from iriskit.errors import UserError
from iriskit.jupyter.helper import briefly
from iriskit.reports.waiting import NOTEBOOK_PACE, reporting

# In an unpacked kit: what the helper needs, and what the learner's own cells import.
REQUIREMENTS_FILE, LIBRARIES_FILE = "requirements.txt", "libraries.txt"


def _is_met(line: str) -> bool:
    # Every kernel has this package, because ipykernel needs it.
    from packaging.requirements import Requirement

    requirement = Requirement(line)
    if requirement.marker and not requirement.marker.evaluate():
        return True
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


def _installer() -> list[str]:
    if importlib.util.find_spec("pip"):
        # Compiling every file takes longer than the download, and the checks use few of them.
        options = ["--disable-pip-version-check", "--no-user", "--no-compile"]
        return [sys.executable, "-m", "pip", "install", *options]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", sys.executable]
    advice = f"Run `{sys.executable} -m ensurepip` in a terminal, then run this cell again."
    raise briefly(UserError(f"This kernel's Python has no pip. {advice}"))


def _install(requirements: list[str], folder: Path) -> None:
    """The folder gets its name only when it is whole, so an interrupt leaves nothing broken."""
    print("Downloading what the checks need. This is done once, and may take a minute.", flush=True)
    line = DisplayHandle()
    line.display({"text/plain": ""}, raw=True)

    def show(text: str) -> None:
        line.update({"text/plain": text}, raw=True)

    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        target = Path(scratch, "packages")
        with reporting("Downloading", show, NOTEBOOK_PACE):
            done = subprocess.run(
                [*_installer(), "--quiet", "--target", str(target), *requirements],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
            )
        show("")
        if done.returncode:
            reason = "\n".join(done.stderr.strip().splitlines()[-3:])
            advice = "Check your internet connection, then run this cell again."
            raise briefly(UserError(f"The download failed. {advice}\n{reason}"))
        try:
            target.rename(folder)
        except OSError:
            # Another notebook may have done the same a moment ago.
            if not folder.is_dir():
                raise


def missing_packages(kit: Path) -> Path | None:
    """A folder beside the kit, with each package that the kernel lacks or has too old."""
    required = (kit / REQUIREMENTS_FILE).read_text(encoding="utf-8").splitlines()
    missing = [line for line in required if not _is_met(line)]
    if not missing:
        return None
    key = repr([missing, sys.version, sysconfig.get_platform()])
    folder = kit.with_name(f"packages-{hashlib.sha256(key.encode()).hexdigest()[:12]}")
    if not folder.is_dir():
        _install(missing, folder)
    libraries = (kit / LIBRARIES_FILE).read_text(encoding="utf-8").split()
    if not all(map(importlib.util.find_spec, libraries)):
        # It comes last, so it supplies only what the kernel does not have.
        sys.path.append(str(folder))
    return folder
