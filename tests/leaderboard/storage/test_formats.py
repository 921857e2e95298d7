"""The database and records: migrations, locks and damage. tests/released has what earlier releases wrote."""

import gzip
import json
import sqlite3
from contextlib import closing
from copy import deepcopy
from dataclasses import fields, replace
from pathlib import Path

import pytest

from leaderboard.entry import Entry
from leaderboard.errors import LeaderboardError
from leaderboard.storage import database, records
from leaderboard.storage.database import connect
from solver.corpora import load_test_set
from tests.leaderboard.boards import EN, Board, answers

RECORD = gzip.decompress((Path(__file__).parents[2] / "released/leaderboard/record.json.gz").read_bytes())


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_the_database_has_a_column_for_each_field_of_an_entry(board):
    with connect(board.path) as db:
        columns = set(db.table("entries").columns_dict)
    assert columns ^ {field.name for field in fields(Entry)} == {"results", "saved_revision"}


def test_a_migration_runs_once_and_older_releases_then_refuse_the_file(board, monkeypatch):
    entry = board.submit_rows("A", answers())
    with monkeypatch.context() as patch:
        patch.setattr(database, "migrations", later := deepcopy(database.migrations))
        later(name="add_remarks")(lambda db: db.table("entries").add_column("remarks", str))
        assert board.entries() == [entry]
        with connect(board.path) as db:
            assert "remarks" in db.table("entries").columns_dict
    with pytest.raises(LeaderboardError, match="newer version"):
        board.entries()


def test_a_locked_database_is_waited_for_aloud(board, monkeypatch):
    monkeypatch.setattr(database, "QUIET_SECONDS", 0)
    monkeypatch.setattr(database, "BUSY_SECONDS", 0)
    board.entries()
    said = []
    with closing(sqlite3.connect(board.path)) as other:
        other.execute("begin immediate")
        with pytest.raises(LeaderboardError, match="keeps the leaderboard's database locked"):
            board.submit_rows("A", answers(), tell=said.append)
        assert [message.code for message in said] == ["database-busy"]
        assert board.submit_rows("A", answers(), tell=lambda message: other.rollback()).status == "queued"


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
        (
            changed_record(entry=json.loads(RECORD)["entry"] | {"id": "../up"}),
            "damaged: entry.id cannot be '../up'",
        ),
        (changed_record(predictions={EN: {"a": ["1/0", "", True]}}), "damaged: predictions"),
        (changed_record(entry=[]), "damaged"),
        (gzip.compress(RECORD)[:-20], "damaged"),
        (b"text", "damaged"),
    ],
    ids=["newer", "path for an id", "no value", "wrong shape", "cut short", "not gzip"],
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
    command("hide", "Scored 已评分")
    other = json.loads(RECORD)["entry"] | {"id": "abc", "name": "Other"}
    (records.SHIPPED / "b.json.gz").write_bytes(changed_record(entry=other))
    command("show")
    assert (board.names(), len(board.entries())) == (["Other"], 2)
    first.unlink()
    command("show")
    assert [entry.name for entry in board.entries()] == ["Other"]
