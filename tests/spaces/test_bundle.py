import shutil
import subprocess

import pytest
from huggingface_hub import SpaceCard

APP_FILES = {
    "app.py",
    "LICENSE",
    "README.md",
    "requirements.txt",
    "leaderboard/store.py",
    "solver/__init__.py",
    "solver/sets/ids.json",
    "solver/bundled/README.md",
    "solver/bundled/config.json",
    "solver/bundled/model.safetensors",
    "solver/bundled/tokenizer.json",
}


def read(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def bundle(deploy, tmp_path):
    def build(*options):
        assert not deploy("tester/demo", "--dry-run", tmp_path / "bundle", *options).error
        return read(tmp_path / "bundle")

    return build


def test_a_dry_run_needs_no_hub_and_writes_what_a_real_run_uploads(deploy, bundle, hub):
    written = bundle()
    assert hub.requests == []
    assert set(written) == APP_FILES

    deploy("tester/demo")
    uploaded = hub.files("tester/demo", "space")
    del uploaded[".gitattributes"]
    assert uploaded == written


def test_private_files_stay_behind_and_new_source_goes_along(bundle, checkout):
    strays = [".env", "solver/.env", "solver/sets/math23k.json", "solver/token", "leaderboard/board.db"]
    strays += ["leaderboard/board.db-wal", "solver/__pycache__/x.pyc", "solver/bundled/optimizer.pt"]
    for name in [*strays, "solver/new.py"]:
        (checkout / name).parent.mkdir(exist_ok=True)
        (checkout / name).write_text("private")
    subprocess.run(["git", "add", "--force", "leaderboard", "solver/.env"], cwd=checkout, check=True)
    assert set(bundle()) == {*APP_FILES, "solver/new.py"}


def test_an_unpacked_archive_deploys_without_git(bundle, checkout):
    shutil.rmtree(checkout / ".git")
    assert set(bundle()) == APP_FILES


def test_a_token_pasted_into_the_source_stops_the_deployment(deploy, checkout, hub):
    token = "hf_" + "x" * 34
    (checkout / "app.py").write_text(f"TOKEN = '{token}'")
    result = deploy("tester/demo")
    assert "app.py holds a Hugging Face token" in result.error
    assert token not in result.err
    assert hub.repos == {}


def test_a_missing_model_is_named(deploy, checkout):
    (checkout / "solver/bundled/model.safetensors").unlink()
    assert "model.safetensors is missing" in deploy("tester/demo").error


def test_a_dry_run_overwrites_nothing(deploy, checkout):
    before = read(checkout)
    assert "is not empty" in deploy("tester/demo", "--dry-run", checkout).error
    assert read(checkout) == before


def test_the_card_asks_for_the_tested_gradio_a_new_python_and_a_login(bundle, checkout):
    (checkout / "requirements.txt").write_text("gradio[oauth]==6.40.0  # the page\ntorch==2.1.0\n")
    card = SpaceCard(bundle()["README.md"].decode()).data
    assert (card.sdk, card.sdk_version, card.python_version) == ("gradio", "6.40.0", "3.12")
    assert card.get("hf_oauth") is True
    assert len(card.get("short_description")) <= 60  # the Hub refuses a longer one


@pytest.mark.parametrize(
    ("hardware", "expected"),
    [
        ("cpu-upgrade", ["--extra-index-url https://download.pytorch.org/whl/cpu", "torch==2.1.0+cpu"]),
        ("t4-small", ["torch==2.1.0"]),
        ("ZeroGPU", ["spaces", "torch"]),
    ],
)
def test_torch_suits_the_hardware_and_training_tools_stay_out(bundle, checkout, hardware, expected):
    (checkout / "requirements.txt").write_text("# pins\naccelerate==1.0\ngradio[oauth]==6.0\ntorch==2.1.0\n")
    lines = bundle("--hardware", hardware)["requirements.txt"].decode().splitlines()
    assert lines == [*expected, "gradio[oauth]==6.0"]
