import importlib
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from solver.cli import run

ROOT = Path(__file__).parents[2]


@pytest.fixture
def checkout(tmp_path):
    """A git checkout in miniature, for the tests that never start the app."""
    root = tmp_path / "checkout"
    names = ["app.py", "LICENSE", "solver/__init__.py", "solver/sets/ids.json", "leaderboard/store.py"]
    names += [f"solver/bundled/{name}" for name in ("config.json", "model.safetensors", "tokenizer.json")]
    names += ["solver/bundled/README.md", "train/run.py", "tests/test_it.py", "spaces/deploy.py", "README.md"]
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"# {name}\n")
    shutil.copy(ROOT / "requirements.txt", root)
    for command in (["init", "--quiet"], ["add", "."]):
        subprocess.run(["git", *command], cwd=root, check=True)
    return root


@pytest.fixture
def deploy(checkout, hub, monkeypatch, capsys):
    """Runs spaces/deploy.py in this process, on the small checkout."""
    monkeypatch.syspath_prepend(ROOT / "spaces")
    script = importlib.import_module("deploy")
    monkeypatch.setattr(script, "ROOT", checkout)
    monkeypatch.delenv("MWP_RECORDS_TOKEN", raising=False)
    hub.build_stages = ["BUILDING", "RUNNING"]

    def call(*arguments):
        with pytest.raises(SystemExit) as ended:
            run(script.deploy, [str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        error = next((line for line in err.splitlines() if line.startswith("Error: ")), "")
        assert bool(error) == bool(ended.value.code), err
        return SimpleNamespace(out=out, err=err, error=error)

    return call
