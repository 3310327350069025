"""What a suite is written with. docs/author.md is the guide."""

from iriskit.suite.mistakes import mistake

__all__ = ["mistake"]
