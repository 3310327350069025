import shutil
import sys
from contextlib import contextmanager

import pytest

from kit import CORE, copy_of_the_project, marks_of, run


@pytest.fixture(scope="session")
def mark():
    """Marks files, through the same function as `grade`."""
    return lambda files, names=CORE, **options: marks_of(files, names, **options)


@pytest.fixture
def own_course(tmp_path):
    """A copy of the course that a test may change."""
    root = copy_of_the_project(tmp_path / "course")
    shutil.rmtree(root / "grader" / "iriskit")
    return root


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    project = copy_of_the_project(folder / "project")
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, project)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def visit():
    """Opens a page in Chromium, and fails on a console error or a request that leaves it."""
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("needs Chromium on PATH")

    @contextmanager
    def visit(path):
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=program, args=quiet).new_page()
            trouble = []
            page.on("console", lambda message: trouble.append(message.text))
            page.on("pageerror", lambda error: trouble.append(str(error)))
            page.on("dialog", lambda dialog: (trouble.append("dialog"), dialog.dismiss()))
            page.on(
                "request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url)
            )
            page.goto(path.as_uri())
            yield page
            assert trouble == []

    return visit
