"""A pretrained transformer, then optional pooling to words, word features, BiLSTM and attention layers.

The output of frozen layers depends on the word pieces alone, so training computes it once and passes it
back in as `piece_states`. The pieces' pretrained embeddings and a narrow trained one are added to the
transformer's output; the trained one starts at zero, so a piece that training never saw keeps its meaning.
"""

import itertools
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, AutoModel

from solver.checkpoint.schema import ATTENTION_HEADS, SolverConfig
from solver.inputs.features import SIZES
from solver.network.layers import BiLSTM, Dropout, FeedForward, linear, narrowed, unflattened


class Memory(NamedTuple):
    states: Tensor  # [B, words, hidden]
    mask: Tensor  # [B, words]

    def mean(self) -> Tensor:  # [B, hidden]
        return (self.states * self.mask[..., None]).sum(1) / self.mask.sum(1, keepdim=True)


class Linking(nn.Module):
    """Self-attention that is told which words are alike, which a BiLSTM finds hard over a distance.

    It starts as the identity, so it can be put on top of layers that are already trained.
    """

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.norm, self.dropout = nn.LayerNorm(size), Dropout(dropout)
        self.project, self.out = linear(size, 3 * size, gain=0.7), linear(size, size, gain=0.0)
        self.link_embedding = nn.Parameter(4 * torch.eye(ATTENTION_HEADS, 3))  # a head for each kind of link
        self.feed_forward = FeedForward(size, dropout, gain=0.0)

    def forward(self, x: Tensor, links: Tensor, mask: Tensor) -> Tensor:  # links is [B, 3, words, words]
        heads = unflattened(self.project(self.norm(x)), 3, ATTENTION_HEADS, -1)
        queries, keys, values = heads.permute(2, 0, 3, 1, 4).unbind()
        scores = queries @ keys.transpose(2, 3) / keys.shape[-1] ** 0.5
        scores = scores + (self.link_embedding @ links.flatten(2)).view(scores.shape)
        read = scores.masked_fill(~mask[:, None, None], -torch.inf).softmax(-1) @ values
        return self.feed_forward(x + self.dropout(self.out(read.transpose(1, 2).flatten(2))))


def _links(meanings: Tensor) -> Tensor:  # [B, words, width] -> [B, 3, words, words]
    """How alike two words are, the words after them, and the word after one and the other itself."""
    unit = functional.normalize(meanings, dim=-1)
    alike = (unit @ unit.transpose(1, 2)).relu().square()
    alike = functional.pad(alike * (1 - torch.eye(alike.shape[1]).to(alike)), (0, 1, 0, 1))
    return torch.stack([alike[:, :-1, :-1], alike[:, 1:, 1:], alike[:, 1:, :-1]], 1)


class Encoder(nn.Module):
    def __init__(self, config: SolverConfig) -> None:
        super().__init__()
        self.config = config
        self.transformer = AutoModel.from_config(
            AutoConfig.for_model(**config.encoder), add_pooling_layer=False
        ).requires_grad_(not config.frozen)
        self.frozen_depth = config.encoder["num_hidden_layers"] - config.thawed_layers
        for layer in self.transformer.encoder.layer[self.frozen_depth :]:
            layer.requires_grad_()
            layer.attention.output.dropout = layer.output.dropout = Dropout(layer.output.dropout.p)
        width = config.encoder["hidden_size"]
        if config.piece_size:
            self.piece_embedding = nn.Embedding(config.encoder["vocab_size"], config.piece_size)
            self.piece_projection = nn.Linear(config.piece_size, width, bias=False)
            nn.init.zeros_(self.piece_embedding.weight)
            nn.init.normal_(self.piece_projection.weight, std=0.5)
        if config.word_features:
            self.feature_embedding = nn.Linear(sum(SIZES), width, bias=False)
            nn.init.normal_(self.feature_embedding.weight, std=0.3)
        self.dropout = Dropout(config.dropout)
        self.lstms, self.norms = nn.ModuleList(), nn.ModuleList()
        for _ in range(config.lstm_layers):
            self.lstms.append(BiLSTM(width, config.lstm_size))
            width = 2 * config.lstm_size
            self.norms.append(nn.LayerNorm(width) if config.lstm_residual else nn.Identity())
        same_width = width == config.hidden_size
        self.projection = nn.Identity() if same_width else linear(width, config.hidden_size)
        self.linking = nn.ModuleList(
            Linking(config.hidden_size, config.dropout) for _ in range(config.attention_layers)
        )

    def train(self, mode: bool = True) -> "Encoder":
        super().train(mode)
        self.transformer.train(mode and not self.config.frozen)
        self.transformer.encoder.layer[self.frozen_depth :].train(mode)
        return self

    def read_pieces(self, piece_ids: Tensor) -> Tensor:  # [B, pieces] -> [B, pieces, width]
        """A text longer than the transformer's positions is read in windows, so nothing is cut."""
        return torch.cat([self.read_window(ids) for ids in piece_ids.split(self.config.piece_window, 1)], 1)

    def read_window(self, piece_ids: Tensor) -> Tensor:
        filled = self._filled(piece_ids)
        return self.transformer(input_ids=filled, attention_mask=piece_ids >= 0).last_hidden_state

    def read_frozen(self, piece_ids: Tensor) -> Tensor:
        """`read_pieces`, as far as the first thawed layer."""
        windows = self._filled(piece_ids).split(self.config.piece_window, 1)
        x = torch.cat([self.transformer.embeddings(input_ids=ids) for ids in windows], 1)
        return self._through(slice(self.frozen_depth), x, piece_ids)

    def _filled(self, piece_ids: Tensor) -> Tensor:
        return piece_ids.masked_fill(piece_ids < 0, self.config.encoder["pad_token_id"])

    def _through(self, layers: slice, x: Tensor, piece_ids: Tensor) -> Tensor:
        masks = ((piece_ids < 0) * -1e4).to(x.dtype)[:, None, None].split(self.config.piece_window, 3)
        windows = list(x.split(self.config.piece_window, 1))
        for layer in self.transformer.encoder.layer[layers]:
            windows = [layer(window, mask) for window, mask in zip(windows, masks, strict=True)]
        return torch.cat(windows, 1)

    def forward(
        self, piece_ids: Tensor, piece_words: Tensor, features: Tensor, piece_states: Tensor | None = None
    ) -> Memory:
        if piece_states is None:
            x = self.read_pieces(piece_ids)
        elif self.config.thawed_layers:
            x = self._through(slice(self.frozen_depth, None), piece_states, piece_ids)
        else:
            x = piece_states
        ids = piece_ids.clamp(min=0)
        x, pretrained = narrowed(x), narrowed(self.transformer.get_input_embeddings()(ids))
        if self.config.piece_size:
            width = [self.piece_projection.out_features]
            x = functional.layer_norm(x, width) + functional.layer_norm(pretrained, width)
            x = x + self.piece_projection(self.piece_embedding(ids))
        words = torch.arange(features.shape[1], device=x.device)
        mask = words <= piece_words.amax(1, keepdim=True)
        if self.config.pool_words:
            members = (piece_words[:, None, :] == words[:, None]).to(x.dtype)  # [B, words, pieces]
            x, pretrained = (
                members @ y / members.sum(-1, keepdim=True).clamp(min=1) for y in (x, pretrained)
            )
        if self.training and self.config.word_dropout:
            x = x * (torch.rand(mask.shape, device=x.device) >= self.config.word_dropout)[..., None]
        if self.config.word_features:
            x = x + self.feature_embedding(_multi_hot(features).to(x.dtype))
        for lstm, norm in zip(self.lstms, self.norms, strict=True):
            update = lstm(self.dropout(x), mask)
            x = norm(x + update if self.config.lstm_residual and x.shape == update.shape else update)
        x = self.projection(self.dropout(x))
        if self.linking:
            links = _links(pretrained.detach() * mask[..., None])
            for layer in self.linking:
                x = layer(x, links, mask)
        return Memory(x, mask)


def _multi_hot(features: Tensor) -> Tensor:  # [B, words, features] -> [B, words, sum(SIZES)]
    starts = features.new_tensor([0, *itertools.accumulate(SIZES[:-1])])
    present = (features > 0).float()
    return present.new_zeros(*features.shape[:2], sum(SIZES)).scatter_(2, features + starts, present)
