import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from solver import Solver
from solver.corpora import Problem
from solver.expression import parse
from solver.inputs.encoding import collate
from tests.tiny import tiny_model
from tests.train.samples import problem_rows, record_of, weights_of
from train.data.batches import collate_examples
from train.data.examples import build_examples
from train.loop import hardware
from train.loop.build import build_model
from train.settings import Recipe


def test_two_processes_share_the_batches_and_one_reports(kit, offline, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    recipe = tmp_path / "staged.toml"
    recipe.write_text(kit.recipe.read_text() + '[[stages]]\ndecoder = "step"\nepochs = 1\n[[stages]]\n')
    run = ["-m", "train", "run", recipe, "--out", tmp_path / "model", "--set", "batch_size=4"]
    result = subprocess.run(
        [sys.executable, *launcher, f"--master-port={port}", *run],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1]},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["dev"]["class.csv"]["correct"] >= 9
    record = record_of(tmp_path / "model")
    assert record["processes"] == 2 and record["steps"] == 5 * record["epochs"]  # one process would take 9


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
@pytest.mark.parametrize(
    "settings",
    [
        {"decoder": "tree"},
        {"decoder": "step", "attention_layers": 1},
        {"decoder": "copy", "pool_words": True},
        {"frozen": True, "piece_size": 8, "word_features": True, "optimizer": "shampoo", "int8": True},
    ],
)
def test_a_model_trained_and_resumed_on_cuda_solves_on_both_devices(train_tiny, settings):
    assert train_tiny("--max-minutes", 0, epochs=30, **settings).status == 0
    folder = train_tiny("--resume").folder
    assert record_of(folder)["hardware"] == torch.cuda.get_device_name()
    for device in "cuda", "cpu":
        assert Solver.from_pretrained(folder, device=device).solve("90个苹果，吃了7个，剩？").answer == 83


@pytest.mark.parametrize("decoder", ["tree", "copy", "step"])
@pytest.mark.parametrize("precision", [torch.bfloat16, torch.float16])
def test_mixed_precision_gives_about_the_same_loss_and_finite_gradients(
    offline, monkeypatch, decoder, precision
):
    """On the CPU too, since that finds the overflows and mixed types that would fail on a GPU."""
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # its LSTM lacks these on many CPUs
    monkeypatch.setattr(torch.Tensor, "bfloat16", lambda x: x)  # only a CPU narrows its activations
    model, inputs = tiny_model(decoder_type=decoder, pool_words=True, attention_layers=1, marks_used=True)
    written = [*problem_rows(4), ("3 boxes of 4 pens, and 5 more", "3*4+5")]
    problems = [Problem(text, text, "en", 0, parse(tree), "test") for text, tree in written]
    rows = build_examples(problems, inputs, Recipe())[0]
    batch = collate_examples([rows[n] for n in range(len(rows))], collate)
    with torch.autocast("cpu", dtype=precision):
        loss = model.train()(**batch)["loss"]
    loss.backward()
    assert loss.item() == pytest.approx(model(**batch)["loss"].item(), rel=0.05)
    assert all(weight.grad.isfinite().all() for weight in model.parameters() if weight.grad is not None)


def test_a_run_saves_and_resumes_with_its_lstm_weights_in_one_buffer(train_tiny, monkeypatch, tmp_path):
    """As cuDNN leaves them."""

    def flattened(*arguments):
        model, inputs = build_model(*arguments)
        for lstm in (module for module in model.modules() if isinstance(module, torch.nn.LSTM)):
            vector_to_parameters(parameters_to_vector(lstm.parameters()).detach(), lstm.parameters())
        return model, inputs

    settings = {"epochs": 0.6, "evaluations_per_epoch": 5, "average_last": 2}
    unbroken = train_tiny(out=tmp_path / "unbroken", **settings).folder
    monkeypatch.setattr("train.loop.run.build_model", flattened)
    assert train_tiny("--max-minutes", 0, **settings).status == 0
    assert weights_of(train_tiny("--resume").folder) == weights_of(unbroken)


@pytest.mark.skipif(torch.cuda.is_available() or torch.mps.is_available(), reason="there is a GPU")
def test_a_recipe_that_lacks_its_gpu_says_so_with_the_time_it_will_take(train_tiny, monkeypatch):
    monkeypatch.setattr(hardware, "MOST_WEIGHTS_FOR_A_CPU", 1000)
    said = train_tiny(epochs=1).err
    assert "CPU, in float32" in said and "needs a GPU" in said and "hours on this CPU" in said


@pytest.mark.parametrize(
    ("driver", "build", "visible", "cause"),
    [
        (None, "13.0", "0", "no NVIDIA driver"),
        ("nvidia-smi", None, "0", "built for the CPU alone"),
        ("nvidia-smi", "13.0", "", "CUDA_VISIBLE_DEVICES= hides it"),
        ("nvidia-smi", "13.0", "0", "CUDA 13.0, and the driver is probably older"),
    ],
)
def test_the_likely_cause_of_a_missing_gpu_is_named(monkeypatch, driver, build, visible, cause):
    monkeypatch.setattr(hardware.shutil, "which", lambda name: driver)
    monkeypatch.setattr(torch.version, "cuda", build)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    monkeypatch.delenv("ACCELERATE_USE_CPU", raising=False)
    assert cause in hardware.why_no_gpu()


@pytest.mark.parametrize("has_instructions", [True, False])
def test_cpu_bfloat16_is_used_only_where_the_processor_has_it(
    train_tiny, monkeypatch, tmp_path, has_instructions
):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": has_instructions})
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    settings = {"frozen": True, "piece_size": 4, "epochs": 1}

    def weights(name, **more):
        return (train_tiny(out=tmp_path / name, **settings, **more).folder / "model.safetensors").read_bytes()

    before = weights("before")
    assert (weights("mixed", cpu_bfloat16=True) != before) == has_instructions
    assert weights("after") == before  # the cache keeps the two precisions apart
