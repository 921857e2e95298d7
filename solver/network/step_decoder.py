"""Builds the tree from the leaves up, one operation at a time (after Jie et al. 2022).

One softmax a step covers every (operator, left slot, right slot), and stopping at a slot. A step's *goal*
starts from the latest result and attends to the slots and the text. It is mixed into each slot, and a
pair's score is a product of the two slots' vectors that the goal weighs for each operator, so no network
runs per pair. Unlike theirs, this decoder also scores the class of the value that each step would give.

A step depends only on the slots and their marks, so training scores all steps of a batch together, and
the search carries no other state. `prepare`, `score` and `combine` are plain functions of tensors.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from solver.checkpoint.schema import ATTENTION_HEADS, SolverConfig
from solver.expression import OPERATORS
from solver.inputs.slots import EMPTY, LATEST, MARKS
from solver.inputs.values import CLASSES, IMPOSSIBLE
from solver.network.encoder import Memory
from solver.network.layers import Dropout, FeedForward, linear, unflattened

BLOCKS = 2
RULED_OUT = -1e9


class Problems(NamedTuple):
    text: Tensor  # [B, words, 2 * hidden]: keys and values
    text_mask: Tensor  # [B, words]
    summary: Tensor  # [B, hidden]
    numbers: Tensor  # [B, constants + quantities, hidden]
    constant_scores: Tensor  # [B, constants]: how likely each is to be needed


class _Attention(nn.Module):
    """One query a row. The keys and values come ready, since they are the same at every step."""

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.norm, self.dropout = nn.LayerNorm(size), Dropout(dropout)
        self.query, self.out = linear(size, size, gain=0.5), linear(size, size, gain=0.5)

    def forward(self, goal: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
        """Each head's query is zero outside its own columns, so the keys and values are never copied."""
        width = self.query.out_features // ATTENTION_HEADS
        columns = torch.eye(ATTENTION_HEADS).repeat_interleave(width, 1).to(keys)  # [heads, hidden]
        queries = self.query(self.norm(goal))[:, None] * (columns / width**0.5)
        weights = (queries @ keys.transpose(1, 2)).masked_fill(~mask[:, None], -torch.inf).softmax(-1)
        return goal + self.dropout(self.out((weights @ values * columns).sum(1)))


class StepDecoder(nn.Module):
    def __init__(self, config: SolverConfig) -> None:
        super().__init__()
        size, rate = config.hidden_size, config.dropout
        self.operators, self.rank = config.operators, size // 2
        self.constant_embedding = nn.Parameter(torch.randn(len(config.constants), size))
        self.needs_constant = nn.Linear(2 * size, len(config.constants))
        self.text_norm, self.slot_norm = nn.LayerNorm(size), nn.LayerNorm(size)
        self.text, self.quantity, self.summary = (
            linear(size, 2 * size),
            linear(size, size),
            linear(size, size),
        )
        self.mark_embedding = nn.Embedding(MARKS, size)
        self.operator_embedding = nn.Embedding(len(self.operators), size)
        self.class_embedding = nn.Embedding(CLASSES, size)
        for embedding in self.mark_embedding, self.class_embedding:
            nn.init.normal_(embedding.weight, std=0.5)
        self.operands, self.result = linear(2 * size, size, gain=0.7), linear(size, size, gain=1.5)
        self.to_slots = nn.ModuleList(_Attention(size, rate) for _ in range(BLOCKS))
        self.to_text = nn.ModuleList(_Attention(size, rate) for _ in range(BLOCKS))
        self.feed_forward = nn.ModuleList(FeedForward(size, rate, gain=0.5) for _ in range(BLOCKS))
        self.goal_norm, self.dropout = nn.LayerNorm(size), Dropout(rate)
        self.mix, self.sides = linear(size, size), linear(size, 2 * self.rank + 1)
        self.weigh = linear(size, len(self.operators) * self.rank)
        self.judge = linear(size, len(self.operators) * CLASSES, gain=0.1)

    def prepare(self, memory: Memory, quantity_words: Tensor, groups: Tensor | None = None) -> Problems:
        states = self.text_norm(memory.states)
        mean = Memory(states, memory.mask).mean()
        peak = states.masked_fill(~memory.mask[..., None], -10).amax(1)
        at_quantities = states.gather(1, quantity_words[..., None].expand(-1, -1, states.shape[2]))
        constants = self.constant_embedding.to(states.dtype).expand(states.shape[0], -1, -1)
        numbers = self.slot_norm(torch.cat([constants, self.quantity(at_quantities).to(states.dtype)], 1))
        needed = self.needs_constant(torch.cat([mean, peak], -1))
        return Problems(self.text(states), memory.mask, self.summary(mean), numbers, needed)

    def combine(self, operators: Tensor, lefts: Tensor, rights: Tensor, classes: Tensor) -> Tensor:
        """[n], [n, hidden], [n, hidden], [n] -> [n, hidden]: the slot of a step's result."""
        difference = (lefts - rights) * (1 - _commuting(self.operators, lefts)[operators, 0])
        hidden = self.operands(torch.cat([lefts + rights, difference], -1)) + self.operator_embedding(
            operators
        )
        result = self.result(self.dropout(functional.gelu(hidden)))
        return self.slot_norm((lefts + rights) / 2 + result + self.class_embedding(classes.long()))

    def score(
        self, text: Tensor, text_mask: Tensor, summary: Tensor, slots: Tensor, marks: Tensor, classes: Tensor
    ) -> Tensor:
        """A row a hypothesis: `slots` is [n, S, hidden] and `classes` [n, operators, S, S].

        Returns log-probabilities [n, operators * S * S + S]: of each step, then of stopping at each slot.
        """
        latest, present = marks == LATEST, marks != EMPTY
        slots = slots.to(text.dtype) + functional.embedding(marks, self.mark_embedding.weight.to(text.dtype))
        goal = summary + (slots * latest[..., None]).sum(1)
        keys, values = text.split(self.mix.in_features, -1)
        for to_slots, to_text, feed in zip(self.to_slots, self.to_text, self.feed_forward, strict=True):
            goal = feed(to_text(to_slots(goal, slots, slots, present), keys, values, text_mask))
        goal = self.dropout(self.goal_norm(goal))

        mixed = functional.gelu(slots + self.mix(goal)[:, None])
        lefts, rights, stops = self.sides(mixed).split([self.rank, self.rank, 1], -1)
        weights = unflattened(self.weigh(goal), -1, 1, self.rank) / self.rank**0.5  # [n, O, 1, rank]
        pairs = (
            ((lefts[:, None] * weights).flatten(1, 2) @ rights.transpose(1, 2)).view(classes.shape).float()
        )
        pairs = pairs + pairs.transpose(2, 3) * _commuting(self.operators, pairs)
        by_class = unflattened(self.judge(goal).float(), -1, CLASSES)
        by_class = by_class.masked_fill(torch.arange(CLASSES, device=goal.device) == IMPOSSIBLE, RULED_OUT)
        steps = pairs.flatten(2) + by_class.gather(2, classes.flatten(2).long())
        may_stop = latest | (present & ~latest.any(1, keepdim=True))
        stops = (4 * stops.squeeze(-1).float()).masked_fill(~may_stop, RULED_OUT)
        return torch.cat([steps.flatten(1), stops], 1).log_softmax(-1)


def _commuting(operators: Sequence[str], like: Tensor) -> Tensor:  # -> [operators, 1, 1]
    return like.new_tensor([float(OPERATORS[name].commutes) for name in operators])[:, None, None]
