"""The two ways in which a command fails."""


class UserError(Exception):
    """Bad input. The message is one line that names the cause."""


class GraderError(Exception):
    """A fault of the grader or its machine, which must never become a student's zero."""
