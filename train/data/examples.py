"""Problems as rows of model inputs and targets, kept in the user's cache."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from solver.cli import warn
from solver.corpora import Problem, fit_expression
from solver.corpora.targets.rounding import plain_where_exact
from solver.corpora.targets.search import expressions_for
from solver.errors import RefusedProblem
from solver.expression import Operation, Tree, walk
from solver.inputs import features, trees
from solver.inputs.encoding import Encoded, InputEncoder
from solver.paths import cache_dir, write_atomically
from solver.text import Reading
from train.data import augment
from train.data.corpus import Corpus
from train.data.rows import Row, Rows, as_row
from train.settings import Recipe

MOST_CANDIDATES = 8  # expressions for a row that has only an answer
SEARCHED_CONSTANTS = ("1", "2", "100", "3.14")  # with more, nearly any answer could be reached by chance
MOST_UNKNOWN_SHARE = 0.1

_INPUT_SETTINGS = (
    *("lowercase", "quantity_token", "pool_words", "prompt_table"),
    *("operators", "constants", "max_nodes"),
)
_ROOT = Path(__file__).parents[2]
_SHAPING_CODE = (
    *("solver/text", "solver/inputs", "solver/expression", "solver/corpora/targets"),
    *("solver/corpora/records.py", "train/data/augment.py", "train/data/examples.py", "train/data/rows.py"),
)


class _Unusable(Exception):
    """A row that cannot be trained on; its argument is the reason."""


def prepare_rows(
    corpus: Corpus, encoder: InputEncoder, recipe: Recipe
) -> dict[str, tuple[Rows, dict[str, Any]]]:
    """Each training set's rows, with its facts for the model card."""
    prepared = {}
    for name, split in corpus.train.items():
        rows, reasons = build_examples(split.problems, encoder, recipe)
        for place, reason in reasons.items():
            corpus.leave_out(split.problems[place], reason)
        prepared[name] = rows, corpus.describe(name, len(rows), Counter(reasons.values()))
        if (unknown := (rows.arrays["piece_ids"] == encoder.unknown).mean()) > MOST_UNKNOWN_SHARE:
            warn(
                f"The encoder does not know {unknown:.0%} of the word pieces in {name}, so it will "
                "learn little from them. Choose an encoder that was made for that language."
            )
    return prepared


def build_examples(
    problems: Sequence[Problem], encoder: InputEncoder, recipe: Recipe
) -> tuple[Rows, dict[int, str]]:
    """The usable rows, and the reason for each other problem by its place."""
    path = cache_dir() / "examples" / f"{_fingerprint(problems, encoder, recipe)}.npz"
    left_out = path.with_suffix(".json")
    if not (path.is_file() and left_out.is_file()):
        rows, reasons = [], {}
        for place, problem in enumerate(problems):
            try:
                rows.append(_example(problem, encoder, recipe))
            except _Unusable as reason:
                reasons[place] = str(reason)
        write_atomically(left_out, json.dumps(reasons).encode())
        Rows.of(rows).save(path)
    return Rows.load(path), {int(place): why for place, why in json.loads(left_out.read_bytes()).items()}


def as_encoded(row: Row) -> Encoded:
    return Encoded(
        piece_ids=row["piece_ids"],
        piece_words=row["piece_words"],
        features=row["features"].reshape(-1, len(features.SIZES)),
        quantity_words=row["quantity_words"].tolist(),
        choice_of={},
        groups=row["groups"].tolist(),
        values=row["values"].tolist(),
    )


def rivals_of(row: Row) -> list[np.ndarray]:
    ends = np.flatnonzero(row["rivals"] < 0) + 1
    return [rival[:-1] for rival in np.split(row["rivals"], ends)[:-1]]


def _example(problem: Problem, encoder: InputEncoder, recipe: Recipe) -> Row:
    draw = random.Random(f"{recipe.seed}/{problem.id}")
    text = augment.unpunctuated(problem.text) if draw.random() < recipe.unpunctuated_share else problem.text
    try:
        reading = encoder.read(text)
    except RefusedProblem as refusal:
        raise _Unusable(f"refused: {refusal.message.code}") from refusal
    prompted = {quantity.value for prompt in reading.prompts for quantity in prompt.quantities}
    if problem.expression is None:
        candidates = _searched(problem.answer, reading, prompted, encoder)
    else:
        candidates = [_fitted(problem.expression, reading, prompted, encoder)]
    if recipe.order_operands:
        candidates = [augment.in_text_order(tree, reading.quantities) for tree in candidates]
    encoded = encoder.encode(
        augment.spelled_out(reading) if draw.random() < recipe.spelled_share else reading
    )
    targets, *rivals = (trees.to_choices(tree, encoded, encoder.config.operators) for tree in candidates)
    return as_row(**vars(encoded), targets=targets, rivals=[n for rival in rivals for n in (*rival, -1)])


def _fitted(expression: Tree, reading: Reading, prompted: set[Fraction], encoder: InputEncoder) -> Tree:
    tree = fit_expression(expression, reading.quantities, {*encoder.constants, *prompted})
    if tree is None:
        raise _Unusable("needs a number that is neither in the text nor a constant")
    tree = plain_where_exact(tree)
    nodes = list(walk(tree))
    if len(nodes) > encoder.config.max_nodes:
        raise _Unusable("expression too long")
    if any(isinstance(node, Operation) and node.operator not in encoder.config.operators for node in nodes):
        raise _Unusable("needs another operator")
    return tree


def _searched(
    answer: Fraction, reading: Reading, prompted: set[Fraction], encoder: InputEncoder
) -> list[Tree]:
    numbers = [quantity.value for quantity in reading.quantities]
    constants = prompted | set(map(Fraction, SEARCHED_CONSTANTS)).intersection(encoder.constants)
    found = expressions_for(answer, numbers, constants, encoder.config.operators, MOST_CANDIDATES)
    if short := [tree for tree in found if len(list(walk(tree))) <= encoder.config.max_nodes]:
        return short
    raise _Unusable("no short expression gives the answer")


def _fingerprint(problems: Sequence[Problem], encoder: InputEncoder, recipe: Recipe) -> str:
    """Covers the code as well, so that a changed number reader never meets stale rows."""
    settings = [getattr(encoder.config, name) for name in _INPUT_SETTINGS]
    settings += [recipe.seed, recipe.order_operands, recipe.unpunctuated_share, recipe.spelled_share]
    digest = hashlib.sha256(f"{settings}{encoder.tokenizer.to_str()}".encode())
    for path in shaping_files():
        digest.update(path.read_bytes())
    for problem in problems:
        digest.update(repr((problem.id, problem.text, problem.expression, problem.answer)).encode())
    return digest.hexdigest()[:24]


def shaping_files() -> Iterator[Path]:
    for name in _SHAPING_CODE:
        paths = [_ROOT / name, *sorted((_ROOT / name).rglob("*"))]
        yield from (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
