"""The training command."""

import json
from pathlib import Path

import click

from solver.cli import run as run_command
from train.recipe import load_recipe, recipe_names


@click.group()
def cli() -> None:
    """Train math word problem solvers and push them to the Hugging Face Hub."""


@cli.command()
def recipes() -> None:
    """List the recipes."""
    for name in recipe_names():
        click.echo(f"{name:14}{load_recipe(name).description}")


@cli.command()
@click.argument("recipe")
@click.option("--out", required=True, type=click.Path(path_type=Path))
@click.option("--max-minutes", type=click.FloatRange(min=0))
@click.option("--resume", is_flag=True)
@click.option("--set", "changes", multiple=True, metavar="KEY=VALUE")
def run(recipe: str, out: Path, max_minutes: float | None, resume: bool, changes: tuple[str, ...]) -> None:
    """Train RECIPE into a checkpoint folder."""
    from train.run import train_solver

    train_solver(load_recipe(recipe, changes), out, max_minutes)


def main() -> None:
    run_command(cli)


if __name__ == "__main__":
    main()
