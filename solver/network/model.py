"""The one model class: an encoder and one of three decoders, as the config says."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from solver.checkpoint.schema import SolverConfig
from solver.network.copy_decoder import CopyDecoder
from solver.network.encoder import Encoder
from solver.network.step_decoder import StepDecoder
from solver.network.step_loss import step_loss
from solver.network.tree_decoder import TreeDecoder
from solver.search.networks import network_for

_DECODERS = {"tree": TreeDecoder, "copy": CopyDecoder, "step": StepDecoder}


class SolverModel(nn.Module):
    def __init__(self, config: SolverConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config)
        self.decoder: Any = _DECODERS[config.decoder_type](config)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def num_parameters(self) -> int:
        return sum(weight.numel() for weight in self.parameters())

    def prepare(self, batch: Mapping[str, Any]) -> Any:
        """Encodes a batch from `inputs.collate` into what the decoder works on."""
        on_device = {n: torch.as_tensor(x, device=self.device) for n, x in batch.items() if n != "values"}
        memory = self.encoder(
            *(on_device[name] for name in ("piece_ids", "piece_words", "features")),
            on_device.get("piece_states"),
        )
        return self.decoder.prepare(memory, on_device["quantity_words"], on_device["groups"])

    def forward(self, batch: Mapping[str, Any], targets: Any) -> dict[str, Tensor]:
        """The loss is the mean negative log-probability of a problem's gold tree."""
        problems = self.prepare(batch)
        if isinstance(self.decoder, StepDecoder):
            loss = step_loss(self.decoder, problems, batch["values"], np.asarray(targets))
        else:
            loss = self.decoder.loss(problems, torch.as_tensor(targets, device=self.device))
        return {"loss": loss / len(targets)}

    @torch.inference_mode()
    def start(self, batch: Mapping[str, Any]) -> Any:
        """The network's side of a search over the batch: arrays in, arrays out."""
        problems = self.prepare(batch)
        if isinstance(self.decoder, CopyDecoder):
            return _Copies(self.decoder, problems, self.device)
        return network_for(self.config, self._call, [_array(part) for part in problems])

    @torch.inference_mode()
    def _call(self, function: str, *arrays: np.ndarray) -> list[np.ndarray]:
        results = getattr(self.decoder, function)(*_tensors(self.device, *arrays))
        return [_array(part) for part in ([results] if isinstance(results, Tensor) else results)]


class _Copies:
    def __init__(self, decoder: CopyDecoder, problems: Any, device: torch.device) -> None:
        self.decoder, self.problems, self.device = decoder, problems, device
        self.states = decoder.start(problems)
        self.rows = torch.arange(len(self.states), device=device)

    @torch.inference_mode()
    def log_probabilities(self) -> np.ndarray:
        log_p, self.carried = self.decoder.step(self.problems, self.rows, self.states)
        return _array(log_p)

    @torch.inference_mode()
    def advance(self, parents: np.ndarray, picked: np.ndarray) -> None:
        rows, choices = _tensors(self.device, parents, picked)
        self.rows, states = self.rows[rows], [self.states[row] for row in parents]
        self.states = self.decoder.advance(self.problems, self.rows, states, self.carried[rows], choices)


def _array(tensor: Tensor) -> np.ndarray:
    return (tensor.float() if tensor.is_floating_point() else tensor).cpu().numpy()


def _tensors(device: torch.device, *arrays: np.ndarray) -> list[Tensor]:
    return [torch.as_tensor(array, device=device) for array in arrays]
