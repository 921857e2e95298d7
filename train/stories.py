"""python -m train.stories FILE...: checks story files."""

from pathlib import Path
from random import Random

import click

from solver.cli import run
from solver.expression import format_number, to_infix
from train.data.stories.check import check_files
from train.data.stories.render import render
from train.data.stories.story import story_files


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--sample", type=click.IntRange(min=0), default=0, help="Print a problem from this many stories."
)
@click.option("--seed", default=0, show_default=True, help="Chooses the sample.")
def main(files: tuple[Path, ...], sample: int, seed: int) -> None:
    """Check story FILES (default: all of the project's) and list their faults."""
    stories, faults = check_files(files or story_files())
    rng = Random(seed)
    askable = [story for story in stories if story.questions]
    for story in rng.sample(askable, min(sample, len(askable))):
        shown = rng.choice(list(render(story, 1, seed)))
        click.echo(
            f"{story.id}: {shown.text}\n  {to_infix(shown.expression)} = {format_number(shown.answer)}"
        )
    for fault in faults:
        click.echo(fault, err=True)
    questions = sum(len(story.questions) for story in stories)
    click.echo(f"{len(stories)} stories, {questions} questions, {len(faults)} faults")
    if faults:
        raise SystemExit(1)


if __name__ == "__main__":
    run(main)
