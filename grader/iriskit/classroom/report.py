"""What is kept of each record for the class as a whole."""

import statistics
from collections import Counter
from dataclasses import dataclass, field

from iriskit.classroom.record import Record, Student
from iriskit.result import FAILED, ExerciseResult

MOST_MISTAKES = 12


def _outcome(result: ExerciseResult) -> str:
    if result.score >= result.max_score:
        return "all"
    return "part" if result.score else "none" if result.status == FAILED else "skipped"


@dataclass
class Row:
    student: Student
    status: str
    score: float | None
    penalty: float
    late: str
    comment: str
    attention: list[str]
    scores: dict[str, float]
    outcomes: list[tuple[str, str]]


@dataclass
class ExerciseTally:
    name: str
    max_score: float
    total: float = 0.0
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def count(self) -> int:
        return self.outcomes.total()


@dataclass
class CommonMistake:
    exercise: str
    text: str
    rows: list[Row] = field(default_factory=list)


class Report:
    def __init__(self, points: dict[str, float]) -> None:
        self.max_score = round(sum(points.values()), 2)
        self.rows: list[Row] = []
        self.exercises = {name: ExerciseTally(name, worth) for name, worth in points.items()}
        self._mistakes: dict[tuple[str, str], CommonMistake] = {}

    def add(self, record: Record) -> None:
        results = record.exercises
        row = Row(
            record.student,
            record.marks.status,
            record.score,
            record.penalty,
            record.late,
            record.adjustment.whole.comment,
            record.attention,
            {result.name: result.score for result in results},
            [(result.name, _outcome(result)) for result in results],
        )
        self.rows.append(row)
        for result in results:
            tally = self.exercises[result.name]
            tally.total += result.score
            tally.outcomes[_outcome(result)] += 1
            causes = {f.cause.name: f.cause.text for f in result.failures if f.cause}
            for name, text in causes.items():
                key = (result.name, name)
                self._mistakes.setdefault(key, CommonMistake(result.name, text)).rows.append(row)

    @property
    def scores(self) -> list[float]:
        is_any_marked = any(row.scores for row in self.rows)
        return [row.score for row in self.rows if row.score is not None and is_any_marked]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def spread(self) -> list[int]:
        tenths = Counter(min(int(10 * score / self.max_score), 9) for score in self.scores)
        return [tenths[tenth] for tenth in range(10)]

    @property
    def flagged(self) -> list[Row]:
        """Those without a mark first."""
        return sorted(
            (row for row in self.rows if row.attention), key=lambda r: r.score is not None
        )

    @property
    def common_mistakes(self) -> list[CommonMistake]:
        return sorted(self._mistakes.values(), key=lambda each: -len(each.rows))[:MOST_MISTAKES]
