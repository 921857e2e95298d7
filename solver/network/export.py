"""Exports the network's functions as ONNX graphs: python -m solver.network.export [--ship] MODEL..."""

import io
import json
import warnings
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
import onnx
import torch
from torch import Tensor, nn

from solver.checkpoint.folder import read_config
from solver.checkpoint.hub import resolve_checkpoint
from solver.checkpoint.schema import SolverConfig
from solver.cli import run
from solver.errors import CheckpointError
from solver.inputs.features import SIZES
from solver.network.graph_weights import take_stored_weights
from solver.network.model import SolverModel
from solver.network.storage import stored_weights
from solver.paths import write_atomically
from solver.search.graph_files import BYTE_PRODUCT, MANIFEST, SHIPPED, cached_graphs, file_name

TRACED_OPSET, OPSET = (
    20,
    21,
)  # the tracer's last; the next, which quantises by rows, changes none of its nodes
_TABLES = ("word_embeddings.weight", "piece_embedding.weight")
_BYTE_PRODUCT = """product (uint8[n, k] rows, int8[k, m] columns) => (int32[n, m] sums) {
    sums = MatMulInteger(rows, columns)
}"""

Example = tuple[Tensor, str]  # an argument, and a letter for each leading axis whose size varies


def export_graphs(config: SolverConfig, path: Path) -> Path:
    """Writes the graphs for every model of the config's shape."""
    if config.decoder_type == "copy":
        raise CheckpointError("The copy decoder has no graphs: it runs through torch.")
    traced = {"encoder": config.encoder | {"vocab_size": 2}, "thawed_layers": 0}
    with torch.random.fork_rng([]):  # leaves a training run's random numbers as they were
        model = SolverModel(config.model_copy(update=traced)).eval()
    model.encoder.transformer.set_attn_implementation("eager")
    stored = stored_weights(model)
    tables = [name for name in stored if any(table in name for table in _TABLES)]
    tensors = {
        name: (array.dtype.str, [None, array.shape[1]] if name in tables else array.shape)
        for name, array in stored.items()
    }
    graphs = {name: _trace(model, *function) for name, function in _functions(model).items()}
    initializers = {name: take_stored_weights(graph, stored, tables) for name, graph in graphs.items()}
    graphs[BYTE_PRODUCT] = onnx.parser.parse_graph(_BYTE_PRODUCT)
    opsets = [onnx.helper.make_opsetid("", OPSET), onnx.helper.make_opsetid("com.microsoft", 1)]
    files = {
        f"{name}.onnx": onnx.helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()
        for name, graph in graphs.items()
    }
    files[MANIFEST] = json.dumps({"tensors": tensors, "initializers": initializers}).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # undated, so it repeats
    write_atomically(path, packed.getvalue())
    return path


@torch.no_grad()
def _functions(model: SolverModel) -> dict[str, tuple[Callable[..., Any], list[Example]]]:
    """What `solver.search.runner` and `solver.search.networks` call, with arguments to trace it on."""
    config, encoder, decoder = model.config, model.encoder, model.decoder

    def prepare(states: Tensor, ids: Tensor, words: Tensor, features: Tensor, *choices: Tensor) -> Any:
        return tuple(decoder.prepare(encoder(ids, words, features, states), *choices))

    def whole(*shape: int) -> Tensor:
        return torch.ones(shape, dtype=torch.int64)

    def vectors(count: int) -> list[Example]:
        return [(torch.ones(2, config.hidden_size), "n") for _ in range(count)]

    ids, words = torch.tensor([[1] * 7, [1] * 6 + [-1]]), torch.arange(7).repeat(2, 1)
    batch = [
        (encoder.read_window(ids), "bp"),
        (ids, "bp"),
        (words, "bp"),
        (whole(2, 7, len(SIZES)), "bw"),
        (whole(2, 3), "bq"),
        (whole(2, len(config.operators) + len(config.constants) + 3), "bc"),
    ]
    prepared = prepare(*(tensor for tensor, _ in batch))
    if config.decoder_type == "step":
        classes = whole(2, len(config.operators), 5, 5).to(torch.int8)
        slots = [(torch.ones(2, 5, config.hidden_size), "ns"), (whole(2, 5), "ns"), (classes, "n ss")]
        steps = {
            "score": [*zip(prepared, ("nw", "nw", "n"), strict=False), *slots],
            "combine": [(whole(2) - 1, "n"), *vectors(2), (whole(2).to(torch.int8), "n")],
        }
    else:
        problems = zip(prepared, ("b", "bc", "bw", "bw", "bw", "bc", "bc"), strict=True)
        steps = {
            "step": [(whole(2), "n"), *vectors(1), (whole(2, 3), "ne"), *problems],
            "split": vectors(3),
            "merge": vectors(3),
            "right_goal": vectors(2),
        }
    return {
        "read_window": (encoder.read_window, [(ids, "bp")]),
        "prepare": (prepare, batch),
        **{name: (getattr(decoder, name), examples) for name, examples in steps.items()},
    }


class _Traced(nn.Module):
    """One function, with the weights under the names that a checkpoint gives them."""

    def __init__(self, model: SolverModel, function: Callable[..., Any]) -> None:
        super().__init__()
        self.encoder, self.decoder, self.function = model.encoder, model.decoder, [function]

    def forward(self, *arguments: Tensor) -> Any:
        return self.function[0](*arguments)


def _trace(model: SolverModel, function: Callable[..., Any], examples: Sequence[Example]) -> onnx.GraphProto:
    axes = {
        f"input_{n}": {axis: letter for axis, letter in enumerate(letters) if letter != " "}
        for n, (_, letters) in enumerate(examples)
    }
    with warnings.catch_warnings(action="ignore"):  # about fixed branches; tests compare the runners
        torch.onnx.export(
            _Traced(model, function).eval(),
            tuple(tensor.clone() for tensor, _ in examples),
            traced := io.BytesIO(),  # type: ignore[arg-type]
            dynamo=False,  # the tracer takes seconds, and keeps an LSTM as one node
            opset_version=TRACED_OPSET,
            input_names=list(axes),
            dynamic_axes=axes,
            export_params=False,
            do_constant_folding=False,
            keep_initializers_as_inputs=True,
        )
    return onnx.load_from_string(traced.getvalue()).graph


@click.command()
@click.argument("models", metavar="MODEL...", nargs=-1, required=True)
@click.option("--ship", is_flag=True, help="Write them into the package, and not into the cache.")
def command(models: tuple[str, ...], ship: bool) -> None:
    """Export the graphs that run each MODEL, and every other model of its shape, without torch."""
    for model in models:
        config = read_config(resolve_checkpoint(model))
        click.echo(export_graphs(config, SHIPPED / file_name(config) if ship else cached_graphs(config)))


if __name__ == "__main__":
    run(command)
