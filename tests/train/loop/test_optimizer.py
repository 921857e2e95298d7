import pytest
import torch

from tests.tiny import tiny_model
from train.loop.optimizer import Shampoo, build_optimizer, rate_factor
from train.recipe import load_recipe
from train.settings import Recipe


def groups_by_name(model, recipe):
    groups = {id(w): group for group in build_optimizer(model, recipe).param_groups for w in group["params"]}
    return {name: groups[id(weight)] for name, weight in model.named_parameters() if id(weight) in groups}


def test_the_pretrained_layers_have_their_own_rate_and_only_matrices_decay():
    model, _ = tiny_model()
    groups = groups_by_name(model, Recipe(learning_rate=0.1, encoder_learning_rate=0.01, weight_decay=0.5))
    for name, weight in model.named_parameters():
        assert groups[name]["lr"] == (0.01 if "transformer" in name else 0.1)
        assert groups[name]["weight_decay"] == (0.5 if weight.ndim == 2 else 0)


def test_frozen_layers_are_left_out_and_embeddings_are_not_whitened():
    groups = groups_by_name(tiny_model(frozen=True, piece_size=4)[0], Recipe(optimizer="shampoo"))
    assert not any("transformer" in name for name in groups)
    assert not groups["encoder.piece_embedding.weight"]["whiten"]
    assert groups["encoder.lstms.0.forwards.weight_ih_l0"]["whiten"]


def test_shampoo_beats_adamw_on_correlated_inputs():
    def final_loss(whiten):
        torch.manual_seed(0)
        inputs, goal = torch.randn(256, 1) + 0.1 * torch.randn(256, 16), torch.randn(16, 16)
        weight = torch.zeros(16, 16, requires_grad=True)
        optimizer = Shampoo([{"params": [weight], "lr": 0.1, "weight_decay": 0, "whiten": whiten}])
        for step in range(100):
            optimizer.param_groups[0]["lr"] = 0.1 * (1 - step / 100)
            optimizer.zero_grad()
            (loss := (inputs @ (weight - goal).T).square().mean()).backward()
            optimizer.step()
        return loss.item()

    assert final_loss(whiten=True) < final_loss(whiten=False) / 2


def test_the_rate_warms_up_holds_and_falls():
    recipe = Recipe(warmup_share=0.1, decay_share=0.5)
    factors = [rate_factor(step, 100, recipe) for step in (0, 9, 50, 75, 100)]
    assert factors == pytest.approx([0.1, 1, 1, 0.5, 0])


def test_mwp_bert_halves_its_rate_after_thirty_epochs():
    assert [rate_factor(step, 500, load_recipe("mwp-bert")) for step in (0, 299, 300, 499)] == [
        1,
        1,
        0.5,
        0.5,
    ]
