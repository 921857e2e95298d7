"""A checkpoint's tokenizer and weights, read and written without torch."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from solver.checkpoint.folder import CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE, damaged, write_config
from solver.checkpoint.schema import SolverConfig
from solver.errors import SolverError
from solver.inputs.encoding import InputEncoder
from solver.paths import replacing, write_atomically

SCALE = ".scale"  # suffix of the tensor that holds an int8 matrix's scale for each row


def read_inputs(config: SolverConfig, folder: Path) -> InputEncoder:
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


def read_weights(folder: Path) -> dict[str, np.ndarray]:
    path = folder / WEIGHTS_FILE
    try:
        weights = load_file(path)
    except (SafetensorError, OSError, TypeError, AttributeError) as error:  # the last two: a type NumPy lacks
        raise damaged(path, f"cannot be read: {error}") from error
    if not all(map(_is_finite, weights.values())):
        raise damaged(path, "holds weights that are not numbers")
    return weights


def _is_finite(array: np.ndarray) -> bool:
    if array.dtype == np.float16:  # by the exponent's bits, as NumPy is slow on halves
        return bool((array.view(np.uint16) & 0x7C00 != 0x7C00).all())
    return array.dtype.kind != "f" or bool(np.isfinite(array).all())


def check_shapes(path: Path, found: Mapping[str, object], expected: Mapping[str, object]) -> None:
    for name in sorted(expected.keys() | found.keys()):
        if found.get(name) != expected.get(name):
            raise damaged(path, f"does not match {CONFIG_FILE} at the tensor {name:.80}")


def write_checkpoint(
    config: SolverConfig, weights: dict[str, np.ndarray], tokenizer: Tokenizer, folder: Path
) -> None:
    """Each file is replaced whole, so a crash leaves a folder that loads."""
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / WEIGHTS_FILE) as partial:
        save_file(weights, partial, metadata={"format": "pt"})
    write_atomically(folder / TOKENIZER_FILE, tokenizer.to_str().encode())
    write_config(config, folder)
