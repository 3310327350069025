"""The `iriskit` program: it gathers the commands, and turns their errors into messages."""

import sys

import click

from iriskit import __version__
from iriskit.commands import author, classroom, lab, learner, release, review
from iriskit.errors import GraderError, UserError
from iriskit.supervisor.process import prepare_process


class _InOrder(click.Group):
    """Lists the commands in the order in which people meet them, not by name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrder, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(__version__, message="iriskit %(version)s", help="Show the version.")
def app() -> None:
    """Autograded NumPy exercises, for a class or for self-study."""


for module in (learner, lab, release, classroom, review, author):
    for command in module.COMMANDS:
        app.add_command(command)


def main() -> None:
    prepare_process()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="iriskit", standalone_mode=False)
    except click.ClickException as misuse:
        misuse.show()
        sys.exit(misuse.exit_code)
    except click.Abort:
        sys.exit(130)
    except (UserError, GraderError, OSError) as error:
        from iriskit.reports.feedback import visible

        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"Can't use {error.filename}: {error.strerror}."
        elif isinstance(error, GraderError):
            message = f"The grader failed. {error}"
        print(f"iriskit: {visible(message)}", file=sys.stderr)
        sys.exit(3 if isinstance(error, GraderError) else 2)
