"""The step decoder's loss. Gold steps are the tree in post-order, with a repeated subtree done once.

Any slot of an operand's value is right. The constants that the gold needs are always on the shortlist, and
a second loss teaches the network to put them there itself.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from solver.expression import OPERATORS
from solver.inputs.slots import Slots
from solver.inputs.values import IMPOSSIBLE, step_classes
from solver.network.step_decoder import RULED_OUT, Problems, StepDecoder

ROWS_SCORED_TOGETHER = 96  # sorted by their number of slots, so that few of those are padding
CONSTANTS_WEIGHT = 0.3
STOP = -1


class _Rows(NamedTuple):
    """One row for each gold step, and one for each problem's stop."""

    problems: np.ndarray
    gold: np.ndarray  # [n, 3]: the operator or STOP, the left slot and the right slot
    marks: np.ndarray  # [n, S], before the step
    filled: np.ndarray


def step_loss(decoder: StepDecoder, problems: Problems, numbers: np.ndarray, targets: np.ndarray) -> Tensor:
    """`targets` is [B, nodes]: choices in prefix order, padded with -1. The loss is a sum."""
    operators, constants = decoder.operators, problems.constant_scores.shape[1]
    leaves = targets - len(operators)
    in_text = (numbers[:, :constants, None] == numbers[:, None, constants:]).any(-1)
    needed = (leaves[:, :, None] == np.arange(constants)).any(1) & ~in_text
    scores = problems.constant_scores.detach().float().cpu().numpy()
    slots = Slots.start(np.where(needed, np.inf, scores), numbers, targets.shape[1] // 2)
    gold = [
        _gold_steps(iter(choices), len(operators), numbers[n], slots.values[n, : slots.filled[n]].tolist())
        for n, choices in enumerate(targets.tolist())
    ]

    tensor = partial(torch.as_tensor, device=problems.text.device)
    rows = _replay(gold, slots, operators)
    classes = step_classes(slots.values[:, : slots.filled.max()], slots.largest, operators)
    vectors = _slot_vectors(decoder, problems.numbers, slots, rows, classes)
    loss = functional.binary_cross_entropy_with_logits(
        problems.constant_scores.float(), tensor(needed).float(), tensor(~in_text).float(), reduction="sum"
    )
    loss = CONSTANTS_WEIGHT * loss
    order = np.argsort(rows.filled, kind="stable")
    for part in np.split(order, range(ROWS_SCORED_TOGETHER, len(order), ROWS_SCORED_TOGETHER)):
        own, size = rows.problems[part], rows.filled[part].max()
        present = np.arange(size) < rows.filled[part, None]
        shown = classes[own, :, :size, :size] * (present[:, :, None] & present[:, None])[:, None]
        text, text_mask, summary = (x.index_select(0, tensor(own)) for x in problems[:3])
        log_p = decoder.score(
            *(text, text_mask, summary, vectors[:, :size].index_select(0, tensor(own))),
            *(tensor(rows.marks[part, :size]), tensor(shown).long()),
        )
        right = _right_choices(rows.gold[part], slots.equal[own, :size, :size], operators)
        places = np.argsort(~right, axis=1, kind="stable")[:, : right.sum(1).max()]
        picked = log_p.gather(1, tensor(places))
        picked = picked.masked_fill(tensor(~np.take_along_axis(right, places, 1)), RULED_OUT).logsumexp(1)
        loss = loss - picked[picked > RULED_OUT / 2].sum()  # a step past the largest value teaches nothing
    return loss


def _gold_steps(
    choices: Iterator[int], operators: int, numbers: np.ndarray, leaves: list[float]
) -> list[tuple[int, int, int]]:
    """Ends with the stop. Empty if the tree has more constants than the shortlist holds."""
    slot_of: dict[tuple[int, int, int], int] = {}

    def visit() -> int:
        choice = next(choices)
        if choice >= operators:
            return leaves.index(numbers[choice - operators])
        return slot_of.setdefault((choice, visit(), visit()), len(leaves) + len(slot_of))

    try:
        root = visit()
    except ValueError:
        return []
    return [*slot_of, (STOP, root, root)]


def _replay(gold: list[list[tuple[int, int, int]]], slots: Slots, operators: list[str]) -> _Rows:
    """Takes the gold steps, which fills `slots`. Rows come in the order of their steps."""
    levels = []
    for number in range(max(1, *map(len, gold))):
        problems = np.array([n for n, steps in enumerate(gold) if number < len(steps)], dtype=np.int64)
        steps = np.array([gold[n][number] for n in problems], dtype=np.int64).reshape(-1, 3)
        levels.append(_Rows(problems, steps, slots.marks[problems], slots.filled[problems]))
        going = steps[:, 0] != STOP
        slots.add(problems[going], [operators[n] for n in steps[going, 0]], steps[going, 1], steps[going, 2])
    return _Rows(*map(np.concatenate, zip(*levels, strict=True)))


def _slot_vectors(
    decoder: StepDecoder, numbers: Tensor, slots: Slots, rows: _Rows, classes: np.ndarray
) -> Tensor:  # -> [B, S, hidden]
    tensor = partial(torch.as_tensor, device=numbers.device)
    size = classes.shape[-1]
    vectors = numbers.gather(1, tensor(slots.numbers[:, :size, None]).expand(-1, -1, numbers.shape[2]))
    first = np.full(len(numbers), size)
    np.minimum.at(first, rows.problems, rows.filled)
    depths = np.where(rows.gold[:, 0] == STOP, -1, rows.filled - first[rows.problems])
    for depth in range(depths.max() + 1):
        own, (operator, left, right) = rows.problems[depths == depth], rows.gold[depths == depth].T
        shares = tensor(np.stack([slots.shares(own, left), slots.shares(own, right)], 1)[..., :size])
        operands = (shares.to(vectors.dtype) @ vectors.index_select(0, tensor(own))).unbind(1)
        kind = classes[own, operator, left, right]
        kind = np.where(kind == IMPOSSIBLE, classes[own, operator, right, left], kind)  # it commutes
        results = decoder.combine(tensor(operator), operands[0], operands[1], tensor(kind))
        vectors = vectors.index_put((tensor(own), tensor(first[own] + depth)), results.to(vectors.dtype))
    return vectors


def _right_choices(gold: np.ndarray, equal: np.ndarray, operators: list[str]) -> np.ndarray:
    """Laid out as `StepDecoder.score` lays out its choices."""
    rows, stops = np.arange(len(gold)), gold[:, 0] == STOP
    lefts, rights = equal[rows, gold[:, 1]], equal[rows, gold[:, 2]]
    pairs = lefts[:, :, None] & rights[:, None]
    commutes = np.array([OPERATORS[name].commutes for name in operators])[gold[:, 0]]
    pairs |= pairs.transpose(0, 2, 1) & commutes[:, None, None]
    steps = (gold[:, :1] == np.arange(len(operators)))[..., None, None] & pairs[:, None]
    return np.concatenate([steps.reshape(len(gold), -1), lefts & stops[:, None]], 1)
