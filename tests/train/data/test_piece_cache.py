import pytest
import torch
from safetensors.torch import load_file

from solver.inputs.encoding import collate
from tests.tiny import tiny_encoder_config, tiny_model
from train.data.piece_cache import PieceCache

TEXTS = ["Tom has 5 apples and buys 3 more. How many in all?", "Ann has 4 pens" + " and pens" * 70 + "."]


def three_layers(model_type="bert", **changes):
    return tiny_model(
        encoder=tiny_encoder_config(model_type) | {"num_hidden_layers": 3}, frozen=True, **changes
    )


def encoded(inputs):
    return [inputs.encode(inputs.read(text)) for text in TEXTS]


@pytest.mark.parametrize("model_type", ["bert", "xlm-roberta"])
@pytest.mark.parametrize("thawed", [0, 1, 3])
def test_cached_states_give_what_the_whole_encoder_gives_also_past_one_window(offline, model_type, thawed):
    model, inputs = three_layers(model_type, thawed_layers=thawed)
    problems = encoded(inputs)
    assert len(problems[1].piece_ids) > model.config.piece_window
    cached, whole = (
        model.prepare(batching(problems)) for batching in (PieceCache(model.encoder).collate, collate)
    )
    torch.testing.assert_close(
        cached[0], whole[0], atol=5e-3, rtol=5e-3
    )  # the root goal, which rests on every word


def test_the_cache_outlasts_a_change_to_the_thawed_layers_but_not_to_the_frozen_ones(monkeypatch, tmp_path):
    monkeypatch.setenv("MWP_CACHE_DIR", str(tmp_path))
    model, _ = three_layers(thawed_layers=1)
    for layer, caches in (2, 1), (2, 1), (1, 2):
        model.encoder.transformer.encoder.layer[layer].output.dense.bias.data += 1
        PieceCache(model.encoder)
        assert len(list(tmp_path.glob("pieces/*.db"))) == caches


def test_training_changes_the_thawed_layers_and_nothing_below_them(train_tiny, kit):
    folder = train_tiny(frozen=True, thawed_layers=1, epochs=1).folder
    before, after = load_file(kit.encoder / "model.safetensors"), load_file(folder / "model.safetensors")
    changed = {
        name.split(".")[1]
        for name, weight in before.items()
        if not torch.equal(weight, after.get(name.replace("bert.", "encoder.transformer."), weight))
    }
    assert changed == {"encoder"}
    assert "partly frozen" in (folder / "README.md").read_text(encoding="utf-8")


def test_more_thawed_layers_than_the_encoder_has_are_refused(train_tiny):
    result = train_tiny(frozen=True, thawed_layers=2)
    assert result.status and "thawed_layers is more than" in result.error
