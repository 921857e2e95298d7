"""The moves of the tree and copy decoders, which write a tree in prefix order.

Counting the operands that a hypothesis still owes keeps it well-formed: it ends exactly when it owes
none, and may pick an operator only while the tree can still close within `max_nodes`.
"""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from solver.checkpoint.schema import SolverConfig
from solver.search.beam import Move, best_choices


class PrefixNetwork(Protocol):
    """The network's state for each row."""

    def log_probabilities(self) -> np.ndarray: ...  # [rows, choices]

    def advance(self, parents: np.ndarray, picked: np.ndarray) -> None: ...


class PrefixDecoding:
    def __init__(self, network: PrefixNetwork, problems: int, config: SolverConfig) -> None:
        self.network, self.operators, self.max_nodes = network, len(config.operators), config.max_nodes
        self.prefixes: list[tuple[int, ...]] = [()] * problems
        self.owed = np.ones(problems, dtype=np.int64)

    def moves(self, most: int) -> list[list[Move]]:
        log_p = self.network.log_probabilities()
        log_p[len(self.prefixes[0]) + self.owed + 2 > self.max_nodes, : self.operators] = -np.inf
        return [
            [
                Move(score, choice, (*prefix, choice) if owed == 1 and choice >= self.operators else ())
                for score, choice in best
                if math.isfinite(score)
            ]
            for best, prefix, owed in zip(best_choices(log_p, most), self.prefixes, self.owed, strict=True)
        ]

    def advance(self, parents: np.ndarray, choices: Sequence[int]) -> None:
        picked = np.array(choices)
        self.network.advance(parents, picked)
        self.prefixes = [(*self.prefixes[row], choice) for row, choice in zip(parents, choices, strict=True)]
        self.owed = self.owed[parents] + np.where(picked < self.operators, 1, -1)
