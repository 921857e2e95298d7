import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from solver import Solver
from tests.train.samples import record_of


def test_two_processes_share_the_batches_and_one_reports(kit, offline, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    run = ["-m", "train", "run", kit.recipe, "--out", tmp_path / "model", "--set", "batch_size=4"]
    result = subprocess.run(
        [sys.executable, *launcher, f"--master-port={port}", *run],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1]},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["dev"]["class.csv"]["correct"] == 12
    record = record_of(tmp_path / "model")
    assert record["processes"] == 2 and record["steps"] == 5 * record["epochs"]  # one process would take 9


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
@pytest.mark.parametrize(
    "settings",
    [
        {"decoder": "tree"},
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


@pytest.mark.parametrize("decoder", ["tree", "copy"])
def test_the_model_learns_in_mixed_precision(train_tiny, monkeypatch, decoder):
    """On the CPU too, since that finds the tensors of mixed types that would fail on a GPU."""
    from train.loop import trainer

    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # its LSTM lacks bfloat16 on many CPUs
    arguments = trainer.TrainingArguments
    monkeypatch.setattr(
        trainer, "TrainingArguments", lambda **given: arguments(**given | {"bf16": True, "fp16": False})
    )
    record = record_of(train_tiny(decoder=decoder, pool_words=True, word_features=True, epochs=12).folder)
    assert record["dev"]["class.csv"]["correct"] >= 9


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
