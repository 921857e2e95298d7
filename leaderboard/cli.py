"""The command line. The work is in `commands`, imported late so that --help answers at once."""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from leaderboard.entry import CHAT_NEW_TOKENS, DEFAULT_NEW_TOKENS, DEFAULT_PROMPT, MAX_SHOTS
from solver.cli import run

_FILE = click.Path(dir_okay=False, path_type=Path)


def _split(context: click.Context, parameter: click.Parameter, value: str | None) -> list[str]:
    return [name.strip() for name in (value or "").split(",") if name.strip()]


def _commands(group: str) -> ModuleType:
    return import_module(f"leaderboard.commands.{group}")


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
@db_option
def problems(**options: Any) -> None:
    """Print the test problems as JSON lines, without answers."""
    _commands("reading").problems(**options)


@cli.command()
@click.argument("model", required=False)
@click.option("--predictions", type=_FILE, help="Another system's rows of id and prediction.")
@click.option(
    "--column", default="", help="For predictions: the column to score, if its header does not tell."
)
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
@click.option(
    "--max-new-tokens",
    type=int,
    help=f"For a language model.  [default: {DEFAULT_NEW_TOKENS}; with a chat template, {CHAT_NEW_TOKENS}]",
)
@click.option(
    "--chat-template/--no-chat-template",
    default=True,
    help="Use the tokenizer's chat template, if it has one.",
)
@click.option(
    "--shots", type=click.IntRange(0, MAX_SHOTS), default=0, help="For a language model: worked examples."
)
@click.option(
    "--limit", type=click.IntRange(1, 10**6), help="An unranked trial, on this many problems a set."
)
@click.option("--log", type=_FILE, help="Write the model's raw outputs here, as JSON lines.")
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
    if options["predictions"] and (options["log"] or options["shots"]):
        raise click.UsageError("--log and --shots are for a model, not for --predictions.")
    _commands("submitting").submit(**options)


@cli.command()
@click.argument("name")
@click.option("--submitter", default="", help="Whom the entry is from, as it was given to `submit`.")
@db_option
def withdraw(**options: Any) -> None:
    """Take back your own entry, with its results. Its name is free again."""
    _commands("submitting").withdraw(**options)


@cli.command()
@click.option("--suite", default="paper", show_default=True, help="paper, wide, everyday, or an added set.")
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
    _commands("reading").show(**options)


@cli.command()
@click.argument("first")
@click.argument("second")
@json_option
@db_option
def compare(**options: Any) -> None:
    """Test, set by set, whether two entries differ."""
    _commands("reading").compare(**options)


@cli.command()
@click.argument("name")
@sets_option
@json_option
@click.option("--out", type=_FILE, help="Write the wrong problems to a .csv, .xlsx, .json or .jsonl file.")
@db_option
def errors(**options: Any) -> None:
    """List an entry's wrong problems, and its accuracy by language, steps and kind."""
    _commands("reading").errors(**options)


@cli.command()
@click.argument("file", type=_FILE)
@click.option("--name", required=True, help="The set's name, which is also its suite's.")
@click.option("--text-column", default="", help="The problems' column, if its header does not tell.")
@click.option("--answer-column", default="", help="The answers' column, if its header does not tell.")
@click.option("--public", is_flag=True, help="Let the page show its answers.")
@db_option
def add_set(**options: Any) -> None:
    """Add a table of texts and answers as a test set."""
    _commands("operating").add_set(**options)


@cli.command()
@click.argument("name")
@db_option
def remove_set(**options: Any) -> None:
    """Remove a test set that was added."""
    _commands("operating").remove_set(**options)


@cli.command()
@click.argument("name")
@db_option
def delete(**options: Any) -> None:
    """Delete anyone's entry for good, with its results and predictions."""
    _commands("operating").delete(**options)


@cli.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Show it again.")
@db_option
def hide(**options: Any) -> None:
    """Take an entry off the board, or out of the queue. Nothing is deleted."""
    _commands("operating").hide(**options)


@cli.command()
@click.option("--stored", is_flag=True, help="Run no model: only mark the stored predictions.")
@db_option
def rescore(**options: Any) -> None:
    """Score every entry again, with today's test sets and scorer."""
    _commands("operating").rescore(**options)


@cli.command()
@click.argument("name")
@click.option("--out", type=_FILE, required=True, help="A file that ends in .json.gz.")
@db_option
def export(**options: Any) -> None:
    """Write an entry with its predictions as a record."""
    _commands("reading").export(**options)


def main() -> None:
    run(cli)
