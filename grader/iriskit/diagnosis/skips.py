"""Notes on the statements of a program that did not run."""

from collections.abc import Iterator

from iriskit.submission.statements import Broken
from iriskit.supervisor.runner import Runner

MOST_NOTES = 12


def skipped_statements(runner: Runner) -> Iterator[tuple[tuple[str, ...], str]]:
    """For each statement that did not run, the names that it would have set, and why not."""
    modules = runner.program.modules
    for module in modules.values():
        for broken in module.broken:
            yield (broken.name or "",), f"{module.source.place(broken.line)} ({broken.message})"
    for (file, number), reason in sorted(runner.skipped.items()):
        statement = modules[file].statements[number]
        yield statement.names, f"{modules[file].source.place(statement.node.lineno)} ({reason})"


def skip_notes(runner: Runner) -> list[str]:
    program = runner.program
    # The feedback on an exercise already tells of its own syntax error.
    told = {
        name
        for name, chosen in program.definitions.items()
        if isinstance(chosen.definition, Broken)
    }
    notes = [
        f"Skipped {what}." for names, what in skipped_statements(runner) if told.isdisjoint(names)
    ]
    notes += [
        f"Skipped {module.source.place(line)} (an `if __name__` block)."
        for module in program.modules.values()
        for line in module.main_blocks
    ]
    if len(notes) <= MOST_NOTES:
        return notes
    return [*notes[:MOST_NOTES], f"Skipped {len(notes) - MOST_NOTES} more statements."]
