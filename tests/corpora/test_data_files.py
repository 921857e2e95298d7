import importlib
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from solver.corpora import files, load_split, load_test_set
from solver.corpora.cache import _deciding_files
from solver.errors import DataError

NAME, CONTENT = "toy/rows.txt", b"hello\n"
GIT_HASH = "ce013625030ba8dba906f756967f9e9ca394464a"  # echo hello | git hash-object --stdin
MATHQA_ROW = {
    "Problem": "a box holds 4 pens . how many are in 3 boxes ?",
    "options": "a ) 12 , b ) 7",
    "correct": "a",
    "linear_formula": "multiply(n0,n1)|",
}


@pytest.fixture
def refusals():
    """The server gives these (status, Retry-After) replies before it serves the file."""
    return []


@pytest.fixture
def upstream(tmp_path, monkeypatch, supply, refusals):
    """The one published file, on a loopback server."""
    served = tmp_path / "served" / "rows.txt"
    served.parent.mkdir()
    served.write_bytes(CONTENT)

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not refusals:
                super().do_GET()
                return
            status, wait = refusals.pop(0)
            self.send_response(status)
            if wait:
                self.send_header("Retry-After", str(wait))
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=served.parent)) as server:
        published = files.Published(f"http://127.0.0.1:{server.server_port}/rows.txt", GIT_HASH)
        monkeypatch.setattr(files, "manifest", lambda: {NAME: published})
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("MWP_OFFLINE")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        server.shutdown()


def test_a_missing_file_is_downloaded_once(upstream, tmp_path):
    assert files.locate(NAME) == tmp_path / "cache" / "data" / NAME
    upstream.unlink()
    assert files.published_hashes([NAME]) == {NAME: GIT_HASH}


def test_the_data_folder_comes_before_the_cache(upstream, supply):
    files.locate(NAME)
    supply(NAME, "mine")
    assert files.read_text(NAME) == "mine"


def test_a_download_with_another_hash_is_not_kept(upstream, tmp_path):
    upstream.write_bytes(b"hel")
    with pytest.raises(DataError, match=f"has the hash .* not {GIT_HASH}"):
        files.locate(NAME)
    assert not (tmp_path / "cache").exists()


def test_a_failed_download_names_the_file_the_address_and_the_remedy(upstream):
    upstream.unlink()
    with pytest.raises(DataError, match=r"toy/rows\.txt .*http://127\.0\.0\.1.*404.*MWP_DATA_DIR"):
        files.locate(NAME)


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr("urllib3.util.retry.time.sleep", waits.append)
    return waits


def test_a_busy_server_is_tried_again_when_it_says(upstream, refusals, waits):
    refusals += [(429, 7), (503, 86_400), (500, None)]
    assert files.read_text(NAME) == "hello\n"
    assert waits == [7, files.MAX_WAIT_SECONDS, 4 * files.BACKOFF_SECONDS]


def test_a_server_that_stays_busy_is_given_up(upstream, refusals, waits):
    refusals += [(429, 1)] * 20
    with pytest.raises(DataError, match=r"429.*MWP_DATA_DIR"):
        files.locate(NAME)
    assert len(waits) == files.RETRIES


def test_offline_nothing_is_downloaded(upstream, monkeypatch):
    monkeypatch.setenv("MWP_OFFLINE", "1")
    with pytest.raises(DataError, match=r"MWP_OFFLINE .*http://127\.0\.0\.1.*MWP_DATA_DIR"):
        files.locate(NAME)


def test_a_changed_test_file_is_refused(supply):
    supply("mgsm/mgsm_en.tsv", "What is 1 and 1?\t2\n")
    with pytest.raises(DataError, match=r"mgsm_en\.tsv is not the published test file"):
        load_test_set("mgsm-en")


def test_a_changed_training_file_is_used_with_a_warning_and_its_hash(supply, caplog):
    path = supply("mathqa/dev.json", [MATHQA_ROW] * 3)
    split = load_split("mathqa", "dev")
    assert [problem.answer for problem in split.problems] == [12, 12, 12]
    assert split.files == {"mathqa/dev.json": files.blob_hash(path.read_bytes())}
    assert "mathqa/dev.json differs from the published file" in caplog.text


@pytest.mark.parametrize("content", ["", "<html>", '[{"Problem": "cut', '[{"text": "other"}]', "[1]"])
def test_a_training_file_of_another_layout_is_named(supply, content):
    supply("mathqa/dev.json", content)
    with pytest.raises(DataError, match=r"dev\.json does not have the published layout"):
        load_split("mathqa", "dev")


def test_a_file_saved_on_windows_reads_the_same(supply):
    supply(NAME, "\ufeffone\r\n\r\ntwo\u2028three\r\n")
    assert files.read_lines(NAME) == ["one", "two\u2028three"]


def test_the_cache_follows_the_file_and_survives_damage(supply, tmp_path):
    supply("mathqa/dev.json", [MATHQA_ROW])
    first = load_split("mathqa", "dev")
    assert load_split("mathqa", "dev") == first
    (tmp_path / "cache" / "splits" / "mathqa-dev.json").write_text('{"key": ')
    assert load_split("mathqa", "dev") == first
    supply("mathqa/dev.json", [MATHQA_ROW] * 2)
    assert len(load_split("mathqa", "dev").problems) == 2


def test_the_caches_key_covers_the_readers_code_that_the_splits_import():
    code = "".join(
        path.read_text() for path in _deciding_files() if path.suffix == ".py" and "corpora" in path.parts
    )
    imported = re.findall(r"^from (solver\.text\S*)", code, re.MULTILINE)
    assert imported
    assert {Path(importlib.import_module(name).__file__) for name in imported} <= set(_deciding_files())


def test_a_cache_that_cannot_be_written_only_costs_time(supply, tmp_path):
    supply("mathqa/dev.json", [MATHQA_ROW])
    (tmp_path / "cache").write_text("a file in the way")
    assert len(load_split("mathqa", "dev").problems) == 1


@pytest.mark.parametrize(
    ("call", "choice"),
    [
        (partial(load_split, "math32k", "train"), "math23k"),
        (partial(load_split, "math23k", "test"), "train or dev"),
        (partial(load_test_set, "addsub"), "addsub-en"),
    ],
)
def test_an_unknown_name_lists_the_known_ones(call, choice):
    with pytest.raises(DataError, match=choice):
        call()
