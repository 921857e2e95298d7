"""Everything that a checkpoint says about itself. `checkpoint.read_config` checks it before use."""

from dataclasses import field
from typing import Any

from transformers import PreTrainedConfig

from solver.checkpoint.schema import FORMAT_VERSION, MODEL_TYPE


class SolverConfig(PreTrainedConfig):
    model_type = MODEL_TYPE

    format_version: int = FORMAT_VERSION

    # Input
    lowercase: bool = False
    quantity_token: str = ""  # the word piece read in place of each quantity; empty to read it as written
    pool_words: bool = False  # average word pieces into words
    word_features: bool = False  # see features.py
    prompt_table: list[dict[str, Any]] = field(default_factory=list)

    # Encoder
    encoder: dict[str, Any] = field(default_factory=dict)  # the transformer's own config
    frozen: bool = False
    piece_size: int = 0  # width of the trained embedding added to a frozen transformer's output
    lstm_layers: int = 0
    lstm_size: int = 256  # per direction
    lstm_residual: bool = False

    # Decoder
    decoder_type: str = "tree"
    hidden_size: int = 256
    marks_used: bool = False  # the tree decoder is told which numbers it has already picked
    target_size: int = 100  # the copy decoder's token embedding
    operators: list[str] = field(default_factory=lambda: ["+", "-", "*", "/", "^"])
    constants: list[str] = field(default_factory=lambda: ["1", "2", "3.14"])
    dropout: float = 0.1
    word_dropout: float = 0.0

    # Decoding
    beam_size: int = 5
    max_nodes: int = 31
    choose_by: str = "tree"  # or "answer"; see ranking.py
    answer_weights: dict[str, float] = field(default_factory=dict)
    sure_threshold: float = 0.9

    int8: bool = False  # store the transformer's matrices as int8 and the rest as float16
    training: dict[str, Any] = field(default_factory=dict)
