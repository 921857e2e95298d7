import shutil
import socket
from pathlib import Path

import pytest
from huggingface_hub import HfApi

from solver.checkpoint import hub_failures
from solver.checkpoint.folder import BUNDLED
from solver.checkpoint.hub import HubError, hub_errors, push_folder, resolve_checkpoint
from solver.errors import CheckpointError

TINY = Path(__file__).parents[1] / "released/checkpoints/copy"


def test_the_bundled_model_has_a_name():
    assert resolve_checkpoint("bundled") == resolve_checkpoint(None) == BUNDLED


def test_revision_token_and_cache_reach_the_hub(hub, tmp_path, monkeypatch):
    first = hub.add_repo("tester/solver", TINY, private=True)
    hub.add_repo("tester/solver", {"config.json": "later"})
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(CheckpointError, match="neither a folder nor a model"):
        resolve_checkpoint("tester/solver")
    folder = resolve_checkpoint("tester/solver", revision=first, token=hub.token, cache_dir=tmp_path)
    assert folder.is_relative_to(tmp_path)
    assert (folder / "config.json").read_bytes() == (TINY / "config.json").read_bytes()
    hub.requests.clear()
    assert resolve_checkpoint(f"tester/solver@{first}", cache_dir=tmp_path, local_files_only=True) == folder
    with pytest.raises(CheckpointError, match="not in the cache"):
        resolve_checkpoint("tester/solver", local_files_only=True)
    assert hub.requests == []


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("tester/lost", {}, "neither a folder nor a model"),
        ("tester/solver@v9", {}, "no revision 'v9'"),
        ("tester/solver@v9", {"revision": "main"}, "Give one"),
        ("other/gated", {}, "it is gated"),
        ("", {}, "no model folder"),
    ],
)
def test_a_final_failure_is_named_and_not_retried(hub, name, options, cause):
    hub.add_repo("tester/solver", TINY)
    hub.add_repo("other/gated", TINY, gated=True)
    with pytest.raises(CheckpointError, match=cause):
        resolve_checkpoint(name, **options)
    assert hub.pauses == []


@pytest.mark.parametrize(
    ("status", "reason"), [(429, "passing"), (503, "passing"), (0, "passing"), (403, "token"), (400, "other")]
)
def test_a_passing_failure_is_told_from_a_final_one(hub, status, reason):
    hub.fail(status)
    with pytest.raises(HubError, match=r"^Cannot look: .*\.$") as caught, hub_errors("look"):
        HfApi().model_info("tester/solver")
    assert (caught.value.reason, caught.value.status) == (reason, status or None)


@pytest.mark.parametrize("route", ["whoami", "/create", "validate-yaml", "/commit/", "/revision/"])
def test_a_rate_limit_is_waited_out_for_as_long_as_the_hub_asks(hub, tmp_path, route):
    folder = shutil.copytree(TINY, tmp_path / "model")
    (folder / "README.md").write_text("# Card")
    hub.retry_after = 17
    hub.fail(429, only=route, times=2)
    assert resolve_checkpoint(push_folder(folder, "solver").partition("@")[0]).is_dir()
    assert hub.pauses == [17, 17]


def test_a_commit_whose_reply_is_lost_is_made_once(hub):
    hub.fail(0, only="/commit/", times=1, after=True)
    assert push_folder(TINY, "solver") == f"tester/solver@{hub.repo('tester/solver').refs['main']}"
    assert len(hub.repo("tester/solver").commits) == 2


def test_a_card_that_the_hub_rejects_gives_one_line(hub, tmp_path):
    folder = shutil.copytree(TINY, tmp_path / "model")
    (folder / "README.md").write_text("---\ntags: [a\n---\n")
    with pytest.raises(HubError, match=r"^Cannot push to tester/solver: Invalid metadata in README.md.*flow"):
        push_folder(folder, "solver")


def test_a_silent_server_times_out(hub, monkeypatch):
    monkeypatch.setattr(hub_failures, "TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        api = HfApi(endpoint=f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(HubError, match="timed out") as caught, hub_errors("look"):
            api.model_info("tester/solver")
    assert caught.value.passing
