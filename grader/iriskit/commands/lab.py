"""The command that draws the lab."""

from pathlib import Path

import click
from click import option

from iriskit import files, shell
from iriskit.commands.learner import ANSWERS, start_workers
from iriskit.commands.options import ROOT
from iriskit.errors import UserError


def _options(**values: object) -> str:
    """As they would be typed again."""
    return "".join(
        f" --{name} {shell.quote(str(value))}" for name, value in values.items() if value
    )


@click.command()
@ANSWERS
@option("--out", type=Path, default="lab.html", help="The page to write.")
@option("--data", metavar="NAME", help="One of the course's data sets, or a CSV file of your own.")
@option("--encoding", metavar="E", help="The encoding of a file that is not UTF-8, such as cp1252.")
@option("--label", metavar="COLUMN", help="The column of your file that holds the classes.")
@ROOT
def lab(
    answers: Path | None,
    out: Path,
    data: str | None,
    encoding: str | None,
    label: str | None,
    root: Path | None,
) -> None:
    """Draw a page to play in, with your own functions."""
    from iriskit.learner.workspace import find_workspace
    from iriskit.reports.waiting import saying_if_slow

    if out.is_dir():
        raise UserError(f"{out} is a folder. --out takes the name of a page, such as lab.html.")
    work = find_workspace(answers, root)
    with start_workers(work) as started, saying_if_slow("Starting the lab") as tell:
        from iriskit.lab.page import SIGNATURE, make_page
        from iriskit.lab.request import LabRequest
        from iriskit.reports.terminal import paragraph, say
        from iriskit.submission import gather

        where = _options(dir=answers, course=root)
        request = LabRequest(
            gather.own_work(work.answers).files,
            data,
            encoding,
            label,
            work.answers,
            check_command="iriskit check NAME" + where,
            lab_command="iriskit lab" + where + _options(data=data, encoding=encoding, label=label),
        )
        page = make_page(work.course, request, started, tell)
    for note in page.notes:
        paragraph(note)
    if out.is_file() and SIGNATURE not in out.read_bytes()[:400]:
        say(f"{out} was not a lab page, so it is kept as {files.back_up(out, out.parent)}")
    files.write(out, page.html)
    say(f"Drew {page.n_drawn} of {page.n_panels} panels. Open {out} in a browser.")


COMMANDS = [lab]
