"""The problems that a recipe names."""

import dataclasses
import difflib
import random
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from solver.cli import warn
from solver.corpora import (
    EVERYDAY_SUITE,
    SOURCES,
    TEST_SETS,
    Problem,
    Split,
    load_homework,
    load_split,
    load_test_set,
)
from solver.corpora.pools import DEV_TWIN, TEST_TWIN
from solver.corpora.readers.unbiased_mwp import LOOKUP
from solver.corpora.twins.index import TwinIndex
from solver.errors import DataError
from solver.tables import write_table
from train.data import folds
from train.data.made import MADE, SCHOOL_DEV, school_dev
from train.data.own_problems import HUB_PREFIX, LeftOut, read_problems, split_off_dev
from train.data.rows import Rows
from train.loop.folder import is_main_process, note
from train.recipe import RecipeError, public_name
from train.settings import Recipe

LEFT_OUT_FILE = "left-out.csv"
LOOKUPS_KEPT_ONE_IN = 8  # two in five UnbiasedMWP questions only ask for a number that the story gives


@dataclass
class Corpus:
    """Sets go by their public names, which hold no local path. `train` is in the order of `Recipe.data`."""

    train: dict[str, Split] = field(default_factory=dict)
    dev: dict[str, list[Problem]] = field(default_factory=dict)
    held_out: dict[str, list[Problem]] = field(default_factory=dict)  # scored once, when the run is over
    seen_test_sets: set[str] = field(default_factory=set)
    unchecked: set[str] = field(default_factory=set)  # sets that could not be searched for twins
    prepared: dict[str, tuple[Rows, dict[str, Any]]] = field(
        default_factory=dict
    )  # a pack's, in place of `train`
    row_numbers: dict[str, int] = field(default_factory=dict)  # of the user's own problems, by id
    left_out: list[LeftOut] = field(default_factory=list)

    def texts(self) -> Iterator[str]:
        return (problem.text for split in self.train.values() for problem in split.problems)

    def without(self, split: Split, places: Collection[int], reason: str) -> Split:
        for place in places:
            self.leave_out(split.problems[place], reason)
        kept = [problem for place, problem in enumerate(split.problems) if place not in places]
        return Split(kept, split.dropped | {reason: len(places)}, split.files) if places else split

    def leave_out(self, problem: Problem, reason: str) -> None:
        """Only the user's own rows are listed."""
        if problem.id in self.row_numbers:
            self.left_out.append(LeftOut(problem.source, self.row_numbers[problem.id], problem.text, reason))

    def write_left_out(self, folder: Path) -> None:
        if self.left_out and is_main_process():
            write_table(folder / LEFT_OUT_FILE, LeftOut._fields, sorted(self.left_out))
            note(f"Rows of yours that are left out, with the reasons: {folder / LEFT_OUT_FILE}")

    def describe(self, name: str, rows: int, dropped: Mapping[str, int]) -> dict[str, Any]:
        """For the model card. `rows` are left after those `dropped` on the way to the model."""
        split = self.train[name]
        if not rows:
            reasons = "; ".join(f"{why}: {count:,}" for why, count in (split.dropped | dict(dropped)).items())
            raise RecipeError(f"No row of {name} can be trained on ({reasons}).")
        return {
            "rows": rows,
            "languages": sorted({problem.language for problem in split.problems}),
            "dropped": split.dropped | {reason: count for reason, count in dropped.items() if count},
            "files": split.files,
        }


def check_names(recipe: Recipe) -> None:
    if not recipe.data:
        raise RecipeError("Name the problems to train on with --set data=FILE or --set data=SET.")
    if not (recipe.encoder or recipe.start_from or recipe.encoder_from):
        raise RecipeError("Name the model to start from with --set encoder=MODEL or --set start_from=MODEL.")
    if made := sorted(MADE.keys() & recipe.dev):
        raise RecipeError(f"The set {made[0]} has no dev split.")
    if held := sorted(SCHOOL_DEV.keys() & recipe.data):
        raise RecipeError(f"The set {held[0]} is for dev only.")
    if unknown := [name for name in recipe.calibrate_on if name not in recipe.dev]:
        raise RecipeError(f"The setting calibrate_on names {unknown[0]}, which is not among the dev sets.")
    if recipe.fold and folds.SOURCE not in recipe.data:
        raise RecipeError(f"The setting fold needs {folds.SOURCE} among the data.")
    names: dict[str, str] = {}
    for source in [*recipe.data, *recipe.dev]:
        if _is_own(source) and not source.startswith(HUB_PREFIX) and not Path(source).expanduser().is_file():
            close = difflib.get_close_matches(source, [*SOURCES, *MADE, *SCHOOL_DEV], n=1)
            sets = (
                f"Did you mean {close[0]!r}?" if close else f"The sets are: {', '.join([*SOURCES, *MADE])}."
            )
            raise RecipeError(
                f"{source!r} is neither a file nor a data set. {sets} On the Hub: hub:user/name."
            )
        if names.setdefault(_name(source), source) != source:
            raise RecipeError(f"{names[_name(source)]} and {source} have the same name. Rename one of them.")


def load_corpus(recipe: Recipe) -> Corpus:
    corpus = Corpus()
    dev_files = [source for source in recipe.dev if _is_own(source) and source not in recipe.data]
    own_dev = {_name(source): _own_split(source, recipe, corpus).problems for source in dev_files}
    for source in recipe.data:
        name = _name(source)
        if not _is_own(source):
            corpus.train[name] = (
                MADE[source].make(recipe) if source in MADE else _public_split(source, corpus)
            )
            continue
        split = _own_split(source, recipe, corpus)
        if recipe.dev_share and len(split.problems) > 1 and (source in recipe.dev or not dev_files):
            training, own_dev[name] = split_off_dev(split.problems, recipe.dev_share)
            split = dataclasses.replace(split, problems=training)
        dev_texts = {problem.text for problems in own_dev.values() for problem in problems}
        repeats = [n for n, problem in enumerate(split.problems) if problem.text in dev_texts]
        corpus.train[name] = corpus.without(split, set(repeats), DEV_TWIN)
    public_dev = [name for name in recipe.dev or recipe.data if name in SOURCES]
    corpus.dev = {name: load_split(name, "dev").problems for name in public_dev} | own_dev
    if school := {name: school_dev(name) for name in recipe.dev if name in SCHOOL_DEV}:
        _hold_out_school(corpus, school)
    if recipe.fold:
        _hold_out_fold(corpus, recipe.fold)
    corpus.dev = {
        name: _sample(problems, recipe.dev_size) for name, problems in corpus.dev.items() if problems
    }
    if not corpus.dev:
        raise RecipeError(
            "No problem is left for dev. Supply more, or name a set or file with --set dev=NAME."
        )
    if recipe.train_size:
        share = recipe.train_size / max(1, sum(len(split.problems) for split in corpus.train.values()))
        for name, split in corpus.train.items():
            size = max(1, round(share * len(split.problems)))
            corpus.train[name] = dataclasses.replace(split, problems=_sample(split.problems, size))
    return corpus


def _is_own(source: str) -> bool:
    return source not in {*SOURCES, *MADE, *SCHOOL_DEV}


def _name(source: str) -> str:
    return public_name(source) if _is_own(source) else source


def _public_split(source: str, corpus: Corpus) -> Split:
    split = load_split(source, "train")
    lookups = [n for n, problem in enumerate(split.problems) if problem.kind == LOOKUP]
    return corpus.without(
        split, set(lookups) - set(lookups[::LOOKUPS_KEPT_ONE_IN]), "surplus look-up question"
    )


def _own_split(source: str, recipe: Recipe, corpus: Corpus) -> Split:
    name = _name(source)
    split = read_problems(source, name)
    corpus.row_numbers |= split.row_numbers
    corpus.left_out += split.left_out
    try:
        index, set_of = _test_index(TEST_SETS)
    except DataError as error:
        warn(f"{name} is used without a search for twins of the public test problems, because {error}")
        corpus.unchecked.add(name)
        index, set_of = _test_index(EVERYDAY_SUITE)
    pairs = list(index.pairs([problem.text for problem in split.problems]))
    if recipe.keep_twins:
        corpus.seen_test_sets |= {seen for _, twin in pairs for seen in _in_both_languages(set_of[twin])}
        return split
    twins = {place for place, _ in pairs}
    if twins:
        warn(f"Left out of {name}: {len(twins):,} twins of test problems. --set keep_twins=true keeps them.")
    return corpus.without(split, twins, TEST_TWIN)


def _test_index(names: tuple[str, ...]) -> tuple[TwinIndex, list[str]]:
    """With the name of each indexed problem's set."""
    problems = [problem for name in names for problem in load_test_set(name).problems]
    named = [(p.text, p.source) for p in problems] + [(row.text, "homework") for row in load_homework()]
    return _index(tuple(text for text, _ in named)), [name for _, name in named]


_index = cache(TwinIndex)


def _in_both_languages(test_set: str) -> list[str]:
    return [name for name in TEST_SETS if name.rpartition("-")[0] == test_set.rpartition("-")[0]]


def _hold_out_school(corpus: Corpus, school: dict[str, list[Problem]]) -> None:
    """A story's twin takes its translation and its other draws with it."""
    index = TwinIndex([problem.text for problems in school.values() for problem in problems])
    for name, split in corpus.train.items():
        twins = index.twins_among([problem.text for problem in split.problems])
        families = {_family(split.problems[n]) for n in twins}
        places = {n for n, problem in enumerate(split.problems) if _family(problem) in families}
        corpus.train[name] = corpus.without(split, places, "twin of a school dev problem")
    corpus.dev = school | corpus.dev


def _family(problem: Problem) -> str:
    return "/".join(problem.id.split("/")[:2]) if problem.source == "stories" else problem.id


def _hold_out_fold(corpus: Corpus, number: int) -> None:
    fold = folds.load_fold(number)
    held = [*fold.held_out, *fold.dev]
    translated = {problem.pair for problem in held}
    for name, split in corpus.train.items():
        if name != folds.SOURCE:
            twins = _index(tuple(p.text for p in held)).twins_among([p.text for p in split.problems])
            twins |= {n for n, problem in enumerate(split.problems) if problem.pair in translated}
            corpus.train[name] = corpus.without(split, twins, "twin of a held-out problem")
    corpus.train[folds.SOURCE], corpus.dev[folds.SOURCE] = fold.train, fold.dev
    corpus.held_out[f"{folds.SOURCE}, fold {number}"] = fold.held_out
    corpus.seen_test_sets.update(folds.SEEN_TEST_SETS)


def _sample(problems: list[Problem], size: int) -> list[Problem]:
    """The same sample whatever the run's seed, so that runs compare."""
    return random.Random(0).sample(problems, size) if 0 < size < len(problems) else problems
