"""Whatever a program could use in an earlier release is still there. More may be added."""

import json
import re
from pathlib import Path

import pytest

from tests.released import interface
from train.recipe import recipe_descriptions
from train.settings import Recipe

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


@pytest.fixture(params=sorted(HERE.glob("interface*.json")), ids=lambda path: path.stem)
def released(request):
    return json.loads(request.param.read_text(encoding="utf-8"))


def test_each_export_takes_the_arguments_that_it_took(released):
    today = interface.exports()
    assert released["exports"].keys() <= today.keys()
    for name, parameters in released["exports"].items():
        places = {parameter["name"]: place for place, parameter in enumerate(today[name] or [])}
        for place, then in enumerate(parameters or []):
            now = today[name][places.pop(then["name"])]
            assert now["required"] <= then["required"], name
            if then["kind"] != "KEYWORD_ONLY":
                assert (now["kind"], now) == (then["kind"], today[name][place]), name
        assert not any(today[name][place]["required"] for place in places.values()), name


def test_each_command_takes_the_flags_that_it_took(released, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "spaces")
    today = interface.commands()
    for name, flags in released["commands"].items():
        assert flags.keys() <= today[name].keys(), name
        assert all(flags.get(flag) for flag, required in today[name].items() if required), name


def test_each_recipe_and_setting_is_there_with_its_default(released):
    assert set(released["recipes"]) <= recipe_descriptions().keys()
    assert Recipe().model_dump(include=set(released["settings"])) == released["settings"]


def test_each_variable_is_still_named_in_the_source(released):
    files = [
        path for name in ("solver", "train", "leaderboard", "spaces") for path in ROOT.glob(f"{name}/**/*.py")
    ]
    named = {name for path in files for name in re.findall(r"MWP_[A-Z_]+", path.read_text(encoding="utf-8"))}
    from leaderboard.settings import Settings

    limits = {f"MWP_{name.upper()}" for name in vars(Settings.from_environment())}
    assert set(released["variables"]) <= named | limits


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    return interface.outputs(HERE / "checkpoints/tree", tmp_path_factory.mktemp("sheet"))


@pytest.mark.parametrize("kind", ["columns", "solution_keys", "row_keys"])
def test_results_keep_their_columns_and_keys(released, outputs, kind):
    assert set(released[kind]) <= set(outputs[kind])
