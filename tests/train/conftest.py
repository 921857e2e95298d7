import json
from types import SimpleNamespace

import pytest

from solver.cli import run
from tests.train.samples import TINY_RECIPE, problem_rows, save_tiny_encoder, write_csv
from train.__main__ import cli


@pytest.fixture(scope="session")
def kit(tmp_path_factory):
    """A tiny pretrained encoder, 96 problems, a recipe for the two, and a cache."""
    folder = tmp_path_factory.mktemp("kit")
    encoder = save_tiny_encoder(folder / "tiny-bert")
    # With fewer, each pattern would be a family of twins small enough to go to dev whole.
    problems = write_csv(folder / "class.csv", problem_rows(96))
    recipe = folder / "tiny.toml"
    recipe.write_text(
        TINY_RECIPE.format(encoder=json.dumps(str(encoder)), problems=json.dumps(str(problems)))
    )
    return SimpleNamespace(folder=folder, encoder=encoder, problems=problems, recipe=recipe)


def _go_offline(patch, kit):
    patch.delenv("MWP_DATA_DIR", raising=False)
    patch.setenv("MWP_OFFLINE", "1")
    patch.setenv("MWP_CACHE_DIR", str(kit.folder / "cache"))


@pytest.fixture
def offline(monkeypatch, kit):
    _go_offline(monkeypatch, kit)


@pytest.fixture
def command(capsys, offline):
    """Runs `python -m train` in this process, without the public data."""

    def invoke(*arguments):
        with pytest.raises(SystemExit) as ending:
            run(cli, [str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(
            status=ending.value.code, out=out, err=err, error=err.strip().rpartition("\n")[2]
        )

    return invoke


@pytest.fixture
def train_tiny(command, kit, tmp_path):
    """Trains into tmp_path/model. Keywords are settings."""

    def invoke(*flags, recipe=kit.recipe, out=tmp_path / "model", **settings):
        changes = [part for key, value in settings.items() for part in ("--set", f"{key}={value}")]
        result = command("run", recipe, "--out", out, *flags, *changes)
        result.folder = out
        return result

    return invoke


@pytest.fixture(scope="session")
def trained(kit):
    """The folder of one unbroken run of the tiny recipe. Copy it before changing it."""
    from train.launch import launch

    with pytest.MonkeyPatch.context() as patch:
        _go_offline(patch, kit)
        launch(str(kit.recipe), kit.folder / "trained")
    return kit.folder / "trained"
