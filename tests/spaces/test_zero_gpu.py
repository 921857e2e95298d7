import importlib
import sys
from pathlib import Path

import gradio as gr
import pytest

from solver import Solver, SolverError
from solver.ui import zero_gpu

PROBLEM = "A box holds 6 eggs. How many eggs are in 4 boxes?"


def endpoints(model):
    with gr.Blocks() as page:
        zero_gpu.add_batch_endpoint(model)
    return {event.api_name: event.fn for event in page.fns.values()}


@pytest.fixture
def solve_batch(monkeypatch, tiny_checkpoint):
    """Imported outside ZeroGPU, the package's decorator just calls the function."""
    importlib.import_module("spaces")
    monkeypatch.setenv("SPACES_ZERO_GPU", "true")
    monkeypatch.setattr(zero_gpu, "LENT_DEVICE", "cpu")
    return endpoints(str(tiny_checkpoint))["solve_batch"]


def test_other_hardware_has_no_batch_endpoint():
    assert endpoints(None) == {}


def test_a_batch_keeps_its_order_and_its_refusals(solve_batch, tiny_checkpoint):
    refused, solved = solve_batch(["No numbers here.", PROBLEM])
    assert set(refused) == {"text", "error"}
    assert solved["expression"] == Solver.from_pretrained(tiny_checkpoint).solve(PROBLEM).expression


def test_no_model_is_loaded_while_the_gpu_is_lent(solve_batch, monkeypatch):
    monkeypatch.delattr(Solver, "from_pretrained")
    assert solve_batch([PROBLEM])[0]["expression"]


@pytest.mark.parametrize(
    "texts", [[], PROBLEM, [PROBLEM] * (zero_gpu.MAX_BATCH + 1)], ids=["none", "text", "many"]
)
def test_a_batch_of_the_wrong_shape_is_refused(solve_batch, texts):
    with pytest.raises(gr.Error, match="1 to 256 problems"):
        solve_batch(texts)


@pytest.mark.parametrize(
    ("environment", "device"),
    [({}, "cpu"), ({"SPACE_ID": "a/b"}, "cuda"), ({"SPACE_ID": "a/b", "SPACES_ZERO_GPU": "true"}, "cpu")],
)
def test_the_page_takes_a_gpu_only_on_a_space_that_owns_one(monkeypatch, environment, device):
    monkeypatch.setattr(zero_gpu.shutil, "which", lambda name: f"/usr/bin/{name}")
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert zero_gpu.page_device() == device


def test_our_spaces_folder_is_not_taken_for_the_package(monkeypatch):
    real = importlib.import_module("spaces")
    monkeypatch.setitem(sys.modules, "spaces", real)  # puts it back afterwards
    del sys.modules["spaces"]
    monkeypatch.setattr(sys, "path", [str(Path(__file__).parents[2])])

    zero_gpu.prepare()  # harmless anywhere but on a Space
    monkeypatch.setenv("SYSTEM", "spaces")
    with pytest.raises(SolverError, match="pip install spaces"):
        zero_gpu.prepare()
