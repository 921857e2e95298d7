"""What a release stored must open whole. Never rewrite these files: add others for a new format.

From 0.1.0, board.sqlite has a scored entry and a waiting one, and record.json.gz is the scored one's record.
The files named with -2 are the same from 0.2.0, with a private test set of the operator's own.
first-migration.sql is a database from before the second migration.
"""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from leaderboard import service, suites
from leaderboard.entry import SCORER_VERSION, Prediction, Score
from leaderboard.scoring import renewal
from leaderboard.settings import files_folder
from leaderboard.storage import own_sets, records, store
from leaderboard.storage.database import connect
from solver.errors import DataError
from tests.leaderboard.boards import EN, ZH, answers, wait_for
from tests.leaderboard.conftest import board, clean_host, command, jobs_here  # noqa: F401

HERE = Path(__file__).parent
RECORD = (HERE / "record.json.gz").read_bytes()
WRITTEN = json.loads(gzip.decompress(RECORD))
NAME = WRITTEN["entry"]["name"]


@pytest.fixture(name="old")
def old_board(request):
    found = request.getfixturevalue("board")
    shutil.copyfile(HERE / "board.sqlite", found.path)
    return found


@pytest.fixture(name="run")
def run_command(request):
    return request.getfixturevalue("command")


def assert_is_as_written(entry, predictions):
    assert {name: asdict(entry)[name] for name in WRITTEN["entry"]} == WRITTEN["entry"]
    assert json.loads(json.dumps(predictions)) == WRITTEN["predictions"]
    assert (entry.chat_template, entry.shots, entry.limit, entry.exact_paths) == (False, 0, 0, False)


def test_the_record_opens_whole():
    record = records.decode(RECORD, "record")
    assert_is_as_written(record.entry, record.predictions)


def test_the_database_opens_whole(old):
    assert_is_as_written(old[NAME], old.predictions(NAME))
    assert old.waiting() == ["Waiting"]


def test_the_app_marks_the_entry_again_and_scores_the_waiting_one(old):
    before = old[NAME]
    with service.running(old.path):
        wait_for(lambda: not old.waiting())
    renewed = {name: replace(each, scorer_version=SCORER_VERSION) for name, each in before.results.items()}
    assert old[NAME] == replace(before, results=renewed, revision=before.revision + 1)
    assert old["Waiting"].results[EN].score.correct == 4


def test_a_command_marks_the_entry_again_from_its_predictions_and_it_stays_ranked(old, run):
    key = answers(EN)[1]["id"]
    with connect(old.path) as db:
        store.save(db, old[NAME], {EN: old.predictions(NAME)[EN] | {key: Prediction("-1", "", True)}})
    [row] = json.loads(run("show", "--suite", "everyday", "--json")[1])
    assert (row["rank"], row["scores"][EN]["correct"], row["scores"][ZH]["correct"]) == (1, 8, 9)
    assert "marked again" not in run("show")[2]


def test_without_its_data_a_result_keeps_its_rank_and_is_marked_later(old, monkeypatch):
    def missing(name):
        raise DataError(f"{name} is missing")

    with connect(old.path) as db:
        with monkeypatch.context() as patch:
            patch.setattr(suites, "load_test_set", missing)
            assert renewal.renew(db) == 0
        assert [(row.rank, row.outdated) for row in old.standings()] == [(1, True)]
        assert renewal.renew(db) == 1
    assert [(row.rank, row.outdated) for row in old.standings()] == [(1, False)]


def test_a_set_that_an_old_file_never_answered_loses_its_zero(old, run):
    with connect(old.path) as db:
        store.save(db, old[NAME], {ZH: dict.fromkeys(old.predictions(NAME)[ZH], Prediction())})
    assert "partial: 1 of 2 sets" in run("show", "--suite", "everyday")[1]


def test_a_database_with_only_the_first_migration_opens_and_serves_its_queue(old, run):
    old.path.unlink()
    with closing(sqlite3.connect(old.path)) as connection:
        connection.executescript((HERE / "first-migration.sql").read_text(encoding="utf-8"))
    assert old["Frozen 冻结"].results[EN].score == Score(1, 2, 9.453, 90.547)
    assert old.predictions("Frozen 冻结")[EN][f"{EN}/v003"] == Prediction("56", "8 × 7", True)
    assert (old.work(), old["Waiting"].results[EN].score.correct) == (1, 1)


def test_a_record_and_a_database_with_an_own_set_open_whole_and_the_queue_is_served(old):
    data = (HERE / "record-2.json.gz").read_bytes()
    written, record = json.loads(gzip.decompress(data)), records.decode(data, "record")
    shutil.copyfile(HERE / "board-2.sqlite", old.path)
    shutil.copytree(HERE / "board-2.sqlite.files", files_folder(old.path))
    name = written["entry"]["name"]
    for entry, predictions in (record.entry, record.predictions), (old[name], old.predictions(name)):
        assert {field: asdict(entry)[field] for field in written["entry"]} == written["entry"]
        assert json.loads(json.dumps(predictions)) == written["predictions"]
    assert (old.work(), old["Waiting"].results["lab"].score.correct) == (1, 1)
    with connect(old.path) as db:
        assert not own_sets.catalogue(db).shows_answers("lab")
