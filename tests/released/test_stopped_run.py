"""Runs that a release stopped after one step: 0.1.0 a plain one, and 0.2.0 one in its second stage."""

import json
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from solver import Solver, SolverError
from train.__main__ import cli


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "run", tmp_path / "run"))
    monkeypatch.delenv("MWP_DATA_DIR", raising=False)
    monkeypatch.setenv("MWP_CACHE_DIR", str(tmp_path / "cache"))


def train(line):
    return json.loads(CliRunner().invoke(cli, line.split(), catch_exceptions=False).stdout)


def test_it_resumes_and_learns():
    assert train("run tiny.toml --out stopped --resume")["finished"]
    solver = Solver.from_pretrained("stopped")
    assert solver.config.training["settings"]["seed"] == 2  # a --set of the first command
    assert solver.solve("90个苹果，吃了7个，剩？", model_only=True).answer == 83


def test_a_run_in_stages_resumes_in_its_stage_and_learns():
    first_stage = Path("stopped-in-stage-2/stage-1/model.safetensors")
    before = first_stage.stat().st_mtime_ns
    assert train("run staged.toml --out stopped-in-stage-2 --resume")["finished"]
    assert first_stage.stat().st_mtime_ns == before
    solver = Solver.from_pretrained("stopped-in-stage-2")
    assert solver.solve("90个苹果，吃了7个，剩？", model_only=True).answer == 83


def test_after_its_data_has_changed_it_says_how_to_go_on_from_its_weights():
    with Path("class.csv").open("a") as file:
        file.write("7 pens and 2 more. All?,7+2\n")
    with pytest.raises(SolverError, match="The training data has changed") as refusal:
        train("run tiny.toml --out stopped --resume")
    advice = re.search(r"--set start_from=\w+", str(refusal.value))[0]
    assert train(f"run tiny.toml --out onward --set epochs=0.2 {advice}")["finished"]
    [earlier] = Solver.from_pretrained("onward").config.training["earlier_stages"]
    assert earlier["steps"] == 1
