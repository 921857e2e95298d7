"""What each kind of training data is worth in a short run: python -m benchmarks.data_kinds DIR [KIND ...]

Each run trains the new layers of `school` on about 10,000 problems of the first release's sets, and 3,000 of
one kind. It prints the percent right on each dev set.
"""

from pathlib import Path

import click

from benchmarks.short_runs import Run, train
from train.output.history import mean_percent, percent, read_any_config
from train.recipe import recipe_text

SETTINGS = (
    "dev=school-zh,school-en,asdiv,edumath seed=3 epochs=1 batch_size=32 learning_rate=2.5e-3 "
    "warmup_share=0.05 decay_share=0.7 dropout=0.05 cpu_bfloat16=false"
)
# A weight is the share of a set's rows that is drawn.
BASE = {"math23k": 0.17, "math23k-en": 0.08, "asdiv": 1, "gsm8k-en": 0.15, "gsm8k-zh": 0.15, "stories": 0.05}
KINDS = {
    "more-of-the-same": {name: round(1.3 * weight, 3) for name, weight in BASE.items()},
    "public-english": {"gsm8k-aug": 0.22, "tinygsm": 0.22},
    "public-chinese": {"cm17k": 0.93, "hmwp": 0.93},
    "unused-numbers": {"distractors": 0.87, "earlier-steps": 0.87},
    "translated": {"translated": 1},
    "operator-stories": {"stories-operators": 0.62},
    "school-stories": {
        f"stories-{name}": 0.014 for name in ("homework", "curriculum", "drills", "worksheets")
    },
}


@click.command(help=__doc__)
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("kinds", nargs=-1, type=click.Choice(list(KINDS)))
def main(folder: Path, kinds: tuple[str, ...]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    without_stages = recipe_text("school").partition("[[stages]]")[0]
    for kind in kinds or KINDS:
        recipe = folder / f"{kind}.toml"
        data = "".join(f"{name} = {weight}\n" for name, weight in (BASE | KINDS[kind]).items())
        recipe.write_text(f"{without_stages}\n[data]\n{data}", encoding="utf-8")
        train(Run(str(recipe), SETTINGS), folder / kind)
        dev = read_any_config(folder / kind)["training"]["dev"]
        by_set = ", ".join(f"{name} {percent(result):.1f}" for name, result in dev.items())
        click.echo(f"{kind}: {by_set}; mean {mean_percent(dev):.1f}")


if __name__ == "__main__":
    main()
