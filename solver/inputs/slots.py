"""The step decoder's slots: what can be an operand, in training and in the search alike.

A row holds a few constants, then the problem's quantities, then the result of each step so far.
Checkpoints depend on the numbering of the marks.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from solver.inputs.values import apply

SHORTLIST = 6  # constants offered to one problem; the cost of a step grows with the square of the slots
EMPTY, UNUSED, PARTLY_USED, USED, LATEST = range(5)  # partly: one of two equal quantities is used
MARKS = 5


@dataclass
class Slots:
    numbers: np.ndarray  # [n, S]: each leaf's place among all constants and the quantities
    values: np.ndarray  # [n, S], NaN where empty
    equal: np.ndarray  # [n, S, S]: leaves of one value stand for each other; a result only for itself
    spare: np.ndarray  # [n, S]: uses left before a slot counts as used
    marks: np.ndarray  # [n, S]
    filled: np.ndarray  # [n]
    largest: np.ndarray  # [n]: of the quantities
    shortlisted: int

    @classmethod
    def start(cls, constant_scores: np.ndarray, values: np.ndarray, steps: int) -> Self:
        """`values` is [n, constants + quantities], padded with NaN. Leaves room for `steps` results."""
        (rows, constants), total = constant_scores.shape, values.shape[1]
        shortlist = np.sort(np.argsort(-constant_scores, axis=1, kind="stable")[:, :SHORTLIST])
        numbers = np.concatenate([shortlist, np.tile(np.arange(constants, total), (rows, 1))], 1)
        leaves = np.concatenate([np.take_along_axis(values, numbers, 1), np.full((rows, steps), np.nan)], 1)
        numbers = np.concatenate([numbers, np.zeros((rows, steps), np.int64)], 1)
        equal = (leaves[:, :, None] == leaves[:, None]) | np.eye(leaves.shape[1], dtype=bool)
        spare = equal[:, :, shortlist.shape[1] :].sum(-1)
        present = ~np.isnan(leaves)
        largest = np.fmax.reduce(np.abs(values[:, constants:]), axis=1)
        return cls(
            numbers, leaves, equal, spare, present * UNUSED, present.sum(1), largest, shortlist.shape[1]
        )

    def take(self, rows: np.ndarray) -> Self:
        arrays = self.numbers, self.values, self.equal, self.spare, self.marks, self.filled, self.largest
        numbers, values, equal, spare, marks, filled, largest = (array[rows] for array in arrays)
        return type(self)(numbers, values, equal, spare, marks, filled, largest, self.shortlisted)

    def shares(self, rows: np.ndarray, slots: np.ndarray) -> np.ndarray:
        """[n, S] weights that average an operand over its equals. A quantity outweighs a constant."""
        weights = self.equal[rows, slots].astype(np.float32)
        weights[:, : self.shortlisted] *= 1e-3
        return weights / weights.sum(1, keepdims=True)

    def add(self, rows: np.ndarray, operators: list[str], lefts: np.ndarray, rights: np.ndarray) -> None:
        """Takes one step in each of the rows."""
        results, names = np.empty(len(rows)), np.array(operators)
        for name in set(operators):
            own = names == name
            results[own] = apply(
                name, self.values[rows[own], lefts[own]], self.values[rows[own], rights[own]]
            )
        uses = self.equal[rows, lefts].astype(np.int64) + self.equal[rows, rights]
        self.spare[rows] -= uses
        marks = np.where(self.marks[rows] == LATEST, UNUSED, self.marks[rows])
        self.marks[rows] = np.where(uses > 0, np.where(self.spare[rows] > 0, PARTLY_USED, USED), marks)
        self.values[rows, self.filled[rows]] = results
        self.marks[rows, self.filled[rows]] = LATEST
        self.filled[rows] += 1
