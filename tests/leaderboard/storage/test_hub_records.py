"""A host that loses its disk, with the real Hub client against the stand-in."""

import gzip

import pytest

from leaderboard import service
from leaderboard.errors import LeaderboardError
from leaderboard.queue import jobs
from leaderboard.storage import hub_records
from leaderboard.storage.database import connect
from leaderboard.ui.parts import durability_notice
from tests.leaderboard.boards import EN, PATIENCE_SECONDS, Board, answers, wait_for

pytestmark = pytest.mark.usefixtures("jobs_here")

REPO = "tester/records"


@pytest.fixture(autouse=True)
def repository(hub, monkeypatch):
    hub.add_repo(REPO, kind="dataset", private=True)
    monkeypatch.setenv("MWP_RECORDS_REPO", REPO)
    monkeypatch.setattr(service, "PATIENCE_SECONDS", PATIENCE_SECONDS)


@pytest.fixture
def new_disk(tmp_path):
    return Board(tmp_path / "new-disk" / "board.db")


def push(board):
    with connect(board.path) as db:
        hub_records.push(db, REPO)


def pull(board):
    with connect(board.path) as db:
        hub_records.pull(db, REPO)


def test_a_new_disk_gets_back_the_results_and_the_queue(board, new_disk, hub, tiny_checkpoint):
    board.scored("Done", answers(right=3))
    hub.add_repo("visitor/tiny", tiny_checkpoint)
    board.submit("Waiting", hub_id="visitor/tiny")
    push(board)
    with service.running(new_disk.path):
        assert new_disk["Done"] == board["Done"]
        assert new_disk.predictions("Done") == board.predictions("Done")
        wait_for(lambda: not new_disk.waiting())
    pull(board)
    assert EN in board["Waiting"].results


def test_an_outage_delays_records_with_a_notice_and_loses_none(board, new_disk, hub, monkeypatch):
    monkeypatch.setattr(service, "PUSH_SECONDS", 0.05)
    monkeypatch.setattr(service, "MAX_PAUSE_SECONDS", 0.2)
    hub.fail(503)
    with service.running(board.path):
        board.submit_rows("A", answers())
        wait_for(board.names)
        assert "Trying again" in durability_notice(board.path)
        hub.recover()
        wait_for(lambda: not durability_notice(board.path))
    pull(new_disk)
    assert new_disk.entries() == board.entries()


def test_a_commit_whose_reply_was_lost_makes_no_second_entry(board, new_disk, hub):
    board.scored("A", answers())
    with hub.failing(0, only="/commit/", after=True), pytest.raises(LeaderboardError, match="Cannot save"):
        push(board)
    push(board)
    pull(new_disk)
    assert new_disk.entries() == board.entries()


def test_only_what_changed_is_sent_or_fetched(board, new_disk, hub):
    board.scored("A", answers())
    push(board)
    pull(new_disk)
    hub.requests.clear()
    push(board)
    push(new_disk)
    pull(new_disk)
    assert not [path for method, path, _ in hub.requests if method != "GET" or "/resolve/" in path]


def test_an_older_record_does_not_undo_a_result(board):
    board.submit_rows("A", answers())
    push(board)
    board.work()
    pull(board)
    assert board["A"].status == "done"


def test_the_operator_hides_an_entry_from_another_machine(board, new_disk, command):
    board.scored("A", answers())
    push(board)
    assert command("hide", "A", "--db", new_disk.path)[0] == 0
    pull(board)
    assert board.names() == []


def test_hiding_a_waiting_entry_holds_though_the_app_has_scored_it_meanwhile(board, new_disk, command):
    board.submit_rows("A", answers())
    push(board)
    command("hide", "A", "--db", new_disk.path)
    board.work()
    pull(board)
    push(board)
    pull(new_disk)
    assert (board["A"].hidden, board["A"].status) == (True, "done")
    assert new_disk.entries() == board.entries()


def test_the_app_does_not_save_over_a_hiding_that_it_has_not_seen(board, new_disk, command, monkeypatch):
    monkeypatch.setattr(service, "PUSH_SECONDS", 3600)
    board.scored("A", answers())
    with service.running(board.path):
        command("hide", "A", "--db", new_disk.path)
        with connect(board.path) as db:
            jobs.enqueue_again(db, board["A"].id, run_models=False)
    pull(third := Board(board.path.with_name("third.db")))
    assert third["A"].hidden


@pytest.mark.parametrize("scored_meanwhile", [False, True])
def test_a_deleted_entry_is_gone_from_the_hub_and_no_machine_restores_it(
    board, new_disk, command, hub, scored_meanwhile
):
    board.submit_rows("Secret", answers())
    push(board)
    assert command("delete", "Secret", "--db", new_disk.path)[0] == 0
    if scored_meanwhile:
        board.work()
    pull(board)
    push(board)
    pull(new_disk)
    assert board.entries() == new_disk.entries() == []
    [record] = (
        gzip.decompress(data) for path, data in hub.files(REPO, "dataset").items() if "records/" in path
    )
    assert b"Secret" not in record and EN.encode() not in record


def test_a_damaged_record_is_skipped_with_a_warning(board, new_disk, hub, caplog):
    board.scored("A", answers())
    push(board)
    hub.add_repo(REPO, {"records/00.json.gz": b"damaged"}, kind="dataset")
    pull(new_disk)
    assert new_disk.names() == ["A"]
    assert "records/00.json.gz" in caplog.text


def test_a_token_that_cannot_write_is_explained(board, hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", hub.add_account(hub.user, role="read"))
    board.scored("A", answers())
    with pytest.raises(LeaderboardError, match="HF_TOKEN must allow writing"):
        push(board)


def test_a_space_without_a_repository_warns_that_results_will_not_last(board, monkeypatch):
    monkeypatch.setenv("SYSTEM", "spaces")
    monkeypatch.setenv("SPACE_ID", "tester/demo")
    assert durability_notice(board.path) == ""
    monkeypatch.delenv("MWP_RECORDS_REPO")
    assert "will not last" in durability_notice(board.path)
