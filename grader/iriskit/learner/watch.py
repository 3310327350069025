"""`iriskit watch`: one calm screen that is redrawn on every save, and on every key."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import watchfiles

from iriskit.errors import UserError
from iriskit.grading.marker import Marker, with_marker
from iriskit.learner import check, hints, keys, pager
from iriskit.learner.progress import Progress, status_of
from iriskit.learner.screen import Panel, Screen
from iriskit.learner.workspace import Workspace
from iriskit.reports.terminal import console, say
from iriskit.reports.waiting import saying_if_slow
from iriskit.result import FAILED, PASSED, ExerciseResult
from iriskit.submission import gather
from iriskit.supervisor.launch import Launcher

# The event that asks for a look at the files. Every other event is a key.
LOOK = "look"
# Output that is not a terminal has no height, and it gets every page at once.
ENDLESS = 100_000


class _Results:
    """Marks again only what a save could have changed, and chooses the exercise to show."""

    def __init__(self, work: Workspace, points: dict[str, float], marker: Marker) -> None:
        self._work, self._points, self._marker = work, points, marker
        self._files: dict[str, bytes] = {}
        self._fingerprints: dict[str, bytes] = {}
        self._results: dict[str, ExerciseResult] = {}
        self.progress: Progress | None = None
        self.focus: ExerciseResult | None = None
        self.just_passed: tuple[str, ...] = ()

    def refresh(self) -> bool:
        """False if no file has changed."""
        gathered = gather.own_work(self._work.answers)
        files = gathered.files
        if files == self._files:
            return False
        program = self._work.program(files, gathered.notes)
        saved = {name for name in files if files[name] != self._files.get(name)}
        fingerprints = {name: program.fingerprint(name) for name in self._points}
        edited = [
            name for name in self._points if fingerprints[name] != self._fingerprints.get(name)
        ]
        # A failure names its line, which may have moved.
        stale = {
            name: points
            for name, points in self._points.items()
            if name in edited
            or name not in program.definitions
            or (self._results[name].status != PASSED and program.definitions[name].file in saved)
        }
        with saying_if_slow("Checking"):
            marks = check.mark(self._work, self._marker, program, stale)
        before, after = self._results, self._results | {r.name: r for r in marks.exercises}
        self._files, self._fingerprints, self._results = files, fingerprints, after
        self.just_passed = tuple(
            name for name in before if before[name].status != PASSED == status_of(after[name])
        )
        changed = [name for name in before if name in edited or before[name] != after[name]]
        self.progress = Progress(self._work, program, list(after.values()), marks.notes)
        self.focus = self._choose_focus(self.progress, changed)
        return True

    def _choose_focus(self, progress: Progress, changed: list[str]) -> ExerciseResult | None:
        """A failure in what was just edited. Or else the same exercise, until it passes."""
        shown = [self.focus.name] if self.focus else []
        edited_first = [name for name in shown if name in changed] + changed
        newly_failing = [name for name in edited_first if self._results[name].status == FAILED]
        waiting = [each.name for each in progress.unfinished if each.name in shown]
        if candidates := newly_failing + waiting:
            return self._results[candidates[0]]
        # Someone who has skipped ahead goes on from there.
        names = list(self._results)
        later = names[names.index(self.just_passed[-1]) :] if self.just_passed else []
        ahead = [each for each in progress.unfinished if each.name in later]
        is_failing = progress.current and progress.current.status == FAILED
        return ahead[0] if ahead and not is_failing else progress.current

    def go_on(self) -> None:
        """To the next exercise that is not done, and from the last one to the first."""
        unfinished = self.progress.unfinished if self.progress else []
        place = unfinished.index(self.focus) + 1 if self.focus in unfinished else 0
        self.focus = unfinished[place % len(unfinished)] if unfinished else None
        self.just_passed = ()


class _Watch:
    """Turns each event into the next screen."""

    def __init__(self, work: Workspace, results: _Results) -> None:
        self._work, self._results = work, results
        self._panel: Panel | None = None
        self._bookmarks: dict[str, pager.Pager] = {}
        self._complaint = ""
        self._drawn_at = console.size

    def _screen(self) -> Screen:
        results = self._results
        assert results.progress
        # A full row would wrap on some terminals.
        width, height = console.width - 1, console.height if console.is_terminal else ENDLESS
        needs_enter = not keys.is_keyboard()
        return Screen(
            results.progress, results.focus, width, height, results.just_passed, needs_enter
        )

    def _lesson(self, screen: Screen) -> Panel:
        from iriskit.learner.learn import lesson

        course, chapter = self._work.course, screen.chapter
        bookmark = self._bookmarks.setdefault(chapter, pager.Pager())
        passages = lesson(course, chapter, min(screen.width, 79))
        return Panel(passages, is_beside_error=False, pager=bookmark)

    def _run_prompt(self, *arguments: str) -> None:
        """`try` or `play`, in another process, so that the learner's code can't harm this one."""
        work = self._work
        options = ["--dir", str(work.answers.resolve()), "--course", str(work.course.root)]
        # With -c the current folder is on the path, and a learner's random.py may be there.
        start = "import sys; del sys.path[0]; from iriskit.cli import main; main()"
        command = [sys.executable, "-c", start, *arguments, *options]
        pager.clear()
        # Ctrl+C then stops the learner's code, and not the watch.
        handler = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            if not keys.is_keyboard():
                subprocess.run(command, stdin=subprocess.DEVNULL)
                return
            with keys.single_keys(is_on=False):
                has_ended_at_prompt = subprocess.run(command).returncode == 0
            if not has_ended_at_prompt:
                say("Press a key to go back.", "dim")
                keys.read_key()
        finally:
            signal.signal(signal.SIGINT, handler)

    def _panel_for(self, key: str, screen: Screen) -> Panel | None:
        focus = screen.focus
        if key == "l" and screen.chapter in self._work.course.chapters_with_lessons:
            return self._lesson(screen)
        if focus and key == "h":
            panel = Panel(screen.passages(hints.next_hint(self._work, focus.name)))
            # The newest hint comes last, and it is the one that was asked for.
            newest, ending = panel.passages[-2:]
            panel.passages[-2:] = [newest + ending]
            panel.pager.number = ENDLESS
            return panel
        if focus and key == "s":
            return Panel(screen.statement(focus.name))
        if key in ("e", "w") and focus and focus.status == FAILED:
            passages = screen.details() if key == "e" else screen.code_at_work()
            return Panel(passages) if passages else None
        return None

    def _follow(self, key: str) -> bool:
        """Say whether the screen must be drawn again. Enter leaves a hint open."""
        screen = self._screen()
        if self._panel and self._panel.pager.turn(key):
            return True
        if key == "n":
            self._results.go_on()
        if key == "t" and screen.focus:
            self._run_prompt("try", "--prompt", screen.focus.name)
        if key == "p":
            self._run_prompt("play")
        panel = self._panel_for(key, screen)
        if panel or key in ("n", "t", "p", "x", keys.ESCAPE):
            self._panel = panel
            return True
        return key == keys.ENTER

    def handle(self, event: str) -> None:
        try:
            is_new = self._results.refresh()
            if is_new:
                self._panel = None
            is_new |= event != LOOK and self._follow(event)
            if is_new or self._complaint or console.size != self._drawn_at:
                self._drawn_at, self._complaint = console.size, ""
                pager.draw(self._screen().lines(self._panel))
        except (UserError, OSError) as error:
            # A file may be gone for a moment while it is saved.
            if str(error) != self._complaint:
                self._complaint = str(error)
                say(f"\n{error}", "red")


class _Events:
    """Saves and keys, in the order in which they come. Each has a thread that waits for them."""

    def __init__(self, folder: Path) -> None:
        self._queue: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._stop = threading.Event()
        # A key is read only when the last has been dealt with, since `try` needs the keyboard.
        self._may_read = threading.Semaphore()
        threading.Thread(target=self._read_keys, daemon=True).start()
        self._watcher = threading.Thread(target=self._watch_saves, args=[folder])
        self._watcher.start()

    def _read_keys(self) -> None:
        with contextlib.suppress(OSError):
            while self._may_read.acquire() and (key := keys.read_key()) is not None:
                self._queue.put(key)

    def _watch_saves(self, folder: Path) -> None:
        def is_code(_: object, path: str) -> bool:
            return path.lower().endswith(gather.CODE_SUFFIXES)

        # Editors replace a file to save it, so watch its folder. The timeout catches a save that
        # came before the watch began, and a change in the terminal's size.
        options = {"watch_filter": is_code, "stop_event": self._stop, "yield_on_timeout": True}
        if os.name == "nt":
            # Left to decide, watchfiles would ask Windows for its version, which is slow.
            options["force_polling"] = False
        for _ in watchfiles.watch(folder, step=10, rust_timeout=1000, **options):  # type: ignore[arg-type]
            self._queue.put(LOOK)

    def __iter__(self) -> Iterator[str]:
        yield LOOK
        while (event := self._queue.get()) != keys.QUIT:
            yield event
            if event != LOOK:
                self._may_read.release()

    def close(self) -> None:
        self._stop.set()
        self._watcher.join()


def watch(work: Workspace, points: dict[str, float], started: Launcher) -> None:
    def loop(marker: Marker) -> None:
        screen = _Watch(work, _Results(work, points, marker))
        with keys.single_keys(), contextlib.closing(_Events(work.folder)) as events:
            with contextlib.suppress(KeyboardInterrupt):
                for event in events:
                    screen.handle(event)
            say()

    if not points:
        raise UserError("This assignment has no code to check.")
    with_marker(work.course, points, started, loop)
