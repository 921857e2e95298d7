import pytest
import torch
from safetensors.torch import load_file

from tests.train.samples import record_of, weights_of
from train.loop.mlm import corrupt
from train.recipe import load_recipe

MLM = {"objective": "mlm", "learning_rate": 5e-3, "epochs": 30, "evaluations_per_epoch": 0.01}


def test_a_tenth_is_masked_a_tenth_replaced_and_the_ends_stay():
    pieces = torch.full((400, 103), 7)
    pieces[:, -1] = -1
    shown, hidden = corrupt(pieces, load_recipe("mwp-bert-mlm"), 4, 100_000, torch.Generator().manual_seed(0))
    assert (shown == 4).sum() / 40_000 == pytest.approx(0.1, abs=0.005)
    assert (hidden & (shown != 4) & (shown != 7)).sum() / 40_000 == pytest.approx(0.1, abs=0.005)
    assert torch.equal(shown[~hidden], pieces[~hidden]) and not hidden[:, [0, -2, -1]].any()


def test_the_stage_learns_resumes_exactly_and_starts_a_solver(hub, command, train_tiny, kit, tmp_path):
    unbroken = train_tiny(out=tmp_path / "unbroken", **MLM).folder
    stage = train_tiny("--max-minutes", 0, out=tmp_path / "stage", **MLM).folder
    at_first = record_of(stage)["dev"]["class.csv"]["correct"]
    assert train_tiny("--resume", out=stage).status == 0
    assert weights_of(stage) == weights_of(unbroken)
    assert record_of(stage)["dev"]["class.csv"]["correct"] > at_first + 5

    assert command("push", stage, "tester/encoder").status == 0
    assert not any(kit.folder.name.encode() in content for content in hub.files("tester/encoder").values())
    solver = train_tiny(encoder="tester/encoder", frozen=True, epochs=0.2).folder
    name = "embeddings.word_embeddings.weight"
    assert torch.equal(
        load_file(solver / "model.safetensors")[f"encoder.transformer.{name}"],
        load_file(stage / "model.safetensors")[f"bert.{name}"],
    )
    assert [earlier["settings"]["objective"] for earlier in record_of(solver)["earlier_stages"]] == ["mlm"]
    assert "Hidden word pieces guessed right" in (solver / "README.md").read_text(encoding="utf-8")
