"""One graph in ONNX Runtime, set up for this processor."""

import os

# Or ONNX Runtime would store a device identifier and report each session to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime

MAX_THREADS = 4  # the matrices are too small to keep more busy
_CPU = ["CPUExecutionProvider"]


class Session:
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


def saturates(byte_product: bytes) -> bool:
    """An x86 processor without VNNI overflows on signed weights. Unsigned ones are exact, but slower."""
    session = onnxruntime.InferenceSession(byte_product, _options(1), _CPU)
    operands = {"rows": np.full((8, 64), 255, np.uint8), "columns": np.full((64, 16), 127, np.int8)}
    return bool((session.run(None, operands)[0] != 64 * 255 * 127).any())


def encoder_threads() -> int:
    """OMP_NUM_THREADS limits them, as it does torch's."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)
