"""Runs the model over many problems, in batches of similar length."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import numpy as np

from solver.checkpoint.schema import SolverConfig
from solver.inputs.encoding import Encoded, collate
from solver.inputs.trees import to_tree
from solver.search.answers import Answer, distinct_answers
from solver.search.beam import Decoding, Hypothesis, beam_search
from solver.search.prefix import PrefixDecoding
from solver.search.steps import StepDecoding
from solver.text import Reading

PIECES_PER_BATCH = 1024
MAX_PADDING = 1.15  # longest over shortest in a batch

Collate = Callable[[Sequence[Encoded]], dict[str, Any]]


class Runner(Protocol):
    """Whatever runs the network."""

    config: SolverConfig

    def start(self, batch: dict[str, Any]) -> Any:
        """Encodes a batch. Gives a `StepNetwork` or a `PrefixNetwork`, as the decoder needs."""


def search(model: Runner, batch: dict[str, np.ndarray]) -> list[list[Hypothesis]]:
    config, network, problems = model.config, model.start(batch), len(batch["groups"])
    decoding: Decoding
    if config.decoder_type == "step":
        decoding = StepDecoding(network, batch, config)
    else:
        decoding = PrefixDecoding(network, problems, config)
    return beam_search(decoding, problems, config.beam_size, config.beam_floor)


def predict(
    model: Runner, problems: Sequence[tuple[Reading, Encoded]], collate: Collate = collate
) -> list[list[Answer]]:
    """Each problem's distinct answers in the beam's order."""
    answers: list[list[Answer]] = [[] for _ in problems]
    for batch in batches_by_length([len(encoded.piece_ids) for _, encoded in problems]):
        beams = search(model, collate([problems[n][1] for n in batch]))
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
