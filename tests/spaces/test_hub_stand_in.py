"""The stand-in must satisfy the real client, or the tests that rest on it prove nothing."""

import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import HfApi, get_token, snapshot_download
from huggingface_hub.errors import HfHubHTTPError, RepositoryNotFoundError, RevisionNotFoundError

FILES = {"config.json": b"{}", "model.safetensors": b"weights", "notes/说明 1.txt": b"text"}


def test_without_the_fixture_a_test_has_neither_the_real_hub_nor_a_token():
    assert HfApi().endpoint.startswith("http://127.0.0.1:")
    assert get_token() is None


@pytest.mark.parametrize("kind", ["model", "dataset", "space"])
def test_what_is_uploaded_can_be_listed_deleted_and_downloaded_at_either_revision(hub, kind):
    api, where = HfApi(), {"repo_id": "tester/thing", "repo_type": kind}
    api.create_repo(**where, space_sdk="gradio" if kind == "space" else None)
    for path, data in FILES.items():
        first = api.upload_file(path_or_fileobj=data, path_in_repo=path, **where)
    api.delete_folder("notes", **where)

    assert api.list_repo_files(**where) == [".gitattributes", "config.json", "model.safetensors"]
    folder = Path(snapshot_download(**where, revision=first.oid))
    assert {path: (folder / path).read_bytes() for path in FILES} == FILES
    with pytest.raises(RevisionNotFoundError):
        api.repo_info(**where, revision="absent")


def test_only_the_owner_sees_a_private_repository_and_only_a_write_token_changes_it(hub):
    hub.add_repo("tester/secret", FILES, private=True)
    assert HfApi().model_info("tester/secret").private
    for token in (False, hub.add_account("other")):
        with pytest.raises(RepositoryNotFoundError):
            HfApi(token=token).model_info("tester/secret")
    with pytest.raises(HfHubHTTPError, match="403"):
        HfApi(token=hub.add_account("tester", role="read")).delete_file("config.json", "tester/secret")
    with pytest.raises(HfHubHTTPError, match="Invalid user token"):
        HfApi(token="unknown").whoami()


def test_a_broken_upload_commits_nothing(hub):
    hub.add_repo("tester/model")
    upload = {"path_or_fileobj": b"weights", "path_in_repo": "model.safetensors", "repo_id": "tester/model"}
    with hub.failing(0, only="PUT /lfs"), pytest.raises(RuntimeError):
        HfApi().upload_file(**upload)
    assert "model.safetensors" not in hub.files("tester/model")

    hub.fail(503, only="PUT /lfs", times=2)
    HfApi().upload_file(**upload)
    assert hub.files("tester/model")["model.safetensors"] == b"weights"


def test_a_child_process_reaches_the_same_hub(hub):
    script = "import huggingface_hub; huggingface_hub.create_repo('from-child')"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert ("model", "tester/from-child") in hub.repos
