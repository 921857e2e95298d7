import json
import os
import shutil
import subprocess
import sys
from importlib import metadata

import pytest

from tests.train.samples import record_of, weights_of
from train.pack_code import EXPECTED, with_requirements


@pytest.fixture
def bare_python(tmp_path):
    """Runs a Python that sees only torch, transformers, accelerate and what they require."""
    site = tmp_path / "site"
    site.mkdir()
    distributions = map(metadata.distribution, with_requirements(EXPECTED))
    names = {file.parts[0]: each for each in distributions for file in each.files if file.parts[0] != ".."}
    for name, distribution in names.items():
        (site / name).symlink_to(distribution.locate_file(name))
    environment = os.environ | {"PYTHONPATH": str(site), "MWP_CACHE_DIR": str(tmp_path / "empty-cache")}
    assert not {"datasets", "gradio", "platformdirs", "scipy", "tensorboard"} & names.keys()

    def run(*arguments):
        command = [sys.executable, "-S", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def test_a_pack_trains_the_same_model_without_its_sources_or_our_dependencies(
    command, train_tiny, bare_python, kit, tmp_path
):
    copy = shutil.copytree(kit.encoder, tmp_path / "sources/tiny-bert").parent
    changes = {"encoder": copy / "tiny-bert", "data": shutil.copy(kit.problems, copy)}
    recipe = tmp_path / "staged.toml"
    recipe.write_text(kit.recipe.read_text() + "[[stages]]\n[[stages]]\nspelled_share = 0.5")
    ordinary = train_tiny(recipe=recipe, epochs=1, **changes).folder
    flags = [part for key, value in changes.items() for part in ("--set", f"{key}={value}")]
    assert command("pack", recipe, "--out", tmp_path / "pack", *flags).status == 0
    shutil.rmtree(copy)
    assert not [path for path in (tmp_path / "pack").rglob("*") if path.suffix in (".so", ".pyd")]

    result = bare_python("pack", "run", "--out", "borrowed", "--set", "epochs=1")
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["finished"]
    assert weights_of(tmp_path / "borrowed") == weights_of(ordinary)
    assert record_of(tmp_path / "borrowed") == record_of(ordinary)


def test_the_mlm_stage_is_packed_and_what_packing_fixed_stays(command, train_tiny, kit, tmp_path):
    packing = ("pack", kit.recipe, "--out", tmp_path / "pack", "--set", "objective=mlm")
    assert command(*packing).status == 0
    assert "is not empty" in command(*packing).error
    assert "hidden_size was fixed by packing" in train_tiny(recipe=tmp_path / "pack", hidden_size=8).error
    packed = train_tiny(recipe=tmp_path / "pack", epochs=0.4).folder
    assert weights_of(packed) == weights_of(
        train_tiny(out=tmp_path / "plain", objective="mlm", epochs=0.4).folder
    )
