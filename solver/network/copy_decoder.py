"""An LSTM that writes the tree in prefix order and copies quantities (Tan et al., equations 1 to 8).

The paper leaves σ open: here it is tanh in equation 1, as in Gu et al. (2016), and the identity in
equation 4, where a bounded σ would flatten the attention. Both are scaled down by the size, or a few
steps of training saturate the softmax. The bias b of equation 4 cancels in it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from solver.checkpoint.schema import SolverConfig
from solver.network.choices import grouped_log_probabilities, target_loss
from solver.network.encoder import Memory
from solver.network.layers import Dropout, linear


class _Problems(NamedTuple):
    memory: Memory
    copy_keys: Tensor  # [B, words, hidden]: σ(mᵀ W_c)
    attention_keys: Tensor  # [B, words, hidden]: mᵀ W_a
    quantity_words: Tensor  # [B, quantities]
    groups: Tensor  # [B, choices]


class CopyDecoder(nn.Module):
    """A state is the LSTM's output s and its cell, side by side: [n, 2 * hidden]."""

    def __init__(self, config: SolverConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.vocabulary = len(config.operators) + len(config.constants)
        self.embedding = nn.Embedding(self.vocabulary + 1, config.target_size)  # the last is any copied token
        self.start_token = nn.Parameter(torch.randn(config.target_size))
        self.dropout = Dropout(config.dropout)
        self.initial = linear(size, 2 * size, gain=2.0)
        self.copy = nn.Linear(size, size, bias=False)
        self.attend = nn.Linear(size, size, bias=False)
        self.generate = linear(size, self.vocabulary)
        self.fuse = linear(config.target_size + 2 * size, size, bias=False)
        self.cell = nn.LSTMCell(size, size)
        nn.init.normal_(self.cell.weight_ih, std=size**-0.5)
        nn.init.orthogonal_(self.cell.weight_hh)

    def prepare(self, memory: Memory, quantity_words: Tensor, groups: Tensor) -> _Problems:
        size = memory.states.size(-1)
        keys = self.copy(memory.states).tanh() / size**0.25, self.attend(memory.states) / size**0.5
        return _Problems(memory, *keys, quantity_words, groups)

    def _read(self, problems: _Problems, states: Tensor) -> tuple[Tensor, Tensor]:
        """The choices' scores, and the selective and attentive reads side by side."""
        s = self.dropout(states.chunk(2, -1)[0])
        copy = (problems.copy_keys @ s[..., None]).squeeze(-1)  # (1)
        attention = (problems.attention_keys @ s[..., None]).squeeze(-1)  # (4)
        weights = torch.stack([copy, attention], 1).masked_fill(~problems.memory.mask[:, None], -torch.inf)
        reads = weights.softmax(-1) @ problems.memory.states  # (2), (3), (5), (6)
        scores = torch.cat([self.generate(s), copy.gather(1, problems.quantity_words)], -1)  # (7)
        return scores, reads.flatten(1)

    def _embed(self, picked: Tensor) -> Tensor:
        return self.embedding(picked.clamp(0, self.vocabulary))

    def _update(self, states: Tensor, reads: Tensor, token: Tensor) -> Tensor:
        fused = self.fuse(self.dropout(torch.cat([token, reads], -1)))
        return torch.cat(self.cell(fused, states.chunk(2, -1)), -1)  # (8)

    def _initial(self, problems: _Problems) -> Tensor:
        """After one step on a start token, so that the first choice too is made on a reading of the text."""
        states = self.initial(problems.memory.mean()).tanh()
        _, reads = self._read(problems, states)
        return self._update(states, reads, self.start_token.expand(len(states), -1))

    def loss(self, problems: _Problems, targets: Tensor) -> Tensor:
        """`targets` is [B, nodes]: choices in prefix order, padded with -1."""
        states, steps = self._initial(problems), []
        for picked in targets.T:
            scores, reads = self._read(problems, states)
            steps.append(scores)
            states = self._update(states, reads, self._embed(picked))
        rows, places = (targets >= 0).nonzero().T
        return target_loss(torch.stack(steps, 1)[rows, places], problems.groups[rows], targets[rows, places])

    def start(self, problems: _Problems) -> list[Tensor]:
        return list(self._initial(problems))

    def step(self, problems: _Problems, rows: Tensor, states: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        memory, *tensors = problems
        chosen = _Problems(Memory(memory.states[rows], memory.mask[rows]), *(part[rows] for part in tensors))
        scores, reads = self._read(chosen, torch.stack(list(states)))
        return grouped_log_probabilities(scores.cpu(), chosen.groups.cpu()), reads  # MPS has no float64

    def advance(
        self, problems: _Problems, rows: Tensor, states: Sequence[Tensor], carried: Tensor, picked: Tensor
    ) -> list[Tensor]:
        return list(self._update(torch.stack(list(states)), carried, self._embed(picked)))
