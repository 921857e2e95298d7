"""What `mwp-solve --file` does and prints."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import click

from solver.cli import warn
from solver.errors import FileError
from solver.solver import Solver
from solver.tables import ReadOptions
from solver.tables.records import RefusedFile, quoted
from solver.tables.writing import check_destination, json_line
from solver.worksheet.reading import open_worksheet
from solver.worksheet.results import as_object, save_results
from solver.worksheet.sheet import Worksheet
from solver.worksheet.solving import Outcome, Tally, solve_worksheet

FLAGS = {  # the flag for each option that a refusal can point to
    "columns.problem": "--column NAME",
    "columns.answer": "--answer-column NAME",
    "sheet": "--sheet NAME",
    "encoding": "--encoding NAME",
    "layout": "--layout lines",
    "decimal_mark": "--decimal-mark",
}
MAX_ROW_WARNINGS = 10


def solve_file(file: Path, out: Path | None, model: str | None, options: ReadOptions) -> None:
    if out:
        check_destination(out, source=file)
    with ExitStack() as stack:
        worksheet = _open(file, options)
        outcomes = solve_worksheet(worksheet, Solver.from_pretrained(model))
        if out:
            outcomes = stack.enter_context(closing(save_results(worksheet, outcomes, out)))
        else:
            outcomes = _printed(worksheet, outcomes)
        _follow(outcomes, len(worksheet.problems), results_on_screen=not out and sys.stdout.isatty())
    if out:
        click.echo(f"Wrote {out}.", err=True)


def _open(file: Path, options: ReadOptions) -> Worksheet:
    try:
        worksheet = open_worksheet(file, options)
    except RefusedFile as error:
        raise FileError(_with_flag(error)) from None
    for note in worksheet.notes:
        hint = " Name one with --answer-column." if note.code == "no-answers" else ""
        click.echo(note.en + hint, err=True)
    for line in worksheet.skipped:
        place = f" (line {line.number})" * bool(line.number)
        click.echo(f"Not taken as a problem{place}: {quoted(line.text, limit=200)}", err=True)
    return worksheet


def _with_flag(error: RefusedFile) -> str:
    return f"{error} Or pass {FLAGS[error.option]}." if error.option else str(error)


def _printed(worksheet: Worksheet, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    for outcome in outcomes:
        click.echo(json_line(as_object(worksheet, outcome)))
        yield outcome


def _follow(outcomes: Iterable[Outcome], total: int, results_on_screen: bool) -> None:
    tally = Tally()
    warnings: list[str] = []
    hidden = results_on_screen or not sys.stderr.isatty()
    with click.progressbar(outcomes, total, "Solving", hidden=hidden, show_pos=True, file=sys.stderr) as bar:
        for outcome in bar:
            tally.add(outcome)
            if len(warnings) < MAX_ROW_WARNINGS and (trouble := _trouble(outcome)):
                row, number = outcome.problem.row, outcome.problem.number
                warnings.append(f"Row {row}{f' (problem {number})' * bool(number)}: {trouble}")
    for warning in warnings:
        warn(warning)
    for line in tally.summary():
        click.echo(line.en, err=True)


def _trouble(outcome: Outcome) -> str | None:
    if outcome.error:
        return outcome.error.en
    return _with_flag(outcome.answer_fault) if outcome.answer_fault else None
