"""What is wrong with a run is said before it trains, and nothing is lost."""

import json
import shutil

import pytest

from tests.train.samples import weights_of
from train.loop.folder import RunFolder
from train.recipe import load_recipe


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"learning_rat": 1}, "Did you mean 'learning_rate'"),
        ({"data": "math23"}, "Did you mean 'math23k'"),
        ({"data": "lost.csv"}, "neither a file nor a data set"),
        ({"data": "math23k"}, "MWP_DATA_DIR"),
        ({"recipe": "bert"}, "There is no recipe 'bert'"),
        ({"recipe": "fine-tune"}, "--set data=FILE"),
        ({"fold": 1}, "needs math23k"),
        ({"dev_share": 0}, "No problem is left for dev"),
        ({"encoder": "nobody/nothing"}, "Cannot load the pretrained model 'nobody/nothing'"),
        ({"encoder_layers": 9}, "has no weights for encoder.layer."),
        ({"learning_rate": 1e30}, "diverged at step"),
        ({"learning_rate": 1e30, "optimizer": "shampoo"}, "diverged at step"),
        ({"start_from": "nobody/nothing"}, "neither a folder nor a model"),
        ({"quantity_token": "NUM"}, "lacks the quantity token"),
        ({"beam_size": 0}, "beam_size cannot be 0"),
        ({"operators": "^"}, "needs another operator: 36"),
    ],
)
def test_a_run_that_cannot_start_says_why_and_leaves_no_folder(train_tiny, settings, cause):
    result = train_tiny(**settings)
    assert result.status == 1 and result.error.startswith("Error: ") and cause in result.error
    assert not result.folder.exists()


@pytest.mark.parametrize("minutes", ["-1", "nan", "soon"])
def test_max_minutes_is_a_number_of_minutes(train_tiny, minutes):
    result = train_tiny("--max-minutes", minutes)
    assert result.status == 2 and "--max-minutes" in result.error


@pytest.mark.parametrize("name", ["thesis.txt", "run/notes.txt"])
def test_an_occupied_folder_is_left_as_it_was(train_tiny, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    assert "is not empty" in train_tiny(out=tmp_path).error
    assert sorted(tmp_path.rglob("*")) == before


def test_a_folder_that_cannot_be_made_is_named(train_tiny, tmp_path):
    (tmp_path / "file").touch()
    assert "is a file" in train_tiny(out=tmp_path / "file").error
    assert "Cannot write to the folder" in train_tiny(out=tmp_path / "file/model").error


def test_a_finished_run_is_neither_overwritten_nor_trained_further(train_tiny, trained, tmp_path):
    shutil.copytree(trained, tmp_path / "model")
    assert "Add --resume" in train_tiny().error
    result = train_tiny("--resume")
    assert result.status == 0 and "already finished" in result.err
    assert weights_of(result.folder) == weights_of(trained)


def test_resume_needs_a_run(train_tiny):
    result = train_tiny("--resume")
    assert "holds no run to resume" in result.error and not result.folder.exists()


def test_resume_refuses_other_settings(train_tiny, trained, tmp_path):
    shutil.copytree(trained, tmp_path / "model")
    assert "has epochs = 12.0, not 9.0" in train_tiny("--resume", epochs=9).error
    assert "has name = 'tiny', not 'mwp-bert'" in train_tiny("--resume", recipe="mwp-bert").error


@pytest.mark.parametrize(("text", "cause"), [(json.dumps({"format_version": 2}), "newer"), ("{", "damaged")])
def test_a_run_of_an_unknown_format_is_refused(train_tiny, trained, tmp_path, text, cause):
    shutil.copytree(trained, tmp_path / "model")
    (tmp_path / "model/run/run.json").write_text(text)
    assert cause in train_tiny("--resume").error


@pytest.mark.parametrize("flags", [(), ("--resume",)])
def test_two_runs_cannot_share_a_folder(train_tiny, kit, tmp_path, flags):
    first = RunFolder(tmp_path / "model")
    with first.claimed(load_recipe(str(kit.recipe)).model_dump(), [], resume=False):
        assert "Another run is using" in train_tiny(*flags).error
        assert first.record()
