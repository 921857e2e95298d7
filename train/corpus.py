"""The problems that a recipe names."""

import random
from dataclasses import dataclass

from solver.datasets import SOURCES, Problem, Split, load_split, remove_twins
from train.recipe import Recipe, RecipeError

STORIES = "stories"


@dataclass(frozen=True)
class Corpus:
    train: dict[str, Split]
    dev: dict[str, list[Problem]]


def load_corpus(recipe: Recipe) -> Corpus:
    if not recipe.data or not recipe.dev:
        raise RecipeError("The settings data and dev must each name at least one set.")
    for name in [*(name for name in recipe.data if name != STORIES), *recipe.dev]:
        if name not in SOURCES:
            raise RecipeError(f"Unknown data set {name!r}. The sets are: {', '.join(SOURCES)}, {STORIES}.")
    train = {name: _training_split(name, recipe) for name in recipe.data}
    if recipe.train_size:
        share = recipe.train_size / sum(len(split.problems) for split in train.values())
        train = {
            name: Split(
                _sample(split.problems, max(1, round(share * len(split.problems)))),
                split.dropped,
                split.files,
            )
            for name, split in train.items()
        }
    return Corpus(
        train, {name: _sample(load_split(name, "dev").problems, recipe.dev_size) for name in recipe.dev}
    )


def _training_split(name: str, recipe: Recipe) -> Split:
    if name != STORIES:
        return load_split(name, "train")
    from train.stories import generate

    kept, twins = remove_twins(generate(recipe.story_variants, recipe.seed))
    return Split(kept, {"twin of a test problem": twins}, {})


def _sample(problems: list[Problem], size: int) -> list[Problem]:
    """The same sample whatever the run's seed, so that runs compare."""
    return random.Random(0).sample(problems, size) if 0 < size < len(problems) else problems
