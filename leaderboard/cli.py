"""The command line. The work is in `commands`, imported late so that --help answers at once."""

from pathlib import Path
from types import ModuleType
from typing import Any

import click

from leaderboard.entry import DEFAULT_NEW_TOKENS, DEFAULT_PROMPT
from solver.cli import run

_FILE = click.Path(dir_okay=False, path_type=Path)


def _split(context: click.Context, parameter: click.Parameter, value: str | None) -> list[str]:
    return [name.strip() for name in (value or "").split(",") if name.strip()]


def _commands() -> ModuleType:
    from leaderboard import commands

    return commands


db_option = click.option(
    "--db", type=_FILE, help="The SQLite file.  [default: MWP_DB, or in your data folder]"
)
sets_option = click.option(
    "--sets",
    metavar="A,B",
    callback=_split,
    help="Test sets, or the suites paper, wide, everyday.  [default: all]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group()
def cli() -> None:
    """Score models on the Chinese and English test sets, and rank them."""


@cli.command()
@sets_option
def problems(**options: Any) -> None:
    """Print the test problems as JSON lines, without answers."""
    _commands().problems(**options)


@cli.command()
@click.argument("model", required=False)
@click.option("--predictions", type=_FILE, help="Another system's rows of id and answer or expression.")
@click.option("--name", required=True, help="The entry's name on the board.")
@sets_option
@db_option
@click.option("--description", default="", help="A sentence or two about the system.")
@click.option("--submitter", help="Whom the entry is from. Their daily limit applies.")
@click.option("--label", default="", help='A tag beside the name, such as "short run".')
@click.option(
    "--track", type=click.Choice(["papers", "open"]), help="Trained on the papers' data only, or on more."
)
@click.option("--training-data", default="", help="What it was trained on.")
@click.option(
    "--seen", "seen_sets", metavar="A,B", callback=_split, help="Test sets it has seen in training."
)
@click.option("--prompt", default=DEFAULT_PROMPT, help="For a language model: a template with {problem}.")
@click.option("--max-new-tokens", default=DEFAULT_NEW_TOKENS, show_default=True, help="For a language model.")
@click.option("--parameters", type=click.IntRange(min=1), help="For predictions: the system's size.")
@click.option(
    "--speed",
    "problems_per_second",
    type=click.FloatRange(0, 1e9),
    help="For predictions: problems a second.",
)
@click.option("--hardware", default="", help="For predictions: where that speed was measured.")
def submit(**options: Any) -> None:
    """Score MODEL (a folder, a zip or user/name[@revision]) or a predictions file, and wait for it."""
    if bool(options["model"]) == bool(options["predictions"]):
        raise click.UsageError("Give either MODEL or --predictions FILE.")
    _commands().submit(**options)


@cli.command()
@click.option("--suite", type=click.Choice(["paper", "wide", "everyday"]), default="paper", show_default=True)
@click.option("--track", type=click.Choice(["papers", "open"]), help="Only this track.")
@click.option(
    "--unseen", is_flag=True, help="Count only problems with no twin in the standard training splits."
)
@click.option("--all", "everything", is_flag=True, help="Also hidden, waiting and failed entries.")
@json_option
@click.option("--out", type=_FILE, help="Write the table to a .csv or .xlsx file.")
@db_option
def show(**options: Any) -> None:
    """Print the board."""
    _commands().show(**options)


@cli.command()
@click.argument("first")
@click.argument("second")
@json_option
@db_option
def compare(**options: Any) -> None:
    """Test, set by set, whether two entries differ."""
    _commands().compare(**options)


@cli.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Show it again.")
@db_option
def hide(**options: Any) -> None:
    """Take an entry off the board, or out of the queue. Nothing is deleted."""
    _commands().hide(**options)


@cli.command()
@click.option("--stored", is_flag=True, help="Run no model: only mark the stored predictions.")
@db_option
def rescore(**options: Any) -> None:
    """Score every entry again, with today's test sets and scorer."""
    _commands().rescore(**options)


@cli.command()
@click.argument("name")
@click.option("--out", type=_FILE, required=True, help="A file that ends in .json.gz.")
@db_option
def export(**options: Any) -> None:
    """Write an entry with its predictions as a record."""
    _commands().export(**options)


def main() -> None:
    run(cli)
