"""Beam search, for every hypothesis of a whole batch at once. It serves every decoder and every runner."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np


class Move(NamedTuple):
    log_probability: float
    choice: Any
    tree: tuple[int, ...] = ()  # if the move finishes one: its choices in prefix order


class Decoding(Protocol):
    """A batch's unfinished hypotheses, one a row. It starts with one row for each problem."""

    def moves(self, most: int) -> Sequence[Sequence[Move]]:
        """Each row's likeliest moves."""

    def advance(self, parents: np.ndarray, choices: Sequence[Any]) -> None:
        """Replaces the rows: each new one is an old one, moved on by a choice."""


class Hypothesis(NamedTuple):
    log_probability: float
    choices: tuple[int, ...]  # the tree in prefix order; empty until it is finished
    parent: int = 0  # its row in the previous step
    move: Any = None


def beam_search(decoding: Decoding, problems: int, size: int, floor: float) -> list[list[Hypothesis]]:
    """Each problem's finished hypotheses, best first. None has under `floor` times the best one's chance."""
    margin = math.log(floor) if floor else -math.inf
    beams = [[Hypothesis(0.0, ())] for _ in range(problems)]
    live = [(problem, beam[0]) for problem, beam in enumerate(beams)]
    while True:
        beams = [[hypothesis for hypothesis in beam if hypothesis.choices] for beam in beams]
        for row, ((problem, parent), moves) in enumerate(zip(live, decoding.moves(size), strict=True)):
            beams[problem] += [
                Hypothesis(parent.log_probability + move.log_probability, move.tree, row, move.choice)
                for move in moves
            ]
        for beam in beams:
            beam.sort(key=lambda hypothesis: -hypothesis.log_probability)
            beam[:] = [h for h in beam[:size] if h.log_probability >= beam[0].log_probability + margin]
        live = [(problem, h) for problem, beam in enumerate(beams) for h in beam if not h.choices]
        if not live:
            return beams
        decoding.advance(np.array([h.parent for _, h in live]), [h.move for _, h in live])


def best_choices(log_p: np.ndarray, most: int) -> list[list[tuple[float, int]]]:
    """Each row's highest scores with their columns, in no order."""
    most = min(most, log_p.shape[1])
    columns = np.argpartition(log_p, -most, axis=1)[:, -most:]
    scores = log_p[np.arange(len(log_p))[:, None], columns]
    return [list(zip(*row, strict=True)) for row in zip(scores.tolist(), columns.tolist(), strict=True)]
