"""Problems as rows of model inputs and targets, kept in the user's cache as Arrow tables."""

import hashlib
import inspect
import json
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import datasets
import numpy as np

import solver.text
from solver.corpora import Problem, fit_expression
from solver.corpora.targets.rounding import plain_where_exact
from solver.errors import RefusedProblem
from solver.expression import Operation, walk
from solver.inputs import encoding as inputs
from solver.inputs import features, trees, wording
from solver.inputs.encoding import Encoded, InputEncoder
from solver.paths import cache_dir
from train.data import augment
from train.settings import Recipe

DROPPED_FILE = "dropped.json"
_INPUT_SETTINGS = (
    *("lowercase", "quantity_token", "pool_words", "prompt_table"),
    *("operators", "constants", "max_nodes"),
)


class _Unusable(Exception):
    """A row that cannot be trained on; its argument is the reason."""


def build_examples(
    problems: Sequence[Problem], encoder: InputEncoder, recipe: Recipe
) -> tuple[datasets.Dataset, dict[str, int]]:
    """The usable rows, and a count of the others by reason."""
    folder = cache_dir() / "examples" / _fingerprint(problems, encoder, recipe)
    if not folder.is_dir():
        rows, dropped = [], Counter[str]()
        for problem in problems:
            try:
                rows.append(_example(problem, encoder, recipe))
            except _Unusable as reason:
                dropped[str(reason)] += 1
        if not rows:
            return datasets.Dataset.from_list([]), dict(dropped)
        _store(datasets.Dataset.from_list(rows), dropped, folder)
    return datasets.Dataset.load_from_disk(str(folder)), json.loads((folder / DROPPED_FILE).read_text())


def as_encoded(row: dict[str, Any]) -> Encoded:
    return Encoded(
        piece_ids=np.array(row["piece_ids"], dtype=np.int32),
        piece_words=np.array(row["piece_words"]),
        features=np.frombuffer(row["features"], dtype=np.int8).reshape(-1, len(features.SIZES)),
        quantity_words=row["quantity_words"],
        choice_of={},
        groups=row["groups"],
        values=row["values"],
    )


def _example(problem: Problem, encoder: InputEncoder, recipe: Recipe) -> dict[str, Any]:
    if problem.expression is None:
        raise _Unusable("no expression")
    draw = random.Random(f"{recipe.seed}/{problem.id}")
    text = augment.unpunctuated(problem.text) if draw.random() < recipe.unpunctuated_share else problem.text
    try:
        reading = encoder.read(text)
    except RefusedProblem as refusal:
        raise _Unusable(f"refused: {refusal.message.code}") from refusal
    prompted = [quantity.value for prompt in reading.prompts for quantity in prompt.quantities]
    tree = fit_expression(problem.expression, reading.quantities, {*encoder.constants, *prompted})
    if tree is None:
        raise _Unusable("needs a number that is neither in the text nor a constant")
    tree = plain_where_exact(tree)
    nodes = list(walk(tree))
    if len(nodes) > encoder.config.max_nodes:
        raise _Unusable("expression too long")
    if any(isinstance(node, Operation) and node.operator not in encoder.config.operators for node in nodes):
        raise _Unusable("needs another operator")
    if recipe.order_operands:
        tree = augment.in_text_order(tree, reading.quantities)
    encoded = encoder.encode(
        augment.spelled_out(reading) if draw.random() < recipe.spelled_share else reading
    )
    return {
        "piece_ids": encoded.piece_ids,
        "piece_words": encoded.piece_words,
        "features": encoded.features.tobytes(),
        "quantity_words": encoded.quantity_words,
        "groups": encoded.groups,
        "values": encoded.values,
        "targets": trees.to_choices(tree, encoded, encoder.config.operators),
        "length": len(encoded.piece_ids),
    }


def _fingerprint(problems: Sequence[Problem], encoder: InputEncoder, recipe: Recipe) -> str:
    """Covers the code as well, so that a changed number reader never meets stale rows."""
    settings = [getattr(encoder.config, name) for name in _INPUT_SETTINGS]
    settings += [recipe.seed, recipe.order_operands, recipe.unpunctuated_share, recipe.spelled_share]
    digest = hashlib.sha256(f"{settings}{encoder.tokenizer.to_str()}".encode())
    parts: list[Any] = [features, inputs, trees, wording, augment, fit_expression, _example]
    for path in [
        *map(Path, map(inspect.getfile, parts)),
        *sorted(Path(solver.text.__path__[0]).glob("*.py")),
    ]:
        digest.update(path.read_bytes())
    for problem in problems:
        digest.update(repr((problem.id, problem.text, problem.expression)).encode())
    return digest.hexdigest()[:24]


def _store(table: datasets.Dataset, dropped: dict[str, int], folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    partial = Path(tempfile.mkdtemp(dir=folder.parent))
    table.save_to_disk(str(partial))
    (partial / DROPPED_FILE).write_text(json.dumps(dropped))
    try:
        partial.rename(folder)
    except OSError:  # another process has stored the same rows
        shutil.rmtree(partial)
