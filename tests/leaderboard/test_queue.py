"""Who may join the queue, and in what order it is served."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from filelock import FileLock

from leaderboard.errors import LeaderboardError, RefusedSubmission
from leaderboard.queue import jobs, running_models
from leaderboard.settings import Settings, files_folder
from leaderboard.storage import store
from leaderboard.storage.database import connect
from leaderboard.ui.queue_view import queue_html
from solver.corpora import load_test_set
from tests.leaderboard.boards import EN, ZH, answers, made_up, write_rows

pytestmark = pytest.mark.usefixtures("jobs_here")

ROWS = answers(EN)[:2]


def queue_text(board):
    with connect(board.path) as db:
        return queue_html(jobs.waiting(db), jobs.recently_ended(db, 10))


def test_jobs_are_served_in_order_and_each_shows_its_place_or_progress(board):
    for name in "ABC":
        board.submit_rows(name, ROWS)
    with connect(board.path) as db:
        jobs.report_progress(db, jobs.claim(db).id, 0.4)
    _, first, second, third = queue_text(board).split("<li")
    assert ("<b>A" in first, "40%" in first, "Place 2" in second, "Place 3" in third) == (True,) * 4
    assert board.names() == []
    board.work()
    assert [entry.name for entry in sorted(board.entries(), key=lambda each: each.scored_at)] == list("ABC")
    assert "Nothing is waiting" in queue_text(board)


def test_twenty_submissions_at_once_to_a_new_board_are_each_scored_once(board, tmp_path):
    def submit_and_work(number):
        rows = write_rows(tmp_path / f"{number}.jsonl", answers(EN, right=number))
        board.submit(f"Entry {number}", submitter=f"user{number}", predictions=rows)
        return board.work()

    with ThreadPoolExecutor(20) as pool:
        jobs_run = sum(pool.map(submit_and_work, range(20)))
    assert jobs_run + board.work() == 20
    assert {entry.name: (entry.attempts, entry.results[EN].score.correct) for entry in board.entries()} == {
        f"Entry {number}": (1, number) for number in range(20)
    }


def test_a_second_worker_leaves_the_queue_alone(board):
    board.submit_rows("A", ROWS)
    with FileLock(files_folder(board.path) / "worker.lock"):
        assert board.work() == 0
    assert board.work() == 1


def test_a_submitter_gets_five_submissions_a_day_even_all_at_once(board, tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", ROWS)
    with ThreadPoolExecutor(8) as pool:
        tries = [
            pool.submit(board.submit, f"Entry {n}", submitter="Ann" if n % 2 else "ann", predictions=rows)
            for n in range(8)
        ]
    refusals = [str(each.exception()) for each in tries if each.exception()]
    assert ["limit of 5 submissions in 24 hours" in each for each in refusals] == [True] * 3
    board.submit_rows("Another submitter", ROWS, submitter="bo")
    assert len(board.entries()) == 6


def test_the_daily_limit_is_a_setting_that_spares_yesterday_and_the_operator(board, monkeypatch):
    monkeypatch.setenv("MWP_MAX_DAILY_SUBMISSIONS", "1")
    yesterday = (datetime.now(UTC) - timedelta(hours=25)).isoformat()
    board.add(made_up("Old", 50, submitter="ann", submitted_at=yesterday))
    board.submit_rows("New", ROWS, submitter="ann")
    with pytest.raises(RefusedSubmission, match="limit of 1 "):
        board.submit_rows("Newer", ROWS, submitter="ann")
    board.submit_rows("Operator 1", ROWS)
    board.submit_rows("Operator 2", ROWS)
    assert board.waiting() == ["New", "Operator 1", "Operator 2"]


def test_a_full_queue_refuses_until_a_job_has_ended(board, monkeypatch):
    monkeypatch.setenv("MWP_MAX_QUEUE", "1")
    board.submit_rows("A", ROWS)
    with pytest.raises(RefusedSubmission, match="The queue is full"):
        board.submit_rows("B", ROWS)
    board.work()
    assert board.submit_rows("B", ROWS).status == "queued"


@pytest.mark.parametrize("value", ["many", "-1", "nan", "inf"])
def test_a_setting_that_is_no_number_is_named(monkeypatch, value):
    monkeypatch.setenv("MWP_MAX_JOB_MINUTES", value)
    with pytest.raises(LeaderboardError, match="MWP_MAX_JOB_MINUTES must be a number"):
        Settings.from_environment()


@pytest.mark.parametrize(
    ("name", "declared", "reason"),
    [
        ("taken", {}, "is taken"),
        (" Ta\u200bken\n", {}, "is taken"),
        ("Taken", {"submitter": "someone else"}, "is taken"),
        (" \u200b", {}, "needs a name"),
        ("x" * 81, {}, "the limit is 80"),
        ("New", {"description": "x" * 1001}, "the limit is 1,000"),
        ("New", {"sets": ["everyday-fr"]}, "no test set 'everyday-fr'"),
        ("New", {"hub_id": "visitor/model"}, "one model or one predictions file"),
        ("New", {"parameters": -1}, "parameters must be above 0"),
    ],
)
def test_a_bad_declaration_is_refused(board, name, declared, reason):
    board.submit_rows("Taken", ROWS[:1])
    with pytest.raises(LeaderboardError, match=reason):
        board.submit_rows(name, ROWS, **declared)


def test_submitting_a_waiting_entry_again_keeps_its_place(board):
    first = board.submit_rows("A", ROWS)
    board.submit_rows("B", ROWS)
    assert board.submit_rows("A", ROWS).id == first.id
    assert board.waiting() == ["A", "B"]


def test_a_partial_run_is_completed_under_its_name_and_then_is_a_duplicate(board, tiny_checkpoint):
    board.submit("Tiny", folder=tiny_checkpoint, sets=[EN])
    board.work()
    [partial] = board.standings()
    board.submit("Tiny", folder=tiny_checkpoint, sets=[ZH])
    assert board.standings()[0].scores == partial.scores
    board.work()
    [complete] = board.standings()
    assert (partial.rank, complete.rank, complete.scores[EN]) == (None, 1, partial.scores[EN])
    with pytest.raises(RefusedSubmission, match="already submitted as 'Tiny'"):
        board.submit("Tiny", folder=tiny_checkpoint, sets=["everyday"])


def test_adding_sets_runs_the_model_on_those_alone(board, tiny_checkpoint, monkeypatch):
    asked, predict = [], running_models.predict

    def spy(model, sets, *rest):
        asked.append(list(sets))
        return predict(model, sets, *rest)

    monkeypatch.setattr(running_models, "predict", spy)
    for name in EN, ZH:
        board.submit("Tiny", folder=tiny_checkpoint, sets=[name])
        board.work()
    assert asked == [[EN], [ZH]]
    assert board["Tiny"].results[EN].agreement.total


def test_sets_whose_job_failed_are_not_asked_for_again(board, tiny_checkpoint):
    board.submit("Tiny", folder=tiny_checkpoint, sets=[EN])
    board.work()
    with connect(board.path) as db:
        jobs.fail(db, board.submit("Tiny", folder=tiny_checkpoint, sets=["wide"]).id, "too slow")
    assert board.submit("Tiny", folder=tiny_checkpoint, sets=[ZH]).sets == [ZH, EN]


def test_one_checkpoint_is_never_ranked_twice_in_a_suite(board, tiny_checkpoint):
    board.submit("Part", folder=tiny_checkpoint, sets=[EN])
    board.submit("Whole", folder=tiny_checkpoint, sets=["everyday"])
    board.work()
    for name, sets in ("More", ["everyday", "addsub-en"]), ("Part", [ZH]):
        with pytest.raises(RefusedSubmission, match="already submitted as 'Whole'"):
            board.submit(name, folder=tiny_checkpoint, sets=sets)


def test_sets_that_were_missing_may_be_tried_again_only_under_the_same_name(
    board, tiny_checkpoint, no_public_data
):
    board.submit("Tiny", folder=tiny_checkpoint, sets=[EN, "addsub-en"])
    board.work()
    with pytest.raises(RefusedSubmission, match="already submitted as 'Tiny'"):
        board.submit("Copy", folder=tiny_checkpoint, sets=[EN, "addsub-en"])
    assert board.submit("Tiny", folder=tiny_checkpoint, sets=["addsub-en"]).id == board["Tiny"].id


def test_a_failure_shows_its_reason_and_frees_its_name(board, tiny_checkpoint, no_public_data):
    board.submit("Tiny", folder=tiny_checkpoint, sets=["addsub-en"])
    board.work()
    assert "No test set can be scored" in queue_text(board)
    assert board.scored("Tiny", ROWS).status == "done"


def test_a_fault_while_saving_leaves_no_half_result(board, monkeypatch):
    board.submit_rows("A", answers())
    save = store.save

    def save_and_fail(db, entry, predictions=None):
        save(db, entry, predictions)
        if entry.status == "done":
            assert (board["A"].results, board.names()) == ({}, [])
            raise OSError("the disk is full")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="full"):
        patch.setattr(store, "save", save_and_fail)
        board.work()
    assert (board["A"].results, board.waiting()) == ({}, ["A"])
    board.work()
    assert board.standings()[0].mean == 100


@pytest.mark.parametrize(("minutes", "finishes"), [(5, False), (60, True)])
def test_a_slow_model_is_refused_from_a_sample(tiny_checkpoint, minutes, finishes):
    model, sets, progress = running_models.OwnModel(tiny_checkpoint), {EN: load_test_set(EN)}, []
    a_minute_a_batch = count(0, 60).__next__
    try:
        running_models.predict(model, sets, 60 * minutes, progress.append, a_minute_a_batch)
    except RefusedSubmission as error:
        assert "too slow" in str(error) and "fewer sets" in str(error)
        assert len(progress) == 1
    assert (progress[-1] == 1) == finishes
