"""What a marking process is sent: its setup, and then one job after another."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from iriskit.result import GRADER_ERROR, Marks
from iriskit.supervisor.launch import Policy

if TYPE_CHECKING:
    from iriskit.submission.read import Source

# Sent in place of a job, it asks for the marks of the course's own references.
REFERENCES = "references"


@dataclass(frozen=True)
class Setup:
    """What a marking process needs to start: the course, the exercises and the confinement.

    `root` is None for the course that came with iriskit, wherever that is on each machine.
    """

    root: Path | None
    names: tuple[str, ...]
    policy: Policy
    fingerprint: str = ""
    # `iriskit.grading.proof.require_proof` sets these two.
    needs_proof: bool = False
    proof_cache: Path | None = None


@dataclass(frozen=True)
class Job:
    """One submission to mark. `points` gives the exercises, with what each is worth."""

    files: "Mapping[str, bytes | Source]"
    points: dict[str, float]
    seed: int | None = None
    # Exercises of earlier weeks. A reference stands in for one that is missing or wrong.
    unmarked: tuple[str, ...] = ()


def chosen_engine() -> str:
    """The container engine that the user has asked for. With one, even Linux uses a container."""
    return os.environ.get("IRISKIT_CONTAINER", "")


def grader_error(job: Job, reason: str) -> Marks:
    return Marks(GRADER_ERROR, round(sum(job.points.values()), 2), reason=reason)
