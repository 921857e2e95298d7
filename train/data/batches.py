"""The order of training rows, and their batches."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from torch.utils.data import Sampler

from solver.inputs.encoding import padded
from solver.search.predict import Collate
from train.data.examples import as_encoded, rivals_of
from train.data.rows import Row
from train.loop.folder import process_count
from train.settings import Recipe

BATCHES_SORTED_TOGETHER = 100


class MixSampler(Sampler[int]):
    """Draws each set at its weight, in batches of similar length.

    The order depends on the seed and the epoch alone, so a resumed run sees what an unbroken one would.
    A set with a weight under 1 goes through all its rows before it repeats any.
    """

    def __init__(
        self,
        sizes: Sequence[int],
        weights: Sequence[float],
        lengths: Sequence[int],
        batch_size: int,
        seed: int,
    ) -> None:
        self.sizes, self.lengths, self.batch_size, self.seed = sizes, np.asarray(lengths), batch_size, seed
        self.draws = [math.ceil(size * weight) for size, weight in zip(sizes, weights, strict=True)]
        self.epoch = 0

    def __len__(self) -> int:
        return math.ceil(sum(self.draws) / self.batch_size) * self.batch_size

    def __iter__(self) -> Iterator[int]:
        rows = np.concatenate([self._rows_of(n) for n, size in enumerate(self.sizes) if size])
        shuffler = np.random.default_rng([self.seed, self.epoch])
        rows = np.resize(shuffler.permutation(rows), len(self))  # repeats a few to fill the last batch
        block = self.batch_size * BATCHES_SORTED_TOGETHER
        rows = rows[np.lexsort((self.lengths[rows], np.arange(len(rows)) // block))]
        return iter(shuffler.permutation(rows.reshape(-1, self.batch_size)).flatten().tolist())

    def _rows_of(self, source: int) -> np.ndarray:
        size, draws = self.sizes[source], self.draws[source]
        first_pass, skipped = divmod(self.epoch * draws, size)
        passes = range(first_pass, first_pass + math.ceil((skipped + draws) / size))
        stream = np.concatenate(
            [np.random.default_rng([self.seed, source, n]).permutation(size) for n in passes]
        )
        return sum(self.sizes[:source]) + stream[skipped : skipped + draws]


def sampler_for(recipe: Recipe, sizes: Sequence[int], lengths: Sequence[int]) -> MixSampler:
    """The processes of a step split one batch of similar lengths, so that none waits long for another."""
    rows_per_step = recipe.batch_size * process_count()
    return MixSampler(sizes, list(recipe.data.values()), lengths, rows_per_step, recipe.seed)


def collate_examples(rows: Sequence[Row], collate: Collate) -> dict[str, Any]:
    rivals = {number: rivals_of(row) for number, row in enumerate(rows) if len(row["rivals"])}
    return ({"rivals": rivals} if rivals else {}) | {
        "batch": collate([as_encoded(row) for row in rows]),
        "targets": padded([row["targets"] for row in rows], -1),
    }
