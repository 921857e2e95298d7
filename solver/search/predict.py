"""Runs the model over many problems, in batches of similar length."""

import math
from collections.abc import Callable, Iterator, Sequence

from torch import Tensor

from solver.inputs.encoding import Encoded, collate
from solver.inputs.trees import to_tree
from solver.network.model import SolverModel
from solver.search.answers import Answer, distinct_answers
from solver.text import Reading

PIECES_PER_BATCH = 1024
MAX_PADDING = 1.15  # longest over shortest in a batch

Collate = Callable[[Sequence[Encoded]], dict[str, Tensor]]


def predict(
    model: SolverModel, problems: Sequence[tuple[Reading, Encoded]], collate: Collate = collate
) -> list[list[Answer]]:
    """Each problem's distinct answers in the beam's order."""
    answers: list[list[Answer]] = [[] for _ in problems]
    for batch in batches_by_length([len(encoded.piece_ids) for _, encoded in problems]):
        beams = model.search(collate([problems[n][1] for n in batch]))
        for n, beam in zip(batch, beams, strict=True):
            reading, encoded = problems[n]
            answers[n] = distinct_answers(
                (to_tree(h.choices, encoded, reading, model.config.operators), math.exp(h.log_probability))
                for h in beam
            )
    return answers


def batches_by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for n in sorted(range(len(lengths)), key=lengths.__getitem__):
        too_full = (len(batch) + 1) * lengths[n] > PIECES_PER_BATCH
        if batch and (too_full or (len(batch) >= 8 and lengths[n] > MAX_PADDING * lengths[batch[0]])):
            yield batch
            batch = []
        batch.append(n)
    if batch:
        yield batch
