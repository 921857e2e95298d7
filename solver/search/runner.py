"""Runs the exported network with ONNX Runtime, so that solving needs no torch."""

import json
import os
import zipfile
from pathlib import Path
from typing import Any, Self

# Or ONNX Runtime would store a device identifier and report each session to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime

from solver.checkpoint.contents import SCALE, check_shapes, read_weights
from solver.checkpoint.folder import WEIGHTS_FILE
from solver.checkpoint.schema import SolverConfig
from solver.errors import CheckpointError
from solver.search.graph_files import BYTE_PRODUCT, MANIFEST
from solver.search.networks import GoalNetwork, StepNetwork, network_for

MAX_THREADS = 4  # the matrices are too small to keep more busy
PIECES_AT_ONCE = 160  # so that a layer's values stay in the processor's cache
ENCODING = ("read_window", "prepare")
PREPARE_INPUTS = ("piece_ids", "piece_words", "features", "quantity_words", "groups")
_CPU = ["CPUExecutionProvider"]


class GraphRunner:
    """A `Runner` on the CPU. Several threads may share it."""

    def __init__(self, config: SolverConfig, weights: dict[str, np.ndarray], graphs: Path) -> None:
        self.config, self.weights = config, weights
        manifest, files = _open(graphs)
        unsigned = _saturates(files[BYTE_PRODUCT])
        self._functions = {
            name: _Function(files[name], weights, fixed, _threads() if name in ENCODING else 1, unsigned)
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


class _Function:
    def __init__(
        self, graph: bytes, weights: dict[str, np.ndarray], fixed: list[str], threads: int, unsigned: bool
    ) -> None:
        options = _options(threads)
        options.add_session_config_entry("session.x64quantprecision", str(int(unsigned)))
        self.initializers = [onnxruntime.OrtValue.ortvalue_from_numpy(weights[name]) for name in fixed]
        options.add_external_initializers(fixed, self.initializers)
        self.session = onnxruntime.InferenceSession(graph, options, _CPU)
        names = [given.name for given in self.session.get_inputs()]
        self.tables = {name: weights[name] for name in names if name in weights}
        self.places = {name: int(name.removeprefix("input_")) for name in names if name not in weights}

    def __call__(self, *arrays: np.ndarray) -> list[np.ndarray]:
        return self.session.run(None, self.tables | {name: arrays[n] for name, n in self.places.items()})


def _options(threads: int) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it would keep a plan for every length of text
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


def _saturates(byte_product: bytes) -> bool:
    """An x86 processor without VNNI overflows on signed weights. Unsigned ones are exact, but slower."""
    session = onnxruntime.InferenceSession(byte_product, _options(1), _CPU)
    operands = {"rows": np.full((8, 64), 255, np.uint8), "columns": np.full((64, 16), 127, np.int8)}
    return bool((session.run(None, operands)[0] != 64 * 255 * 127).any())


def _open(graphs: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    try:
        with zipfile.ZipFile(graphs) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            names = [BYTE_PRODUCT, *manifest["initializers"]]
            return manifest, {name: archive.read(f"{name}.onnx") for name in names}
    except (zipfile.BadZipFile, KeyError) as error:
        raise CheckpointError(f"{graphs} is damaged. Delete it, or install the package again.") from error


def _threads() -> int:
    """OMP_NUM_THREADS limits them, as it does torch's."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)
