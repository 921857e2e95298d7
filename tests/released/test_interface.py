"""Whatever a program could use in the first release (commit e5d5524) is still there. More may be added."""

import json
import re
from pathlib import Path

import pytest

from tests.released import interface
from train.recipe import recipe_descriptions
from train.settings import Recipe

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
RELEASED = json.loads((HERE / "interface.json").read_text(encoding="utf-8"))


def test_each_export_takes_the_arguments_that_it_took():
    today = interface.exports()
    assert RELEASED["exports"].keys() <= today.keys()
    for name, parameters in RELEASED["exports"].items():
        places = {parameter["name"]: place for place, parameter in enumerate(today[name] or [])}
        for place, then in enumerate(parameters or []):
            now = today[name][places.pop(then["name"])]
            assert now["required"] <= then["required"], name
            if then["kind"] != "KEYWORD_ONLY":
                assert (now["kind"], now) == (then["kind"], today[name][place]), name
        assert not any(today[name][place]["required"] for place in places.values()), name


def test_each_command_takes_the_flags_that_it_took(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "spaces")
    today = interface.commands()
    for name, flags in RELEASED["commands"].items():
        assert flags.keys() <= today[name].keys(), name
        assert all(flags.get(flag) for flag, required in today[name].items() if required), name


def test_each_recipe_and_setting_is_there_with_its_default():
    assert set(RELEASED["recipes"]) <= recipe_descriptions().keys()
    assert Recipe().model_dump(include=set(RELEASED["settings"])) == RELEASED["settings"]


def test_each_variable_is_still_named_in_the_source():
    files = [
        path for name in ("solver", "train", "leaderboard", "spaces") for path in ROOT.glob(f"{name}/**/*.py")
    ]
    named = {name for path in files for name in re.findall(r"MWP_[A-Z_]+", path.read_text(encoding="utf-8"))}
    from leaderboard.settings import Settings

    limits = {f"MWP_{name.upper()}" for name in vars(Settings.from_environment())}
    assert set(RELEASED["variables"]) <= named | limits


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    return interface.outputs(HERE / "checkpoints/tree", tmp_path_factory.mktemp("sheet"))


@pytest.mark.parametrize("kind", ["columns", "solution_keys", "row_keys"])
def test_results_keep_their_columns_and_keys(outputs, kind):
    assert set(RELEASED[kind]) <= set(outputs[kind])
