"""ONNX Runtime against torch, which defines the network."""

import os
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file

from solver import Solver, SolverError
from solver.checkpoint.folder import BUNDLED, read_config
from solver.checkpoint.schema import Shape
from solver.inputs.encoding import collate
from solver.network.export import export_graphs
from solver.network.storage import load_checkpoint, save_checkpoint, stored_weights
from solver.search.graph_files import SHIPPED, file_name, find_graphs
from solver.search.loading import shipping_runner
from solver.search.predict import search
from solver.search.runner import GraphRunner
from tests.tiny import tiny_encoder_config, tiny_model
from train.recipe import Plan

TEXTS = [
    "书架上有36本书，借走了14本，还剩多少本？",
    "A baker packs 48 buns equally into 6 trays. How many buns are on each tray?",
    "小红有30支笔，又买了10支，平均分给5人，每人多少支？",
    "Ann has 6 boxes with 9 pens each and gives away 8 pens. How many pens are left?",
    "一件外套原价200元，打八折出售，现价多少元？",
    "A car goes 90 km each hour. How far does it go in 3 hours?",
]
LONGER_THAN_A_WINDOW = "has pens " * 70 + "5 apples and 9 boxes"
COMPACT = {"frozen": True, "piece_size": 8, "lstm_layers": 2, "lstm_residual": True, "marks_used": True}


def beams(model, inputs, texts):
    found = search(model, collate([inputs.encode(inputs.read(text)) for text in texts]))
    return [{hypothesis.choices: hypothesis.log_probability for hypothesis in beam} for beam in found]


@pytest.mark.parametrize(
    "shape",
    [
        {**COMPACT, "decoder_type": "tree"},
        {**COMPACT, "decoder_type": "step", "attention_layers": 1},
        {"encoder": tiny_encoder_config("xlm-roberta"), "pool_words": True, "quantity_token": ""},
    ],
    ids=["tree", "step", "pooled words"],
)
def test_in_floats_both_runners_find_the_same_trees_with_the_same_scores(shape, tmp_path):
    model, inputs = tiny_model(**shape)
    with torch.no_grad():
        for weight in model.parameters():  # some layers start at zero, which would hide them
            weight += 0.2 * torch.randn_like(weight)
    graphs = GraphRunner(
        model.config, stored_weights(model), export_graphs(model.config, tmp_path / "graphs")
    )
    for texts in [*TEXTS, LONGER_THAN_A_WINDOW], ["Tom has 11 pens."]:
        for found, expected in zip(beams(graphs, inputs, texts), beams(model, inputs, texts), strict=True):
            assert found == pytest.approx(expected, abs=1e-3)


@pytest.fixture(scope="module")
def bundled():
    return Solver.from_pretrained()


def test_both_runners_give_the_bundled_model_the_same_answers(bundled):
    by_torch = Solver(*load_checkpoint(BUNDLED))
    assert bundled.parameter_count == by_torch.parameter_count
    for found, expected in zip(bundled.solve_batch(TEXTS), by_torch.solve_batch(TEXTS), strict=True):
        assert found.answer == expected.answer
        assert found.confidence == pytest.approx(expected.confidence, abs=0.05)


def test_a_processor_without_vnni_gets_the_same_numbers(bundled, monkeypatch):
    monkeypatch.setattr("solver.search.sessions.saturates", lambda graph: True)
    found, expected = (solver.solve_batch(TEXTS) for solver in (Solver.from_pretrained(), bundled))
    assert [solution.confidence for solution in found] == [solution.confidence for solution in expected]


def test_solving_loads_no_large_library():
    script = f"import sys, solver; solver.Solver.from_pretrained().solve({TEXTS[1]!r}); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert "onnxruntime" in modules.split()
    assert not {"torch", "transformers", "gradio", "onnx", "huggingface_hub"} & set(modules.split())


def test_solving_stores_no_telemetry_nor_anything_else(tmp_path):
    script = f"import solver; solver.Solver.from_pretrained().solve({TEXTS[1]!r})"
    settings = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    subprocess.run([sys.executable, "-c", script], env=settings | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())


def recipe_config(name):
    recipe = Plan(name).stages[-1]
    shape = recipe.model_dump(include={*Shape.model_fields, "int8", "int8_top"})
    return read_config(BUNDLED).model_copy(update=shape | {"decoder_type": recipe.decoder})


def test_the_package_holds_the_graphs_of_the_compact_recipes_and_no_others():
    configs = [read_config(BUNDLED), recipe_config("compact"), recipe_config("school")]
    assert {path.name for path in SHIPPED.iterdir()} == set(map(file_name, configs))
    assert all(path.stat().st_size < 100_000 for path in SHIPPED.iterdir()), "a graph holds weights"


@pytest.mark.parametrize("recipe", ["compact", "school"])
def test_the_shipped_graphs_compute_what_the_torch_modules_do(recipe):
    """If this fails after a change to solver/network, export them again as docs/speed.md says."""
    config = recipe_config(recipe)
    encoder = config.encoder | {"vocab_size": tiny_encoder_config()["vocab_size"]}
    model, inputs = tiny_model(
        **config.to_dict() | {"encoder": encoder, "quantity_token": "8", "max_nodes": 7}
    )
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if not weight.any() and "transformer" not in name:
                weight.normal_(std=0.05)
    graphs = shipping_runner(model)
    assert isinstance(graphs, GraphRunner)
    for found, expected in zip(beams(graphs, inputs, TEXTS), beams(model, inputs, TEXTS), strict=True):
        best = max(expected, key=expected.get)
        assert found[best] == pytest.approx(expected[best], abs=0.1)


@pytest.fixture(scope="module")
def own_export(tmp_path_factory):
    """A compact model of a new shape, and the cache in which its training run left the graphs."""
    folder, cache = tmp_path_factory.mktemp("own"), tmp_path_factory.mktemp("cache")
    model, inputs = tiny_model(**COMPACT, decoder_type="step", int8=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MWP_CACHE_DIR", str(cache))
        calibrated = Solver(shipping_runner(model), inputs)
    save_checkpoint(model, inputs.tokenizer, folder)
    return folder, cache, calibrated


@pytest.fixture
def own(own_export, tmp_path, monkeypatch):
    monkeypatch.setenv("MWP_CACHE_DIR", str(shutil.copytree(own_export[1], tmp_path / "cache")))
    return shutil.copytree(own_export[0], tmp_path / "model")


@pytest.fixture
def without_torch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)


def test_a_trained_model_is_served_by_the_runner_that_calibrated_it(own, own_export, without_torch):
    served, calibrated = (solver.solve(TEXTS[3]) for solver in (Solver.from_pretrained(own), own_export[2]))
    assert served.to_dict() == calibrated.to_dict()


def test_a_graph_in_a_checkpoint_is_never_run(own):
    graphs = find_graphs(read_config(own))
    with zipfile.ZipFile(graphs) as archive:
        archive.extractall(own)
    shutil.move(graphs, own)
    assert not isinstance(Solver.from_pretrained(own)._model, GraphRunner)


def test_the_papers_models_stay_with_torch():
    for changes in {"int8": False}, {"int8": True, "decoder_type": "copy"}:
        model, _ = tiny_model(**changes)
        assert shipping_runner(model) is model


def test_torch_serves_where_onnx_runtime_is_missing(own, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    model = Solver.from_pretrained(own)._model
    assert isinstance(model, torch.nn.Module)
    assert shipping_runner(model) is model


def test_what_needs_torch_says_how_to_get_it(bundled, tiny_checkpoint, without_torch):
    for ask in lambda: Solver.from_pretrained(tiny_checkpoint), lambda: bundled.to("cuda"):
        with pytest.raises(SolverError, match="pip install"):
            ask()


def test_another_device_gets_the_same_weights_in_torch(own):
    moved = Solver.from_pretrained(own).to("cpu:0")
    torch.testing.assert_close(
        moved._model.state_dict(), load_checkpoint(own)[0].state_dict(), atol=0, rtol=0
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda array: array[1:], "does not match config.json at the tensor encoder.piece_embedding.weight"),
        (lambda array: array.astype(np.int16), "does not match"),
        (lambda array: np.full_like(array, np.inf), "not numbers"),
    ],
)
def test_weights_that_do_not_fit_the_graphs_are_refused(own, change, cause):
    weights, name = load_file(own / "model.safetensors"), "encoder.piece_embedding.weight"
    save_file(weights | {name: change(weights[name])}, own / "model.safetensors")
    with pytest.raises(SolverError, match=cause):
        Solver.from_pretrained(own)


@pytest.mark.parametrize("damaged", ["weights", "graphs"])
def test_a_file_cut_short_is_named(own, damaged):
    path = own / "model.safetensors" if damaged == "weights" else find_graphs(read_config(own))
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(SolverError, match=path.name):
        Solver.from_pretrained(own)
