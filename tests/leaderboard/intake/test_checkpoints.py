"""Strangers' files: what is taken, and what is refused before any of it is loaded."""

import shutil
import stat
import zipfile

import pytest

from leaderboard.errors import RefusedSubmission
from leaderboard.storage.files import entry_folder
from tests.leaderboard.boards import EN, changed_copy, zipped


@pytest.fixture(params=["folder", "archive", "hub_id"])
def source(request, tmp_path, hub):
    """Offers a folder's files in each of the three ways."""

    def offer(folder):
        if request.param == "hub_id":
            hub.add_repo("visitor/model", folder)
            return {"hub_id": "visitor/model"}
        return (
            {"folder": folder}
            if request.param == "folder"
            else {"archive": zipped(folder, tmp_path / "m.zip")}
        )

    return offer


def refusal(board, **source):
    with pytest.raises(RefusedSubmission) as refused:
        board.submit(**source)
    assert board.entries() == []
    assert not list(board.path.parent.glob("*.files/**/*.json"))
    reason = str(refused.value)
    assert "\n" not in reason and str(board.path.parent) not in reason
    assert not refused.value.message.zh.isascii()
    return reason


def test_the_same_checkpoint_is_recognised_however_it_comes(board, source, tiny_checkpoint):
    board.submit("First", folder=tiny_checkpoint)
    with pytest.raises(RefusedSubmission, match="already submitted as 'First'"):
        board.submit("Second", submitter="bo", **source(tiny_checkpoint))


def test_pickled_weights_are_refused(board, source, tiny_checkpoint, tmp_path):
    folder = shutil.copytree(tiny_checkpoint, tmp_path / "pickled")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    assert "pickled (pytorch_model.bin)" in refusal(board, **source(folder))


def test_remote_code_is_refused(board, source, tiny_checkpoint, tmp_path):
    folder = changed_copy(tiny_checkpoint, tmp_path / "code", auto_map={"AutoModel": "mine.Model"})
    assert "remote code" in refusal(board, **source(folder))


def test_a_checkpoint_over_the_limit_is_refused_unfetched(board, source, hub, tiny_checkpoint, monkeypatch):
    monkeypatch.setenv("MWP_MAX_CHECKPOINT_GB", "0.00001")
    assert "the limit is 1e-05 GB" in refusal(board, **source(tiny_checkpoint))
    assert not [path for _, path, _ in hub.requests if "/resolve/" in path]


@pytest.mark.parametrize(
    ("file", "settings", "reason"),
    [
        ("tokenizer_config.json", {"auto_map": {"AutoTokenizer": ["mine.T", None]}}, "remote code"),
        ("config.json", {"quantization_config": {"quant_method": "gptq"}}, "remote code or plug-ins"),
        ("config.json", {"_attn_implementation": "someone/kernel"}, "another path or repository"),
        ("config.json", {"text_config": {"base_model_path": "someone/base"}}, "another path or repository"),
        ("config.json", {"transformers_weights": "adapter_model.bin"}, "another path or repository"),
        ("tokenizer_config.json", {"vocab_file": "../notes.txt"}, "another path or repository"),
        ("tokenizer_config.json", {"vocab_file": "notes.txt"}, "another path or repository"),
        ("model.safetensors.index.json", {"weight_map": {"w": "../model.safetensors"}}, "points to a file"),
        ("model.safetensors.index.json", {"weight_map": {"w": ["config.json"]}}, "points to a file"),
        ("config.json", {"num_hidden_layers": 10**6}, "absurd size: num_hidden_layers"),
        ("config.json", {"encoder": {"vocab_size": 10**12}}, "absurd size: vocab_size"),
        ("config.json", {"beam_size": 5000}, "config.json is not valid: beam_size"),
        ("config.json", {"format_version": 99}, "format version 99"),
        ("config.json", {"model_type": None}, "no model_type"),
    ],
)
def test_a_config_that_reaches_out_or_asks_too_much_is_refused(
    board, tiny_checkpoint, tmp_path, file, settings, reason
):
    assert reason in refusal(board, folder=changed_copy(tiny_checkpoint, tmp_path / "bad", file, **settings))


@pytest.mark.parametrize(
    ("file", "content", "reason"),
    [
        ("config.json", "{", "not valid JSON"),
        ("config.json", "[]", "must hold a JSON object"),
        ("config.json", " " * 4_000_001, "the limit is 4,000,000"),
        ("config.json", None, "no config.json"),
        ("model.safetensors", None, "no model.safetensors"),
        ("tokenizer.json", None, "tokenizer.json is missing"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_damaged_checkpoint_names_its_fault(board, tiny_checkpoint, tmp_path, file, content, reason):
    folder = shutil.copytree(tiny_checkpoint, tmp_path / "damaged")
    (folder / file).write_text(content) if content else (folder / file).unlink()
    assert reason in refusal(board, folder=folder)


def test_paths_that_only_tell_a_models_history_are_accepted(board, tiny_checkpoint, tmp_path):
    history = {"_name_or_path": "someone/base", "training": {"settings": {"data_dir": "runs/data"}}}
    assert board.submit(folder=changed_copy(tiny_checkpoint, tmp_path / "m", **history)).status == "queued"


def test_only_the_files_that_scoring_needs_leave_a_zip(board, tiny_checkpoint, tmp_path):
    extra = [("run/modeling.py", "print()"), ("run/training_args.bin", "x"), ("run/step-5/config.json", "{}")]
    extra += [("run/model.onnx", "a graph"), ("run/encoder.onnx", "a graph")]
    entry = board.submit(archive=zipped(tiny_checkpoint, tmp_path / "m.zip", "run/", extra))
    kept = {path.name: path.read_bytes() for path in entry_folder(board.path, entry.id).iterdir()}
    assert kept == {path.name: path.read_bytes() for path in tiny_checkpoint.iterdir()}


def test_a_graph_is_never_taken(board, source, hub, tiny_checkpoint, tmp_path):
    folder = shutil.copytree(tiny_checkpoint, tmp_path / "with-graph")
    (folder / "model.onnx").write_text("a graph")
    with_graph = board.submit("A", **source(folder))
    assert not list(board.path.parent.glob("*.files/**/*.onnx"))
    assert not [path for _, path, _ in hub.requests if path.endswith(".onnx")]
    assert board.submit("A", folder=tiny_checkpoint).content_hash == with_graph.content_hash


def member(name, **attributes):
    info = zipfile.ZipInfo(name)
    for key, value in attributes.items():
        setattr(info, key, value)
    return info


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ([("../outside.txt", "x")], "escapes its folder"),
        ([("..\\outside.txt", "x")], "escapes its folder"),
        ([("/outside.txt", "x")], "escapes its folder"),
        ([("C:outside.txt", "x")], "escapes its folder"),
        ([(member("link", external_attr=stat.S_IFLNK << 16), "..")], "escapes its folder"),
        ([(member("notes", compress_type=zipfile.ZIP_BZIP2), "x")], "unusual compression"),
        ([("zeros", bytes(3_000_000))], "The zip expands to"),
        ([(f"file{n}", "") for n in range(1000)], "the limit is 1,000"),
        ([("b/config.json", "{}")], "several checkpoints"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_zip_that_escapes_or_expands_is_refused(
    board, tiny_checkpoint, tmp_path, monkeypatch, extra, reason
):
    monkeypatch.setenv("MWP_MAX_CHECKPOINT_GB", "0.002")
    assert reason in refusal(board, archive=zipped(tiny_checkpoint, tmp_path / "m.zip", "a/", extra))


@pytest.mark.parametrize("lost", [slice(None), slice(-100, None), slice(100, 200)])
def test_a_damaged_zip_is_refused(board, tiny_checkpoint, tmp_path, lost):
    archive = zipped(tiny_checkpoint, tmp_path / "m.zip")
    content = bytearray(archive.read_bytes())
    del content[lost]
    archive.write_bytes(content)
    assert "Cannot unpack m.zip" in refusal(board, archive=archive)


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        ("tester/private", "missing or private"),  # though the host's own token could read it
        ("visitor/gated", "private or gated"),
        ("visitor/nothing", "missing or private"),
        ("visitor/open@nothing", "no such revision"),
        ("/models/mine", "not a Hub id"),
        ("../mine", "not a Hub id"),
        ("visitor/open@a/../..", "not a Hub id"),
    ],
)
def test_only_a_public_repository_is_taken(board, hub, tiny_checkpoint, address, reason):
    hub.add_repo("tester/private", tiny_checkpoint, private=True)
    hub.add_repo("visitor/gated", tiny_checkpoint, gated=True)
    hub.add_repo("visitor/open", tiny_checkpoint)
    assert reason in refusal(board, hub_id=address)
    assert not [request for request in hub.requests if request[2]]


def test_a_hub_outage_asks_to_try_again(board, hub):
    with hub.failing(503):
        assert "Try again later" in refusal(board, hub_id="visitor/model")


def test_a_hub_model_is_scored_at_the_commit_that_was_submitted(board, hub, tiny_checkpoint, jobs_here):
    commit = hub.add_repo("visitor/model", tiny_checkpoint)
    board.submit("Pinned", hub_id="https://huggingface.co/visitor/model")
    assert not [path for _, path, _ in hub.requests if path.endswith(".safetensors")]
    hub.add_repo("visitor/model", {"model.safetensors": b"changed since"})
    board.work()
    entry = board["Pinned"]
    assert (entry.error, entry.hub_id, entry.hub_commit) == ("", "visitor/model", commit)
    assert EN in entry.results


def test_files_that_changed_behind_their_commit_are_not_scored(board, hub, tiny_checkpoint, jobs_here):
    hub.add_repo("visitor/model", tiny_checkpoint)
    board.submit("Swapped", hub_id="visitor/model")
    hub.repo("visitor/model").files()["model.safetensors"] = b"other weights"
    board.work()
    assert "differ from those that were submitted" in board["Swapped"].error


@pytest.mark.parametrize(
    ("data", "declared", "track"),
    [
        (["math23k", "mathqa"], None, "papers"),
        (["math23k"], "open", "open"),
        (["math23k", "stories"], "papers", "open"),
        ([], None, "open"),
        ([], "papers", "papers"),
    ],
)
def test_what_a_checkpoint_says_of_its_training_outweighs_the_form(
    board, tiny_checkpoint, tmp_path, data, declared, track
):
    training = {"data": data, "seen_test_sets": ["addsub-en"]}
    folder = changed_copy(tiny_checkpoint, tmp_path / "m", training=training)
    entry = board.submit(folder=folder, track=declared, seen_sets=["mgsm-en"])
    assert (entry.track, entry.seen_sets) == (track, ["addsub-en", "mgsm-en"])
    assert entry.training_data == ", ".join(data)
