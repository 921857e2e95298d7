"""Runs the exported network with ONNX Runtime, so that solving needs no torch."""

import json
import zipfile
from pathlib import Path
from typing import Any, Self

import numpy as np

from solver.checkpoint.contents import SCALE, check_shapes, read_weights
from solver.checkpoint.folder import WEIGHTS_FILE
from solver.checkpoint.schema import SolverConfig
from solver.errors import CheckpointError
from solver.search.graph_files import BYTE_PRODUCT, MANIFEST
from solver.search.networks import GoalNetwork, StepNetwork, network_for

PIECES_AT_ONCE = 160  # so that a layer's values stay in the processor's cache
ENCODING = ("read_window", "prepare")
PREPARE_INPUTS = ("piece_ids", "piece_words", "features", "quantity_words", "groups")


class GraphRunner:
    """A `Runner` on the CPU. Several threads may share it."""

    def __init__(self, config: SolverConfig, weights: dict[str, np.ndarray], graphs: Path) -> None:
        from solver.search.sessions import Session, encoder_threads, saturates  # torch can do without it

        self.config, self.weights = config, weights
        manifest, files = _open(graphs)
        unsigned = saturates(files[BYTE_PRODUCT])
        self._functions = {
            name: Session(files[name], weights, fixed, encoder_threads() if name in ENCODING else 1, unsigned)
            for name, fixed in manifest["initializers"].items()
        }

    @classmethod
    def load(cls, config: SolverConfig, folder: Path, graphs: Path) -> Self:
        weights, pieces = read_weights(folder), config.encoder["vocab_size"]
        expected = {
            name: (kind, *(size or pieces for size in shape))
            for name, (kind, shape) in _open(graphs)[0]["tensors"].items()
        }
        found = {name: (array.dtype.str, *array.shape) for name, array in weights.items()}
        check_shapes(folder / WEIGHTS_FILE, found, expected)
        return cls(config, weights, graphs)

    def num_parameters(self) -> int:
        return sum(array.size for name, array in self.weights.items() if not name.endswith(SCALE))

    def start(self, batch: dict[str, Any]) -> StepNetwork | GoalNetwork:
        arrays = [batch[name] for name in PREPARE_INPUTS]
        problems, pieces = arrays[0].shape
        rows = max(PIECES_AT_ONCE // pieces, 1)
        parts = [self._prepare(*(x[n : n + rows] for x in arrays)) for n in range(0, problems, rows)]
        return network_for(self.config, self._call, [np.concatenate(x) for x in zip(*parts, strict=True)])

    def _prepare(self, piece_ids: np.ndarray, *others: np.ndarray) -> list[np.ndarray]:
        states = np.zeros((*piece_ids.shape, self.config.encoder["hidden_size"]), np.float32)
        longest = (piece_ids >= 0).sum(1).max()
        for start in range(0, longest, self.config.piece_window):
            window = slice(start, min(start + self.config.piece_window, longest))
            [states[:, window]] = self._call("read_window", piece_ids[:, window])
        return self._call("prepare", states, piece_ids, *others)

    def _call(self, function: str, *arrays: np.ndarray) -> list[np.ndarray]:
        return self._functions[function](*arrays)


def _open(graphs: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    try:
        with zipfile.ZipFile(graphs) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            names = [BYTE_PRODUCT, *manifest["initializers"]]
            return manifest, {name: archive.read(f"{name}.onnx") for name in names}
    except (zipfile.BadZipFile, KeyError) as error:
        raise CheckpointError(f"{graphs} is damaged. Delete it, or install the package again.") from error
