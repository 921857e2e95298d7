"""The training command. Slow imports wait until a command needs them."""

import json
import math
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from solver.checkpoint.hub import check_access
from solver.cli import INTERRUPTED, warn
from solver.cli import run as run_command
from train.recipe import Plan, recipe_descriptions, recipe_text
from train.settings import FOLDS

if TYPE_CHECKING:
    from train.launch import Outcome

_FOLDER = click.Path(path_type=Path, readable=False)
_COLAB_DRIVE = "/content/drive"
_OUT = click.option("--out", required=True, type=_FOLDER, metavar="DIR", help="A new or empty folder.")
_SET = click.option(
    "--set", "changes", multiple=True, metavar="KEY=VALUE", help="Change a setting; repeatable."
)
_PRIVATE = click.option("--private", is_flag=True, help="Create the Hub repository as a private one.")


def _minutes(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 <= value < math.inf:
        raise click.BadParameter(f"{value} is not a number of minutes.")
    return value


def _run_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = [
        click.argument("recipe"),
        _OUT,
        click.option(
            "--max-minutes", type=float, callback=_minutes, metavar="N", help="Then save and stop, resumably."
        ),
        click.option("--resume", is_flag=True, help="Go on with the run in DIR, with the settings it had."),
        _SET,
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.group()
def cli() -> None:
    """Train math word problem solvers and push them to the Hugging Face Hub."""


@cli.command()
@click.argument("recipe", required=False)
def recipes(recipe: str | None) -> None:
    """List the recipes, or print one."""
    if recipe:
        click.echo(recipe_text(recipe), nl=False)
        return
    for name, description in recipe_descriptions().items():
        click.echo(f"{name:14}{description}")


@cli.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def data(as_json: bool) -> None:
    """Count the rows kept and dropped in each public data set."""
    from solver.corpora import data_report

    report = data_report()
    if as_json:
        click.echo(json.dumps(report, indent=1, ensure_ascii=False))
        return
    for name, splits in report.items():
        for split, counts in splits.items():
            dropped = "; ".join(f"{reason}: {rows:,}" for reason, rows in counts["dropped"].items())
            remark = counts.get("error") or (f"dropped: {dropped}" if dropped else "")
            click.echo(f"{name:16}{split:6}{counts['kept']:>8,}  {remark}".rstrip())


@cli.command()
@_run_options
@click.option("--push-to-hub", "repo", metavar="REPO", help="Upload the best model as it improves.")
@_PRIVATE
def run(
    recipe: str,
    out: Path,
    max_minutes: float | None,
    resume: bool,
    changes: tuple[str, ...],
    repo: str | None,
    private: bool,
) -> int:
    """Train RECIPE, a name, a .toml file or a pack. DIR is then a model that the solver loads."""
    from train.launch import deadline_in, launch
    from train.loop.folder import is_main_process
    from train.output.push import Publisher, push
    from train.pack import PACK_FILE, Pack

    packed = Pack(Path(recipe)) if Path(recipe, PACK_FILE).is_file() else None
    if out.resolve().is_relative_to(_COLAB_DRIVE):
        warn("Each replaced resume point will stay in Google Drive's bin. Train on the local disk instead.")
    deadline = deadline_in(max_minutes)
    if repo is not None and is_main_process():
        repo = check_access(repo, private=private)
    publish = Publisher(out, repo, private) if repo else lambda: None
    outcome = launch(packed.recipe if packed else recipe, out, changes, resume, deadline, publish, packed)
    if is_main_process():
        summary = _summary(out)
        if repo and not outcome.interrupted:
            summary["hub"] = push(out, repo, private)
        click.echo(json.dumps(summary, ensure_ascii=False))
    return _status(outcome)


@cli.command("cross-validate")
@_run_options
def cross_validate(
    recipe: str, out: Path, max_minutes: float | None, resume: bool, changes: tuple[str, ...]
) -> int:
    """Train RECIPE on each of Math23K's five folds, into DIR/fold-1 to DIR/fold-5."""
    from train.launch import deadline_in, launch
    from train.loop.folder import RunFolder, is_main_process
    from train.output.history import mean_percent

    deadline = deadline_in(max_minutes)
    folders = [out / f"fold-{number}" for number in range(1, FOLDS + 1)]
    earlier = RunFolder(folders[0]).record().get("changes", []) if resume else []
    begun = [number == 0 or bool(RunFolder(folder).record()) for number, folder in enumerate(folders)]
    for number, folder in enumerate(folders):
        settings = [*earlier, *changes, f"fold={number + 1}"]
        outcome = launch(recipe, folder, settings, resume and begun[number], deadline)
        if not outcome.finished or outcome.interrupted:
            return _status(outcome)
    if is_main_process():
        scores = [mean_percent(_summary(folder)["held_out"]) for folder in folders]
        result = {"folds": [round(score, 2) for score in scores], "mean": round(statistics.mean(scores), 2)}
        click.echo(json.dumps(result))
    return 0


@cli.command()
@click.argument("recipe")
@_OUT
@_SET
def pack(recipe: str, out: Path, changes: tuple[str, ...]) -> None:
    """Prepare RECIPE for a machine with only torch, transformers and accelerate, and no network."""
    from train.pack import write_pack

    write_pack(recipe, out, changes)


@cli.command()
@click.argument("names", metavar="[RECIPE]...", nargs=-1)
def check(names: tuple[str, ...]) -> int:
    """Take every recipe, or those named, through a step, a save, a resume and a solve. Needs no network."""
    for name in names:
        Plan(name)  # a mistyped name is answered at once

    from train.check import check_recipes

    return 0 if check_recipes(names or list(recipe_descriptions())) else 1


def _summary(out: Path) -> dict[str, Any]:
    from train.output.history import read_any_config

    record = read_any_config(out)["training"]
    return {"model": str(out)} | {
        key: record[key] for key in ("finished", "dev", "held_out", "compared") if key in record
    }


def _status(outcome: "Outcome") -> int:
    return INTERRUPTED if outcome.interrupted else 0


@cli.command("push")
@click.argument("folder", metavar="DIR", type=_FOLDER)
@click.argument("repo")
@_PRIVATE
def push_command(folder: Path, repo: str, private: bool) -> None:
    """Upload the checkpoint in DIR to the Hub, and print it as user/name@commit."""
    from train.output.push import push

    click.echo(push(folder, repo, private))


@cli.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
def card(folder: Path) -> None:
    """Write DIR/README.md anew from DIR/config.json."""
    from train.output.card import write_card

    write_card(folder)


def main() -> None:
    run_command(cli)


if __name__ == "__main__":
    main()
