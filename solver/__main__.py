"""`python -m solver`: one problem, or a file of them."""

import re
import sys
from pathlib import Path
from typing import Any

import click

from solver import Solver
from solver.cli import run, warn
from solver.report import plain_report
from solver.tables.records import LAYOUTS, ReadOptions
from solver.tables.writing import json_line

MAX_PIPED_TEXT = 100_000  # far past the longest problem, so that the refusal is the reader's own


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A problem that begins "-5°C at dawn…" is not an option."""
        return super().parse_args(ctx, [f" {arg}" if re.match(r"-[\d ]", arg) else arg for arg in args])


@click.command(cls=_Command)
@click.argument("text", nargs=-1)
@click.option("--model", metavar="MODEL", help="A folder or user/name[@revision].  [default: bundled]")
@click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object. A file always gives JSON lines."
)
@click.option(
    "--file",
    type=Path,
    metavar="IN",
    help="A TXT, DOCX, CSV, TSV, XLSX, XLS, ODS, JSON or JSON lines file; - for standard input.",
)
@click.option(
    "--out", type=Path, metavar="OUT", help="Write the results to a .jsonl, .json, .csv or .xlsx file."
)
@click.option("--column", metavar="NAME", help="The problems' column: its header, letter or position.")
@click.option("--answer-column", metavar="NAME", help="The column of answers to check against.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook: its name or position.")
@click.option("--encoding", metavar="NAME", help="Such as utf-8, gbk or big5.")
@click.option("--delimiter", metavar="CHAR", help="One character, or tab, comma, semicolon or none.")
@click.option("--layout", type=click.Choice(LAYOUTS), help="How plain text separates its problems.")
@click.option("--decimal-mark", type=click.Choice([".", ","]), help="In the answers' column.")
def command(text: tuple[str, ...], model: str | None, as_json: bool, file: Path | None, **given: Any) -> None:
    """Solve a math word problem written in Chinese or English, or a whole file of them.

    \b
      mwp-solve "小明有24支笔，送给同学7支，还剩多少支？"
      mwp-solve --file homework.xlsx --out checked.xlsx

    A TEXT of - is read from standard input. The options from --column on are needed only when a file is
    ambiguous, and its error then names the one to use.
    """
    if bool(text) == bool(file):
        raise click.UsageError("Give a problem in quotes, or --file" + (", not both." if file else "."))
    if file:
        from solver.worksheet.terminal import solve_file  # its patterns would slow down a single problem

        out = given.pop("out")
        columns = {"problem": given.pop("column"), "answer": given.pop("answer_column")}
        chosen = {role: name for role, name in columns.items() if name}
        solve_file(file, out, model, ReadOptions(columns=chosen, **given))
    elif needless := [name for name, value in given.items() if value is not None]:
        raise click.UsageError(f"--{needless[0].replace('_', '-')} goes with --file.")
    else:
        _solve_text(_piped_text() if text == ("-",) else " ".join(text).strip(), model, as_json)


def _piped_text() -> str:
    return sys.stdin.buffer.read(MAX_PIPED_TEXT).decode("utf-8-sig", "replace").strip()


def _solve_text(text: str, model: str | None, as_json: bool) -> None:
    if re.search(r"(?i)\S\.(?:txt|md|[ct]sv|xlsx?|ods|docx|jsonl?)$", text):
        raise click.UsageError("That is a file's name: put --file before it.")
    if re.search("[\ud800-\udfff\ufffd]", text):
        raise click.ClickException("The problem is not UTF-8 text. Save it in a file and use --file.")
    solution = Solver.from_pretrained(model).solve(text)
    click.echo(json_line(solution.to_dict()) if as_json else plain_report(solution))
    for warning in solution.warnings:
        warn(warning.en)


def main() -> None:
    run(command)


if __name__ == "__main__":
    main()
