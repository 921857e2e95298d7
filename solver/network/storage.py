"""Saving and loading a checkpoint folder. Loading fetches nothing, unpickles nothing and runs nothing."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from transformers.initialization import no_init_weights

from solver.checkpoint.folder import (
    CONFIG_FILE,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    damaged,
    read_config,
    write_config,
)
from solver.checkpoint.schema import SolverConfig
from solver.errors import SolverError
from solver.inputs.encoding import InputEncoder
from solver.network.model import SolverModel
from solver.paths import replacing, write_atomically

SCALE = ".scale"  # suffix of the tensor that holds an int8 matrix's scale for each row


def quantize(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scale = matrix.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
    return (matrix / scale).round().to(torch.int8), scale


def save_checkpoint(model: SolverModel, tokenizer: Tokenizer, folder: Path) -> None:
    """Each file is replaced whole, so a crash leaves a folder that loads."""
    tensors = {}
    for name, tensor in model.state_dict().items():
        tensor = tensor.detach().cpu().contiguous()
        if model.config.int8 and name.startswith("encoder.transformer.") and tensor.ndim == 2:
            tensors[name], tensors[name + SCALE] = quantize(tensor)
        else:
            tensors[name] = tensor.half() if model.config.int8 and tensor.ndim == 2 else tensor
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / WEIGHTS_FILE) as partial:
        save_file(tensors, partial, metadata={"format": "pt"})
    write_atomically(folder / TOKENIZER_FILE, tokenizer.to_str().encode())
    write_config(model.config, folder)


def load_checkpoint(folder: Path) -> tuple[SolverModel, InputEncoder]:
    config = read_config(folder)
    inputs = _load_inputs(config, folder)
    weights = _load_weights(folder / WEIGHTS_FILE)
    with torch.device("meta"):  # compare shapes before a config can make us allocate anything
        expected = {name: tensor.shape for name, tensor in SolverModel(config).state_dict().items()}
    for name in sorted(expected.keys() | weights.keys()):
        if name not in weights or weights[name].shape != expected.get(name):
            raise damaged(folder / WEIGHTS_FILE, f"does not match {CONFIG_FILE} at the tensor {name:.80}")
    with no_init_weights():
        model = SolverModel(config)
    model.load_state_dict(weights, assign=True)
    return model.eval(), inputs


def _load_inputs(config: SolverConfig, folder: Path) -> InputEncoder:
    path = folder / TOKENIZER_FILE
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # tokenizers raises nothing narrower
        raise damaged(path, f"cannot be read: {error}") from error
    if max(tokenizer.get_vocab().values(), default=0) >= config.encoder["vocab_size"]:
        raise damaged(path, f"has more pieces than the {config.encoder['vocab_size']} of {CONFIG_FILE}")
    try:
        return InputEncoder(config, tokenizer)
    except (ValueError, SolverError) as error:
        raise damaged(folder / CONFIG_FILE, f"cannot be used with {TOKENIZER_FILE}: {error}") from error


def _load_weights(path: Path) -> dict[str, Tensor]:
    try:
        stored = load_file(path)
        weights = {
            name: tensor * stored[name + SCALE] if tensor.dtype == torch.int8 else tensor.float()
            for name, tensor in stored.items()
            if not name.endswith(SCALE)
        }
    except (SafetensorError, OSError, KeyError, RuntimeError) as error:
        raise damaged(path, f"cannot be read: {error}") from error
    if not all(tensor.sum().isfinite() for tensor in weights.values()):
        raise damaged(path, "holds weights that are not numbers")
    return weights
