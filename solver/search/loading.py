"""Which runner serves a checkpoint: ONNX Runtime on the CPU where its shape has graphs, and else torch."""

from __future__ import annotations

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING

from solver.checkpoint.contents import read_inputs, write_checkpoint
from solver.checkpoint.folder import read_config
from solver.errors import SolverError
from solver.search.graph_files import cached_graphs, find_graphs
from solver.search.runner import GraphRunner

if TYPE_CHECKING:
    from solver.inputs.encoding import InputEncoder
    from solver.network.model import SolverModel


def load(folder: Path, device: str) -> tuple[GraphRunner | SolverModel, InputEncoder]:
    config = read_config(folder)
    if device == "cpu" and _installed("onnxruntime") and (graphs := find_graphs(config)):
        inputs = read_inputs(config, folder)
        return GraphRunner.load(config, folder, graphs), inputs
    _require_torch(f"The model in {folder}" if device == "cpu" else f"The device {device!r}")

    from solver.network.storage import load_checkpoint

    model, inputs = load_checkpoint(folder)
    return model.to(device), inputs


def shipping_runner(model: SolverModel) -> GraphRunner | SolverModel:
    """What will run the model once it is saved. Exports the graphs of a compact model that has none yet.

    Without ONNX, as on a borrowed GPU, it is the model itself.
    """
    config = model.config
    if not _installed("onnxruntime", "onnx"):
        return model.eval()

    from solver.network.export import export_graphs
    from solver.network.storage import stored_weights

    if not (graphs := find_graphs(config)) and config.int8 and config.decoder_type != "copy":
        graphs = export_graphs(config, cached_graphs(config))
    return GraphRunner(config, stored_weights(model), graphs) if graphs else model.eval()


def moved(runner: GraphRunner | SolverModel, device: str) -> GraphRunner | SolverModel:
    if not isinstance(runner, GraphRunner):
        return runner.to(device)
    if device == "cpu":
        return runner
    _require_torch(f"The device {device!r}")

    from solver.network.storage import restored_model

    return restored_model(runner.config, runner.weights).to(device)


def save(runner: GraphRunner | SolverModel, inputs: InputEncoder, folder: Path) -> None:
    if isinstance(runner, GraphRunner):
        write_checkpoint(runner.config, runner.weights, inputs.tokenizer, folder)
    else:
        from solver.network.storage import save_checkpoint

        save_checkpoint(runner, inputs.tokenizer, folder)


def _installed(*modules: str) -> bool:
    return all(map(importlib.util.find_spec, modules))


def _require_torch(subject: str) -> None:
    if not _installed("torch", "transformers"):
        raise SolverError(
            f"{subject} needs torch and transformers, which the solve-only package leaves out. "
            "Run `pip install torch transformers`."
        )
