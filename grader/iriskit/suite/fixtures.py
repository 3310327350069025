"""The fixtures of every suite. They serve whichever answer is being marked at the moment."""

import zlib
from typing import Any

import numpy as np
import pytest

from iriskit.suite.answer import Answer

CURRENT = pytest.StashKey[Answer]()


def exercise_of(item: pytest.Item) -> str:
    return item.path.stem.removeprefix("test_")


@pytest.fixture
def answer(request: pytest.FixtureRequest) -> Answer:
    return request.config.stash[CURRENT]


@pytest.fixture
def reference(answer: Answer) -> Any:
    return answer.bench.reference(answer.name)


@pytest.fixture
def rng(request: pytest.FixtureRequest, answer: Answer) -> np.random.Generator:
    """Draws that depend on the submission and the test, and on nothing else."""
    test = zlib.crc32(f"{answer.name}.{request.node.name}".encode())
    return np.random.default_rng([answer.runner.seed, test])
