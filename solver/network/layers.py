"""Small layers, written for speed on a CPU."""

import contextlib

import torch
from torch import Tensor, nn
from torch.nn import functional


def narrowed(x: Tensor) -> Tensor:
    """Under mixed precision on a CPU, in bfloat16: there, moving activations costs more than multiplying."""
    return x.bfloat16() if x.is_cpu and torch.is_autocast_enabled("cpu") else x


def unflattened(x: Tensor, *sizes: int) -> Tensor:
    """Splits the last axis. `Tensor.unflatten` would fix the other axes' sizes in an exported graph."""
    return x.reshape(*x.shape[:-1], *sizes)


class Dropout(nn.Module):
    """Draws one random byte an element, which on a CPU is several times faster than `nn.Dropout`."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.threshold = round(rate * 256)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.threshold:
            return x
        if not x.is_cpu:
            return functional.dropout(x, self.threshold / 256)
        bits = torch.empty(x.numel() // 8 + 1, dtype=torch.int64, device=x.device).random_(-(2**63), None)
        keep = bits.view(torch.uint8)[: x.numel()].view(x.shape).ge_(self.threshold)
        return x * keep.to(x.dtype).mul_(256 / (256 - self.threshold))


class BiLSTM(nn.Module):
    """Two padded LSTMs, one over each row reversed in place: packed sequences miss the fast CPU kernel."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(input_size, size, batch_first=True)
        self.backwards = nn.LSTM(input_size, size, batch_first=True)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:  # [B, T, in], [B, T] -> [B, T, 2 * size]
        batch, length = mask.shape
        steps = torch.arange(length, device=x.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps)
        order = (mirrored + length * torch.arange(batch, device=x.device)[:, None]).flatten()

        def reverse(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, order).view(batch, length, -1)

        # Under autocast cuDNN may take float16 whatever was asked, and a bfloat16 run scales no gradient.
        with torch.autocast("cuda", enabled=False) if x.is_cuda else contextlib.nullcontext():
            x = x.float() if x.is_cuda else x
            return torch.cat([self.forwards(x)[0], reverse(self.backwards(reverse(x))[0])], -1)


def linear(inputs: int, outputs: int, bias: bool = True, gain: float = 1.0) -> nn.Linear:
    """Keeps its input's scale. torch's default shrinks it, which starves a decoder many layers deep."""
    layer = nn.Linear(inputs, outputs, bias)
    nn.init.normal_(layer.weight, std=gain / inputs**0.5)
    return layer


class Gate(nn.Module):
    """sigmoid(W₁x) · tanh(W₂x) over the concatenated inputs: the unit of Xie and Sun (2019)."""

    def __init__(self, inputs: int, size: int, dropout: float) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.linear = linear(inputs * size, 2 * size, gain=2.0)

    def forward(self, *inputs: Tensor) -> Tensor:
        gate, value = self.linear(self.dropout(torch.cat(inputs, -1))).chunk(2, -1)
        return gate.sigmoid() * value.tanh()


class FeedForward(nn.Module):
    """Adds its output to its input. With a gain of 0 it starts as the identity."""

    def __init__(self, size: int, dropout: float, gain: float) -> None:
        super().__init__()
        self.norm, self.dropout = nn.LayerNorm(size), Dropout(dropout)
        self.widen, self.narrow = linear(size, 2 * size), linear(2 * size, size, gain=gain)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.dropout(self.narrow(functional.gelu(self.widen(self.norm(x)))))
