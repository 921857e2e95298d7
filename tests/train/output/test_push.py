import json
import shlex
import shutil

import pytest

from solver import Solver
from tests.train.samples import weights_of
from train.output import push

FILES = {".gitattributes", "README.md", "config.json", "model.safetensors", "tokenizer.json"}


def test_a_run_is_pushed_and_each_revision_loads(hub, command, train_tiny, trained):
    first = json.loads(train_tiny("--max-minutes", 0, "--push-to-hub", "tester/solver").out)["hub"]
    assert set(hub.files("tester/solver")) == FILES
    second = command("push", trained, "tester/solver").out.strip()
    assert second == f"tester/solver@{hub.repo('tester/solver').refs['main']}"
    assert Solver.from_pretrained(first).config.training["steps"] == 1
    for name in second, "tester/solver", "tester/solver@main":
        assert Solver.from_pretrained(name).solve("90个苹果，吃了7个，剩？").answer == 83


def test_only_the_checkpoint_goes_and_a_missing_card_is_made(hub, command, trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "model")
    (folder / "pupils.csv").write_text("private")
    (folder / "README.md").unlink()
    assert command("push", folder, "solver", "--private").status == 0
    files = hub.files("tester/solver")
    assert set(files) == FILES and hub.repo("tester/solver").private
    assert files["README.md"] == (trained / "README.md").read_bytes()


@pytest.mark.parametrize(
    ("token", "repo", "cause"),
    [
        (None, "tester/solver", "needs a Hugging Face token"),
        ("revoked", "tester/solver", "refused the token"),
        ("reader", "tester/solver", "may only read"),
        ("good", "other/new", "cannot create other/new"),
        ("good", "other/taken", "refused the token"),
        ("good", "a/b/c", "cannot name a Hub repository"),
    ],
)
def test_a_push_that_would_fail_stops_the_run_before_it_starts(
    hub, train_tiny, monkeypatch, token, repo, cause
):
    hub.add_repo("other/taken")
    tokens = {"revoked": "revoked", "reader": hub.add_account("tester", role="read"), "good": hub.token}
    monkeypatch.setenv("HF_TOKEN", tokens.get(token, ""))
    result = train_tiny("--push-to-hub", repo)
    assert result.status == 1 and cause in result.error
    assert not result.folder.exists() and len(hub.repos) == 1


def test_a_private_push_never_goes_to_a_public_repository(hub, command, trained):
    hub.add_repo("tester/solver")
    assert "is public" in command("push", trained, "tester/solver", "--private").error
    assert set(hub.files("tester/solver")) == {".gitattributes"}


@pytest.mark.parametrize(("status", "route"), [(500, "PUT /lfs"), (0, "PUT /lfs"), (503, "/commit/")])
def test_a_broken_upload_loses_nothing_and_its_advice_works(
    hub, command, train_tiny, tmp_path, status, route
):
    with hub.failing(status, only=route):
        result = train_tiny("--push-to-hub", "tester/solver", out=tmp_path / "my model", epochs=0.2)
    assert result.status == 1 and set(hub.files("tester/solver")) == {".gitattributes"}
    retry = shlex.split(result.error.partition("python -m train ")[2])
    assert command(*retry).status == 0
    assert hub.files("tester/solver")["model.safetensors"] == weights_of(result.folder)


def test_the_best_model_is_pushed_as_it_improves_and_an_outage_stops_no_training(
    hub, train_tiny, monkeypatch
):
    monkeypatch.setattr(push, "MINUTES_BETWEEN_PUSHES", 0)
    hub.fail(503, only="/commit/", times=5)
    result = train_tiny("--push-to-hub", "tester/solver", epochs=0.6, evaluations_per_epoch=5)
    assert result.status == 0 and "Training goes on" in result.err
    _, *pushed = hub.repo("tester/solver").commits.values()
    assert [json.loads(files["config.json"])["training"]["finished"] for files in pushed] == [False, True]


def test_a_folder_without_a_checkpoint_is_refused_before_any_request(hub, command, tmp_path):
    assert "There is no folder" in command("push", tmp_path / "lost", "tester/solver").error
    assert "config.json is missing" in command("push", tmp_path, "tester/solver").error
    assert hub.requests == []
