"""Beam search over prefix expressions, for every hypothesis of a whole batch at once.

Counting the operands that a hypothesis still owes keeps it well-formed: it ends exactly when it owes
none, and may pick an operator only while the tree can still close within `max_nodes`.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor

from solver.network.config import SolverConfig


class Decoder(Protocol):
    def start(self, problems: Any) -> list[Any]:
        """Each problem's first state."""

    def step(self, problems: Any, rows: Tensor, states: Sequence[Any]) -> tuple[Tensor, Tensor]:
        """The choices' log-probabilities, and whatever `advance` needs carried over, a row a state."""

    def advance(
        self, problems: Any, rows: Tensor, states: Sequence[Any], carried: Tensor, picked: Tensor
    ) -> list[Any]: ...


class Hypothesis(NamedTuple):
    log_probability: float
    choices: tuple[int, ...]
    owed: int = 0
    parent: int = 0  # its row in the previous step


def beam_search(
    decoder: Decoder, problems: Any, config: SolverConfig, device: torch.device
) -> list[list[Hypothesis]]:
    """Each problem's finished hypotheses, best first."""
    operators = len(config.operators)
    states = decoder.start(problems)
    beams = [[Hypothesis(0.0, (), owed=1)] for _ in states]
    live = [(problem, beam[0]) for problem, beam in enumerate(beams)]
    rows = torch.arange(len(live), device=device)
    while True:
        log_p, carried = decoder.step(problems, rows, states)
        full = [row for row, (_, h) in enumerate(live) if len(h.choices) + h.owed + 2 > config.max_nodes]
        log_p[full, :operators] = -torch.inf
        best = log_p.topk(min(config.beam_size, log_p.shape[1]))

        beams = [[hypothesis for hypothesis in beam if not hypothesis.owed] for beam in beams]
        for row, (scores, choices) in enumerate(
            zip(best.values.tolist(), best.indices.tolist(), strict=True)
        ):
            problem, (so_far, prefix, owed, _) = live[row]
            beams[problem] += [
                Hypothesis(so_far + score, (*prefix, choice), owed + (1 if choice < operators else -1), row)
                for score, choice in zip(scores, choices, strict=True)
                if math.isfinite(score)
            ]
        beams = [sorted(beam, reverse=True)[: config.beam_size] for beam in beams]

        live = [(problem, h) for problem, beam in enumerate(beams) for h in beam if h.owed]
        if not live:
            return beams
        table = [(problem, h.parent, h.choices[-1]) for problem, h in live]
        rows, parents, picked = torch.tensor(table, device=device).T
        states = decoder.advance(
            problems, rows, [states[h.parent] for _, h in live], carried[parents], picked
        )
