"""Saving and loading a checkpoint folder. Loading fetches nothing, unpickles nothing and runs nothing."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from transformers.initialization import no_init_weights

from solver.checkpoint.contents import SCALE, check_shapes, read_inputs, write_checkpoint
from solver.checkpoint.folder import WEIGHTS_FILE, damaged, read_config
from solver.checkpoint.schema import SolverConfig
from solver.inputs.encoding import InputEncoder
from solver.network.model import SolverModel


def quantize(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scale = matrix.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
    return (matrix / scale).round().to(torch.int8), scale


def stored_weights(model: SolverModel) -> dict[str, np.ndarray]:
    """The tensors as a checkpoint holds them."""
    tensors, in_bytes = {}, "encoder." if model.config.int8_top else "encoder.transformer."
    for name, tensor in model.state_dict().items():
        tensor = tensor.detach().cpu().contiguous()
        if model.config.int8 and name.startswith(in_bytes) and tensor.ndim == 2:
            tensors[name], tensors[name + SCALE] = quantize(tensor)
        else:
            tensors[name] = tensor.half() if model.config.int8 and tensor.ndim == 2 else tensor
    return {name: tensor.numpy() for name, tensor in tensors.items()}


def restored_model(config: SolverConfig, stored: Mapping[str, np.ndarray]) -> SolverModel:
    return _with_weights(config, _as_floats({name: torch.tensor(array) for name, array in stored.items()}))


def save_checkpoint(model: SolverModel, tokenizer: Tokenizer, folder: Path) -> None:
    write_checkpoint(model.config, stored_weights(model), tokenizer, folder)


def load_checkpoint(folder: Path) -> tuple[SolverModel, InputEncoder]:
    config, path = read_config(folder), folder / WEIGHTS_FILE
    inputs = read_inputs(config, folder)
    try:
        weights = _as_floats(load_file(path))
    except (SafetensorError, OSError, KeyError, RuntimeError) as error:
        raise damaged(path, f"cannot be read: {error}") from error
    if not all(tensor.sum().isfinite() for tensor in weights.values()):
        raise damaged(path, "holds weights that are not numbers")
    with torch.device("meta"):  # compare shapes before a config can make us allocate anything
        expected = {name: tensor.shape for name, tensor in SolverModel(config).state_dict().items()}
    check_shapes(path, {name: tensor.shape for name, tensor in weights.items()}, expected)
    return _with_weights(config, weights), inputs


def _as_floats(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: tensor * stored[name + SCALE] if tensor.dtype == torch.int8 else tensor.float()
        for name, tensor in stored.items()
        if not name.endswith(SCALE)
    }


def _with_weights(config: SolverConfig, weights: Mapping[str, Tensor]) -> SolverModel:
    with no_init_weights():
        model = SolverModel(config)
    model.load_state_dict(weights, assign=True)
    return model.eval()
