"""What the search keeps of an encoded batch, as arrays. Either runner supplies the decoder's functions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from solver.checkpoint.schema import SolverConfig

Call = Callable[..., list[np.ndarray]]  # runs the decoder's function of a given name on arrays


class StepNetwork:
    """Over the functions of `solver.network.step_decoder`."""

    def __init__(self, call: Call, prepared: Sequence[np.ndarray]) -> None:
        self.call = call
        *self.read, self.numbers, self.constant_scores = prepared

    def score(
        self, problems: np.ndarray, slots: np.ndarray, marks: np.ndarray, classes: np.ndarray
    ) -> np.ndarray:
        return self.call("score", *(part[problems] for part in self.read), slots, marks, classes)[0]

    def combine(
        self, operators: np.ndarray, lefts: np.ndarray, rights: np.ndarray, classes: np.ndarray
    ) -> np.ndarray:
        return self.call("combine", operators, lefts, rights, classes)[0]


class _Open(NamedTuple):
    """An operator that still lacks a subtree. Hypotheses share the stacks of them."""

    operator: np.ndarray
    right_seed: np.ndarray
    left: np.ndarray | None = None


class GoalNetwork:
    """A `PrefixNetwork` over the functions of `solver.network.tree_decoder`."""

    def __init__(self, call: Call, prepared: Sequence[np.ndarray], operators: int) -> None:
        self.call, self.prepared, self.operators = call, prepared, operators
        self.goals, self.choices = prepared[:2]
        self.problems = np.arange(len(self.goals))
        self.earlier = np.full((len(self.goals), 1), -1)
        self.stacks: list[list[_Open]] = [[] for _ in self.goals]

    def log_probabilities(self) -> np.ndarray:
        log_p, self.contexts = self.call("step", self.problems, self.goals, self.earlier, *self.prepared)
        return log_p

    def advance(self, parents: np.ndarray, picked: np.ndarray) -> None:
        """No row is finished by its pick."""
        self.problems, self.goals = self.problems[parents], self.goals[parents]
        self.earlier = np.column_stack([self.earlier[parents], picked])
        self.stacks = [self.stacks[row].copy() for row in parents]
        tokens = self.choices[self.problems, picked]
        if len(rows := np.flatnonzero(picked < self.operators)):
            parent = self.goals[rows], self.contexts[parents[rows]], tokens[rows]
            self.goals[rows], seeds = self.call("split", *parent)
            for row, seed in zip(rows, seeds, strict=True):
                self.stacks[row].append(_Open(tokens[row], seed))
        if len(rows := np.flatnonzero(picked >= self.operators)):
            self.goals[rows] = self._after_leaves([self.stacks[row] for row in rows], tokens[rows])

    def _after_leaves(self, stacks: list[list[_Open]], subtrees: np.ndarray) -> np.ndarray:
        """Folds each leaf into the operators that it completes, then opens the next right goal."""
        while full := [row for row, stack in enumerate(stacks) if stack[-1].left is not None]:
            operators, _, lefts = map(np.stack, zip(*(stacks[row].pop() for row in full), strict=True))
            [subtrees[full]] = self.call("merge", lefts, subtrees[full], operators)
        for stack, subtree in zip(stacks, subtrees, strict=True):
            stack[-1] = stack[-1]._replace(left=subtree)
        return self.call("right_goal", np.stack([stack[-1].right_seed for stack in stacks]), subtrees)[0]


def network_for(
    config: SolverConfig, call: Call, prepared: Sequence[np.ndarray]
) -> StepNetwork | GoalNetwork:
    if config.decoder_type == "step":
        return StepNetwork(call, prepared)
    return GoalNetwork(call, prepared, len(config.operators))
