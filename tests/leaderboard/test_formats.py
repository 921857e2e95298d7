"""What one release wrote, the next must open. Never rewrite a file in frozen/: add one for a new format."""

import gzip
import json
import sqlite3
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest

from leaderboard.entry import Prediction, Score
from leaderboard.errors import LeaderboardError
from leaderboard.storage import database, records
from leaderboard.storage.database import connect
from solver.corpora import load_test_set
from tests.leaderboard.boards import EN, Board, answers

FROZEN = Path(__file__).parent / "frozen"
RECORD = (FROZEN / "record-1.json").read_bytes()


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


@pytest.fixture
def old_board(board):
    execute(board.path, (FROZEN / "database-1.sql").read_text(encoding="utf-8"))
    return board


def assert_holds_the_frozen_entry(board):
    entry = board["Frozen 冻结"]
    assert (entry.kind, entry.status, entry.submitter, entry.track) == (
        "predictions",
        "done",
        "ann",
        "papers",
    )
    assert (entry.parameters, entry.seen_sets, entry.hidden) == (1000, ["mgsm-en"], False)
    assert entry.results[EN].score == Score(1, 2, 9.453, 90.547)
    assert entry.results[EN].agreement.correct == 1
    assert board.predictions(entry.name)[EN][f"{EN}/v003"] == Prediction("56", "8 × 7", True)
    assert board.names() == [entry.name]


def test_a_record_of_format_1_still_opens(board):
    with connect(board.path) as db:
        records.absorb(db, records.decode(gzip.compress(RECORD), "frozen"))
    assert_holds_the_frozen_entry(board)


def test_a_database_of_format_1_still_opens_and_serves_its_queue(old_board, jobs_here):
    assert_holds_the_frozen_entry(old_board)
    assert old_board.work() == 1
    assert old_board["Waiting"].results[EN].score.correct == 1


def test_a_migration_runs_once_and_older_releases_then_refuse_the_file(old_board, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(database, "migrations", later := deepcopy(database.migrations))
        later(name="add_notes")(lambda db: db.table("entries").add_column("notes", str))
        assert_holds_the_frozen_entry(old_board)
        with connect(old_board.path) as db:
            assert "notes" in db.table("entries").columns_dict
    with pytest.raises(LeaderboardError, match="newer version"):
        old_board.entries()


@pytest.mark.parametrize("reason", ["another program's database", "not a database"])
def test_someone_elses_file_is_refused_untouched(board, reason):
    if reason == "not a database":
        board.path.write_text("my notes\n" * 100)
    else:
        execute(board.path, "create table recipes (name text)")
    before = board.path.read_bytes()
    with pytest.raises(LeaderboardError, match=reason):
        board.entries()
    assert board.path.read_bytes() == before


def changed_record(**changes):
    return gzip.compress(json.dumps(json.loads(RECORD) | changes).encode())


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (changed_record(format_version=records.FORMAT_VERSION + 1), "newer version"),
        (changed_record(entry=json.loads(RECORD)["entry"] | {"id": "../up"}), "not hexadecimal"),
        (changed_record(entry=[]), "damaged"),
        (gzip.compress(RECORD)[:-20], "damaged"),
        (b"text", "damaged"),
    ],
    ids=["newer", "path for an id", "wrong shape", "cut short", "not gzip"],
)
def test_a_newer_or_damaged_record_is_refused(data, reason):
    with pytest.raises(LeaderboardError, match=reason):
        records.decode(data, "that file")


def test_an_exported_record_ships_as_it_was_scored_and_holds_no_problem_text(board, command, tmp_path):
    entry = board.scored("Baseline", answers(right=5), label="short run")
    records.SHIPPED.mkdir()
    assert command("export", "Baseline", "--out", path := records.SHIPPED / "baseline.json.gz")[0] == 0
    assert load_test_set(EN).problems[0].text not in gzip.decompress(path.read_bytes()).decode()

    fresh = Board(tmp_path / "fresh.db")
    assert "short run" in command("show", "--db", fresh.path)[1]
    assert fresh.entries() == [replace(entry, shipped=True)]
    assert fresh.predictions("Baseline") == board.predictions("Baseline")


def test_a_shipped_entry_stays_hidden_and_goes_when_it_no_longer_ships(board, command):
    records.SHIPPED.mkdir()
    (first := records.SHIPPED / "a.json.gz").write_bytes(gzip.compress(RECORD))
    command("hide", "Frozen 冻结")
    other = json.loads(RECORD)["entry"] | {"id": "abc", "name": "Other"}
    (records.SHIPPED / "b.json.gz").write_bytes(changed_record(entry=other))
    command("show")
    assert (board.names(), len(board.entries())) == (["Other"], 2)
    first.unlink()
    command("show")
    assert [entry.name for entry in board.entries()] == ["Other"]
