"""The moves of the step decoder, which builds a tree from the leaves up."""

import math
from collections.abc import Sequence

import numpy as np

from solver.checkpoint.schema import SolverConfig
from solver.expression import OPERATORS
from solver.inputs.slots import Slots
from solver.inputs.values import classes_with, step_classes
from solver.search.beam import Move, best_choices
from solver.search.networks import StepNetwork

LEAST_LOG_PROBABILITY = -1e4  # anything lower was ruled out
SLACK = 20  # a step this far below the beam's floor adds next to nothing to a move that is kept

Step = tuple[int, int, int]  # the operator, the left slot and the right slot


class StepDecoding:
    def __init__(self, network: StepNetwork, batch: dict[str, np.ndarray], config: SolverConfig) -> None:
        self.network, self.operators, self.max_nodes = network, config.operators, config.max_nodes
        self.commutes = [OPERATORS[name].commutes for name in self.operators]
        self.margin = math.log(config.beam_floor / SLACK) if config.beam_floor else -math.inf
        self.steps_left = config.max_nodes // 2
        self.slots = Slots.start(network.constant_scores, batch["values"], self.steps_left)
        leaves = self.slots.values[:, : self.slots.filled.max()]
        self.classes = step_classes(leaves, self.slots.largest, self.operators)
        self.problems = np.arange(len(batch["values"]))
        self.vectors = network.numbers[self.problems[:, None], self.slots.numbers]
        choices = batch["groups"][self.problems[:, None], len(self.operators) + self.slots.numbers]
        # For each row and slot, the tree that it holds, in prefix order.
        self.trees: list[list[tuple[int, ...]]] = [
            [(choice,) for choice in row[:filled]]
            for row, filled in zip(choices.tolist(), self.slots.filled, strict=True)
        ]

    def moves(self, most: int) -> list[list[Move]]:
        size = int(self.slots.filled.max())
        self.classes *= self.steps_left > 0
        marks = self.slots.marks[:, :size]
        log_p = self.network.score(self.problems, self.vectors[:, :size], marks, self.classes)
        best = best_choices(log_p, 2 * most)  # equal numbers give the same move more than once
        return [self._merged(found, trees, size) for found, trees in zip(best, self.trees, strict=True)]

    def _merged(self, found: list[tuple[float, int]], trees: list[tuple[int, ...]], size: int) -> list[Move]:
        moves: dict[tuple[tuple[int, ...], bool], Move] = {}
        found.sort(reverse=True)
        for score, column in found:
            if score < max(found[0][0] + self.margin, LEAST_LOG_PROBABILITY):
                break
            operator, pair = divmod(column, size * size)
            stops, step = operator == len(self.operators), (operator, *divmod(pair, size))
            tree = trees[pair] if stops else self._joined(step, trees, sort=True)
            if earlier := moves.get((tree, stops)):
                total = float(np.logaddexp(earlier.log_probability, score))
                moves[tree, stops] = earlier._replace(log_probability=total)
            elif len(tree) <= self.max_nodes:
                moves[tree, stops] = Move(score, step, tree if stops else ())
        return list(moves.values())

    def _joined(self, step: Step, trees: list[tuple[int, ...]], sort: bool = False) -> tuple[int, ...]:
        operator, left, right = step[0], trees[step[1]], trees[step[2]]
        if self.commutes[operator] and (right < left if sort else self._reads_backwards(step, left, right)):
            left, right = right, left
        return (operator, *left, *right)

    def _reads_backwards(self, step: Step, left: tuple[int, ...], right: tuple[int, ...]) -> bool:
        """Slots put constants first and results last. People write 5 × 2 and 3 + 4 + 5, but 1 + 20%."""
        if step[1] < self.slots.shortlisted:
            return self.operators[step[0]] != "+" or len(right) > 1
        return len(left) == 1 < len(right) and right[0] == step[0]

    def advance(self, parents: np.ndarray, choices: Sequence[Step]) -> None:
        operators, lefts, rights = np.array(choices).T
        rows, slots, vectors = np.arange(len(parents)), self.slots.take(parents), self.vectors[parents]
        operands = np.stack([slots.shares(rows, lefts), slots.shares(rows, rights)], 1) @ vectors
        classes = self.classes[parents, operators, lefts, rights]
        vectors[rows, slots.filled] = self.network.combine(operators, operands[:, 0], operands[:, 1], classes)
        slots.add(rows, [self.operators[n] for n in operators], lefts, rights)
        self.trees = [
            [*self.trees[row], self._joined(step, self.trees[row])]
            for row, step in zip(parents, choices, strict=True)
        ]
        self.slots, self.vectors, self.problems = slots, vectors, self.problems[parents]
        self.classes = self._extended(self.classes[parents])
        self.steps_left -= 1

    def _extended(self, classes: np.ndarray) -> np.ndarray:
        """Only the pairs with each row's new result are worked out."""
        newest, size = self.slots.filled - 1, self.slots.filled.max()
        added = classes_with(newest, self.slots.values[:, :size], self.slots.largest, self.operators)
        extended, rows = np.zeros((*classes.shape[:2], size, size), classes.dtype), np.arange(len(newest))
        extended[..., : size - 1, : size - 1] = classes[..., : size - 1, : size - 1]
        extended[rows, :, :, newest], extended[rows, :, newest] = added[:, :, 0], added[:, :, 1]
        return extended
