"""The sets that this project makes itself: stories, variations of real problems, and the school dev sets."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from solver.corpora import Problem, Split, load_split, remove_twins
from solver.corpora.files import blob_hash
from solver.corpora.pools import TEST_TWIN
from solver.expression import evaluate, parse
from train.settings import Recipe

SCHOOL_FILE = Path(__file__).with_name("school-dev.jsonl")
TRANSLATED_FILE = Path(__file__).parent / "variations" / "translated.zh.tsv"
SCHOOL_DEV = {"school-zh": "zh", "school-en": "en"}
_TRANSLATED_FROM = ("asdiv", "mawps", "gsm8k-aug-mit", "tinygsm")
_WITH_DISTRACTORS = ("math23k", "math23k-en", "asdiv", "mawps", "gsm8k-en", "gsm8k-aug", "tinygsm")


class Made(NamedTuple):
    credit: str
    make: Callable[[Recipe], Split]
    sources: tuple[str, ...] = ()  # the public sets whose licences it inherits


def school_dev(name: str) -> list[Problem]:
    """Model-written homework of grades 1 to 6, apart from the stories."""
    problems, language = [], SCHOOL_DEV[name]
    for number, row in enumerate(map(json.loads, SCHOOL_FILE.read_text(encoding="utf-8").splitlines())):
        tree = parse(row["expression"])
        facts = row[language], language, evaluate(tree), tree, name, row["kind"], f"school/{number}"
        problems.append(Problem(f"{name}/{number}", *facts))
    return problems


def _checked(problems: Iterable[Problem], files: dict[str, str]) -> Split:
    kept, twins = remove_twins(problems)
    return Split(kept, {TEST_TWIN: twins}, files)


def _stories(folder: str, recipe: Recipe) -> Split:
    from train.data.stories import generate
    from train.data.stories.story import DATA_DIR

    paths = sorted((DATA_DIR / folder).glob("*.jsonl"))
    files = {
        f"stories/{path.relative_to(DATA_DIR).as_posix()}": blob_hash(path.read_bytes()) for path in paths
    }
    return _checked(generate(recipe.story_variants, recipe.seed, paths), files)


def _distractors(recipe: Recipe) -> Split:
    from train.data.variations.distractors import with_distractor

    splits = [load_split(name, "train") for name in _WITH_DISTRACTORS]
    varied = (with_distractor(p, Random(f"{recipe.seed}/{p.id}")) for split in splits for p in split.problems)
    return _checked(
        filter(None, varied), {name: sha for split in splits for name, sha in split.files.items()}
    )


def _earlier_steps(recipe: Recipe) -> Split:
    from train.data.variations.earlier_steps import earlier_questions

    split = load_split("gsm8k-en", "train")
    return _checked(earlier_questions(split.problems), split.files)


def _translated(recipe: Recipe) -> Split:
    """The file holds Chinese texts alone. Each takes its expression from the English row of that id."""
    texts = dict(line.split("\t") for line in TRANSLATED_FILE.read_text(encoding="utf-8").splitlines())
    splits = [load_split(name, "train") for name in _TRANSLATED_FROM]
    english = (problem for split in splits for problem in split.problems if problem.id in texts)
    problems = (replace(p, id=f"{p.id}/zh", text=texts[p.id], language="zh") for p in english)
    return _checked(problems, {TRANSLATED_FILE.name: blob_hash(TRANSLATED_FILE.read_bytes())})


_MODEL_WRITTEN = "Model-written for this project"
MADE = {
    "stories": Made(_MODEL_WRITTEN, partial(_stories, "")),
    "stories-operators": Made(_MODEL_WRITTEN, partial(_stories, "operators")),
    "stories-homework": Made(_MODEL_WRITTEN, partial(_stories, "homework")),
    "stories-curriculum": Made(_MODEL_WRITTEN, partial(_stories, "curriculum")),
    "stories-drills": Made(_MODEL_WRITTEN, partial(_stories, "drills")),
    "stories-worksheets": Made(_MODEL_WRITTEN, partial(_stories, "worksheets")),
    "distractors": Made("Public problems with an added clause", _distractors, _WITH_DISTRACTORS),
    "earlier-steps": Made("GSM8K problems asked for an earlier step", _earlier_steps, ("gsm8k-en",)),
    "translated": Made("Public English problems, model-translated", _translated, _TRANSLATED_FROM),
}
