import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file

from solver import Solver, SolverError
from solver.network.storage import load_checkpoint, save_checkpoint
from tests.tiny import tiny_model


@pytest.fixture
def folder(tiny_checkpoint, tmp_path):
    return shutil.copytree(tiny_checkpoint, tmp_path / "model")


def change_config(folder, change):
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 0), (True, 2e-3)])
def test_weights_and_settings_survive_saving(tmp_path, int8, tolerance):
    model, inputs = tiny_model(int8=int8, beam_size=3, answer_weights={"bias": 0.5})
    save_checkpoint(model, inputs.tokenizer, tmp_path)
    loaded, _ = load_checkpoint(tmp_path)
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), atol=tolerance, rtol=0)
    assert (loaded.config.beam_size, loaded.config.answer_weights) == (3, {"bias": 0.5})
    assert {path.name for path in tmp_path.iterdir()} == {
        "config.json",
        "model.safetensors",
        "tokenizer.json",
    }


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("damage", ["missing", "cut short", "git-lfs pointer"])
def test_a_damaged_file_is_named_with_the_remedy(folder, name, damage):
    path = folder / name
    if damage == "missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:-40] if damage == "cut short" else b"version 1\noid sha256:0\n")
    with pytest.raises(SolverError, match=f"{name} .*copy the checkpoint again") as caught:
        Solver.from_pretrained(folder)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda config: config.update(format_version=99), "format version 99.*Upgrade"),
        (lambda config: config.update(model_type="bert"), "not a solver's config"),
        (lambda config: config.update(beam_size=10**6), "beam_size cannot be"),
        (lambda config: config.update(constants=["1e999999999"]), "constants cannot be"),
        (lambda config: config.update(hidden_size=4096), "does not match"),
        (lambda config: config.update(quantity_token="nothing"), "lacks the quantity token"),
        (lambda config: config.update(prompt_table=[{"key": 1}]), "config.json"),
        (lambda config: config.pop("encoder"), "encoder is missing"),
        (lambda config: config["encoder"].update(model_type="llama"), "encoder.model_type cannot be"),
        (lambda config: config["encoder"].update(vocab_size=5), "more pieces"),
    ],
)
def test_a_bad_config_names_the_field(folder, change, cause):
    change_config(folder, change)
    with pytest.raises(SolverError, match=cause):
        Solver.from_pretrained(folder)


def test_fields_that_name_code_never_reach_transformers(folder):
    extra = {"auto_map": {"AutoModel": "custom.Model"}, "attn_implementation": "someone/kernel"}
    change_config(folder, lambda config: (config.update(extra), config["encoder"].update(extra)))
    config = Solver.from_pretrained(folder).config
    assert not extra.keys() & (config.to_dict().keys() | config.encoder.keys())


def test_weights_that_are_not_numbers_are_refused(folder):
    weights = {name: tensor.clone() for name, tensor in load_file(folder / "model.safetensors").items()}
    weights["decoder.embedding"][0, 0] = torch.nan
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(SolverError, match="not numbers"):
        Solver.from_pretrained(folder)


def test_a_name_that_is_no_folder_and_no_hub_id_is_refused(tmp_path):
    with pytest.raises(SolverError, match="no model folder"):
        Solver.from_pretrained(str(tmp_path / "absent"))
