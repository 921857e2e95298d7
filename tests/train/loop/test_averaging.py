import pytest
import torch
from safetensors.torch import load_file

from tests.train.samples import record_of
from train.loop.run import SolverTrainer

NAME = "decoder.embedding"


@pytest.mark.parametrize(("score", "averaged"), [(60, 2), (59, None)])
def test_the_average_of_the_last_evaluations_is_kept_if_it_is_no_worse(
    train_tiny, monkeypatch, score, averaged
):
    seen, scores = [], iter([10, 0, 60, 50, score])

    def scripted(trainer):
        seen.append(trainer.network.state_dict()[NAME].clone())
        return {"dev": {"total": 100, "correct": next(scores)}}

    monkeypatch.setattr(SolverTrainer, "measure", scripted)
    train_tiny("--max-minutes", 0, epochs=0.8, evaluations_per_epoch=5, average_last=2)
    folder = train_tiny("--resume").folder
    expected = (seen[2] + seen[3]) / 2 if averaged else seen[2]
    assert torch.equal(load_file(folder / "model.safetensors")[NAME], expected)
    assert record_of(folder).get("averaged") == averaged and not (folder / "run/recent").exists()
