"""Training from answers alone: of the expressions that give a row's answer, it learns the likeliest.

The choice is made anew each time that the row is seen (hard expectation-maximisation), so what the model
learns from rows with a single explanation settles the others.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from solver.inputs.encoding import padded
from solver.network.model import SolverModel

_EVEN_CHANCE = math.log(2)  # no other expression can have a loss below that of one under this


@torch.no_grad()
def likeliest_targets(
    model: SolverModel, batch: Mapping[str, Any], targets: np.ndarray, rivals: Mapping[int, Sequence[Any]]
) -> np.ndarray:
    """`rivals` holds the other possible targets of some of the batch's rows."""
    chosen = [row[row >= 0] for row in targets]
    model.eval()
    for number, others in rivals.items():
        alone, least = {name: array[number : number + 1] for name, array in batch.items()}, math.inf
        for candidate in [chosen[number], *others]:
            if (loss := float(model(alone, padded([candidate], -1))["loss"])) < least:
                chosen[number], least = candidate, loss
            if least < _EVEN_CHANCE:
                break
    model.train()
    return padded(chosen, -1)
