"""The static pages of a class, and the figures that they and the review app show."""

import statistics
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from markupsafe import Markup

from iriskit.classroom import times
from iriskit.classroom.late import late_rule
from iriskit.classroom.listing import Code
from iriskit.classroom.mark import EXERCISE, Item, Mark, Summary
from iriskit.classroom.record import Work
from iriskit.classroom.settings import Settings
from iriskit.reports import pages
from iriskit.result import FAILED, PASSED
from iriskit.submission import written

if TYPE_CHECKING:
    import jinja2

# Each has a shape of its own on the pages, so that none depends on its colour.
OUTCOMES = {
    "full": "full points",
    "part": "partial credit",
    "zero": "no points",
    "skipped": "not attempted",
    "open": "not marked",
}


def outcome(item: Item) -> str:
    """It goes by the final score, whatever the checks said."""
    if item.score is None:
        return "open"
    if item.score:
        return "full" if item.score >= item.max_score else "part"
    return "zero" if item.kind != EXERCISE or item.status in (FAILED, PASSED) else "skipped"


@cache
def _square(name: str, kind: str) -> str:
    return str(Markup('<i class="sq {}" title="{}: {}"></i>').format(kind, name, OUTCOMES[kind]))


def squares(summary: Summary) -> Markup:
    """One for each item. A template's loop would be too slow for a large class."""
    return Markup("".join([_square(name, outcome(item)) for name, item in summary.items.items()]))


def changed_by_hand(summary: Summary) -> list[str]:
    """The exercises in whose score a decision has a part."""
    return [name for name, item in summary.items.items() if item.account and item.kind == EXERCISE]


@dataclass
class ItemTally:
    """How the class did on one item."""

    name: str
    max_score: float
    total: float = 0.0
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def n_marked(self) -> int:
        return self.outcomes.total() - self.outcomes["open"]


@dataclass
class CommonMistake:
    """One mistake in one exercise, and everyone who made it."""

    exercise: str
    key: str
    # By what they were told, which may quote their own names and numbers.
    told: dict[str, list[Summary]] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return sum(map(len, self.told.values()))

    @property
    def wordings(self) -> list[tuple[str, list[Summary]]]:
        """The commonest first."""
        return sorted(self.told.items(), key=lambda each: -len(each[1]))

    @property
    def has_cause(self) -> bool:
        return not (self.key.startswith("result-") or self.key == "unknown")


class Report:
    """The class as a whole."""

    def __init__(self, settings: Settings, rows: list[Summary]) -> None:
        assignment = settings.assignment
        self.rows, self.max_score = rows, assignment.max_score
        self.scores = [row.score for row in rows if row.score is not None]
        self.late_rule = late_rule(assignment.due, assignment.late_penalty)

    @cached_property
    def tallies(self) -> list[ItemTally]:
        tallies: dict[str, ItemTally] = {}
        for row in self.rows:
            if row.is_absent:
                continue
            for name, item in row.items.items():
                if name not in tallies:
                    tallies[name] = ItemTally(name, item.max_score)
                tallies[name].total += item.score or 0
                tallies[name].outcomes[outcome(item)] += 1
        return list(tallies.values())

    @cached_property
    def mistakes(self) -> list[CommonMistake]:
        """The commonest first."""
        found: dict[tuple[str, str], CommonMistake] = {}
        for row in self.rows:
            for item in row.items.values():
                for key, text in item.mistakes.items():
                    mistake = found.setdefault((item.name, key), CommonMistake(item.name, key))
                    mistake.told.setdefault(text, []).append(row)
        return sorted(found.values(), key=lambda each: -each.count)

    @property
    def n_handed_in(self) -> int:
        return sum(row.hand_in is not None for row in self.rows)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @cached_property
    def spread(self) -> list[int]:
        most = self.max_score or 1
        tenths = Counter(min(int(10 * score / most), 9) for score in self.scores)
        return [tenths[tenth] for tenth in range(10)]

    @cached_property
    def flagged(self) -> list[Summary]:
        return [row for row in self.rows if row.attention]


@cache
def environment(*other_folders: Path) -> "jinja2.Environment":
    """For the templates of a class."""
    made = pages.environment(*other_folders)
    made.filters.update(
        outcome=outcome, squares=squares, changed_by_hand=changed_by_hand, time=times.show
    )
    made.globals.update(OUTCOMES=OUTCOMES)
    return made


def _render(template: str, **values: Any) -> str:
    return environment().get_template(template).render(**values)


def code_of(mark: Mark, work: Work) -> Code:
    return Code(work.files, mark.work, mark.exercises, mark.decisions)


def answers_in(work: Work, settings: Settings) -> dict[str, str]:
    return written.answers(work.files | work.prose, settings.questions)


def _explained(mark: Mark, code: Code) -> list[str]:
    """The items that get a section of their own in the feedback."""
    borrowers = {result.name for result in mark.exercises if result.borrowed}
    return [
        name
        for name, item in mark.items.items()
        if item.kind != EXERCISE
        or item.status == FAILED
        or item.account
        or item.comment
        or name in borrowers
        or code.has_comment_on(name)
    ]


def feedback_page(settings: Settings, mark: Mark, work: Work) -> str:
    # Only the text of a question goes in, so no template can show its model answer.
    questions = {name: question.text for name, question in settings.questions.items()}
    code = code_of(mark, work)
    return _render(
        "feedback.html",
        title=settings.title,
        mark=mark,
        code=code,
        explained=_explained(mark, code),
        questions=questions,
        answers=answers_in(work, settings),
    )


def code_page(settings: Settings, mark: Mark, work: Work) -> str:
    return _render("code.html", title=settings.title, mark=mark, code=code_of(mark, work))


def _feedback_address(row: Summary) -> str:
    return f"feedback/{quote(row.student.file)}.html"


def _code_address(row: Summary) -> str:
    return f"code/{quote(row.student.file)}.html"


def class_page(settings: Settings, rows: list[Summary], remarks: Iterable[str]) -> str:
    return _render(
        "report.html",
        title=settings.title,
        report=Report(settings, rows),
        remarks=list(remarks),
        address_of=_feedback_address,
        code_address_of=_code_address,
    )
