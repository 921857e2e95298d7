"""Checks on a checkpoint folder that need no torch. A checkpoint may be a stranger's file."""

import json
import math
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from solver.errors import CheckpointError
from solver.expression import OPERATORS

MODEL_TYPE = "mwp-solver"
FORMAT_VERSION = 1
CONFIG_FILE, WEIGHTS_FILE, TOKENIZER_FILE = "config.json", "model.safetensors", "tokenizer.json"
CARD_FILE = "README.md"
BUNDLED = Path(__file__).parent.parent / "bundled"
MAX_CONFIG_BYTES = 2_000_000

Check = Callable[[Any], bool]


def _whole(low: int, high: int) -> Check:
    return lambda value: type(value) is int and low <= value <= high


def _real(low: float, high: float) -> Check:
    return lambda value: type(value) in (int, float) and math.isfinite(value) and low <= value <= high


def _one_of(*options: str) -> Check:
    return lambda value: value in options


def _typed(kind: type) -> Check:
    return lambda value: isinstance(value, kind)


def _list_of(check: Check, least: int, most: int) -> Check:
    return lambda value: isinstance(value, list) and least <= len(value) <= most and all(map(check, value))


def _is_constant(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"-?\d{1,15}(\.\d{1,15}|/[1-9]\d{0,14})?", value))


ENCODER_FIELDS: dict[str, Check] = {
    "model_type": _one_of("bert", "xlm-roberta"),
    "vocab_size": _whole(1, 1_000_000),
    "hidden_size": _whole(1, 4096),
    "num_hidden_layers": _whole(1, 48),
    "num_attention_heads": _whole(1, 64),
    "intermediate_size": _whole(1, 16_384),
    "max_position_embeddings": _whole(16, 8194),
    "type_vocab_size": _whole(1, 16),
    "pad_token_id": _whole(0, 1),
    "hidden_act": _one_of("gelu", "gelu_new", "relu"),
    "layer_norm_eps": _real(0, 1),
    "hidden_dropout_prob": _real(0, 0.9),
    "attention_probs_dropout_prob": _real(0, 0.9),
}
FIELDS: dict[str, Check] = {
    "lowercase": _typed(bool),
    "quantity_token": _typed(str),
    "pool_words": _typed(bool),
    "word_features": _typed(bool),
    "prompt_table": _list_of(_typed(dict), 0, 2000),
    "encoder": _typed(dict),
    "frozen": _typed(bool),
    "piece_size": _whole(0, 4096),
    "lstm_layers": _whole(0, 8),
    "lstm_size": _whole(1, 2048),
    "lstm_residual": _typed(bool),
    "decoder_type": _one_of("tree", "copy"),
    "hidden_size": _whole(2, 4096),
    "marks_used": _typed(bool),
    "target_size": _whole(1, 4096),
    "operators": _list_of(_one_of(*OPERATORS), 1, len(OPERATORS)),
    "constants": _list_of(_is_constant, 0, 200),
    "dropout": _real(0, 0.9),
    "word_dropout": _real(0, 0.9),
    "beam_size": _whole(1, 50),
    "max_nodes": _whole(1, 201),
    "choose_by": _one_of("tree", "answer"),
    "answer_weights": lambda value: isinstance(value, dict) and all(map(_real(-100, 100), value.values())),
    "sure_threshold": _real(0, 2),
    "int8": _typed(bool),
    "training": _typed(dict),
}


def damaged(path: Path, cause: str) -> CheckpointError:
    remedy = (
        "Restore it with `git checkout solver/bundled`, or install the package again."
        if path.parent == BUNDLED
        else "Download or copy the checkpoint again, or train it anew."
    )
    return CheckpointError(f"{path} {' '.join(cause.split()).rstrip('.')}. {remedy}")


def read_config(folder: Path) -> dict[str, Any]:
    """The known fields of config.json, each checked. Anything else in the file is ignored."""
    for name in (CONFIG_FILE, WEIGHTS_FILE, TOKENIZER_FILE):
        if not (folder / name).is_file():
            raise damaged(folder / name, "is missing")
    path = folder / CONFIG_FILE
    if path.stat().st_size > MAX_CONFIG_BYTES:
        raise damaged(path, f"is larger than {MAX_CONFIG_BYTES:,} bytes")
    try:
        config = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise damaged(path, f"cannot be read as JSON: {error}") from error
    if not isinstance(config, dict) or config.get("model_type") != MODEL_TYPE:
        raise CheckpointError(
            f"{path} is not a solver's config: its model_type is not {MODEL_TYPE!r}. "
            "Name a checkpoint made by `python -m train run`."
        )
    version = config.get("format_version")
    if type(version) is int and version > FORMAT_VERSION:
        raise CheckpointError(
            f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade mwp-solver."
        )
    try:
        return check_config(config)
    except ValueError as error:
        raise damaged(path, f"is not valid: {error}") from error


def check_config(config: Mapping[str, Any]) -> dict[str, Any]:
    """Raises ValueError naming the first bad field."""
    checked = _checked(config, FIELDS | {"format_version": _whole(1, FORMAT_VERSION)}, "")
    checked["encoder"] = encoder = _checked(checked["encoder"], ENCODER_FIELDS, "encoder.")
    if encoder["hidden_size"] % encoder["num_attention_heads"]:
        raise ValueError("encoder.hidden_size is not a multiple of encoder.num_attention_heads")
    if not checked["quantity_token"] and not checked["pool_words"]:
        raise ValueError("pool_words must be true when quantity_token is empty")
    return checked


def _checked(values: Mapping[str, Any], checks: Mapping[str, Check], prefix: str) -> dict[str, Any]:
    for name, check in checks.items():
        if name not in values:
            raise ValueError(f"{prefix}{name} is missing")
        if not check(values[name]):
            raise ValueError(f"{prefix}{name} cannot be {values[name]!r:.60}")
    return {name: values[name] for name in checks}
