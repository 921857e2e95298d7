"""Where the ONNX graphs of a model are kept.

Graphs hold no weights, so one set serves every model of the same shape. They come with the package or from
this machine's own export, and never from a checkpoint, which may be a stranger's.
"""

import hashlib
import json
from pathlib import Path

from solver.checkpoint.schema import Shape, SolverConfig
from solver.paths import cache_dir

SHIPPED = Path(__file__).parent / "graphs"
VERSION = 1  # raise it when the graphs change, so that older ones in a cache are passed over
MANIFEST = "weights.json"  # beside the graphs in each file: the tensors that they take
BYTE_PRODUCT = "byte_product"  # a graph of one integer product, which tries out the processor

_NOT_IN_GRAPHS = {
    "lowercase",
    "quantity_token",
    "vocab_size",
    "hidden_dropout_prob",
    "attention_probs_dropout_prob",
}


def file_name(config: SolverConfig) -> str:
    shape = config.model_dump(include={*Shape.model_fields, "int8", "int8_top"})
    shape["constants"] = len(config.constants)
    settings = [
        sorted(pair for pair in part.items() if pair[0] not in _NOT_IN_GRAPHS)
        for part in (shape, config.encoder)
    ]
    digest = hashlib.sha256(json.dumps([VERSION, settings]).encode()).hexdigest()
    return f"{config.decoder_type}-{digest[:16]}.zip"


def cached_graphs(config: SolverConfig) -> Path:
    return cache_dir() / "graphs" / file_name(config)


def find_graphs(config: SolverConfig) -> Path | None:
    return next(filter(Path.is_file, [SHIPPED / file_name(config), cached_graphs(config)]), None)
