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
from solver.errors import Message
from solver.tables import write_table
from tests.leaderboard.boards import EN, ZH, answers, changed_copy, made_up, rows_of, write_rows

pytestmark = pytest.mark.usefixtures("jobs_here")

ROWS = answers(EN)[:2]
TOO_SLOW = Message("too-slow", "too slow", "太慢")


def queue_text(board):
    with connect(board.path) as db:
        return queue_html(jobs.waiting(db), jobs.recently_ended(db, 10))


def test_jobs_are_served_in_order_and_each_shows_its_place_or_progress(board):
    for name in "ABC":
        board.submit_rows(name, rows_of(name))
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
    board.submit_rows("A", rows_of("A"))
    with FileLock(files_folder(board.path) / "worker.lock"):
        assert board.work() == 0
    assert board.work() == 1


def test_a_submitter_gets_five_submissions_a_day_even_all_at_once(board, tmp_path):
    files = [write_rows(tmp_path / f"{n}.jsonl", rows_of(n)) for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        tries = [
            pool.submit(board.submit, f"Entry {n}", submitter="Ann" if n % 2 else "ann", predictions=files[n])
            for n in range(8)
        ]
    refusals = [str(each.exception()) for each in tries if each.exception()]
    assert ["limit of 5 submissions in 24 hours" in each for each in refusals] == [True] * 3
    board.submit_rows("Another submitter", rows_of("Another submitter"), submitter="bo")
    assert len(board.entries()) == 6


def test_the_daily_limit_is_a_setting_that_spares_yesterday_and_the_operator(board, monkeypatch):
    monkeypatch.setenv("MWP_MAX_DAILY_SUBMISSIONS", "1")
    yesterday = (datetime.now(UTC) - timedelta(hours=25)).isoformat()
    board.add(made_up("Old", 50, submitter="ann", submitted_at=yesterday))
    board.submit_rows("New", rows_of("New"), submitter="ann")
    with pytest.raises(RefusedSubmission, match="limit of 1 "):
        board.submit_rows("Newer", rows_of("Newer"), submitter="ann")
    board.submit_rows("Operator 1", rows_of("Operator 1"))
    board.submit_rows("Operator 2", rows_of("Operator 2"))
    assert board.waiting() == ["New", "Operator 1", "Operator 2"]


def test_a_full_queue_refuses_until_a_job_has_ended(board, monkeypatch):
    monkeypatch.setenv("MWP_MAX_QUEUE", "1")
    board.submit_rows("A", rows_of("A"))
    with pytest.raises(RefusedSubmission, match="The queue is full"):
        board.submit_rows("B", rows_of("B"))
    board.work()
    assert board.submit_rows("B", rows_of("B")).status == "queued"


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
        ("New", {"parameters": -1}, "parameters cannot be -1"),
    ],
)
def test_a_bad_declaration_is_refused(board, name, declared, reason):
    board.submit_rows("Taken", ROWS[:1])
    with pytest.raises(LeaderboardError, match=reason):
        board.submit_rows(name, ROWS, **declared)


def test_submitting_a_waiting_entry_again_keeps_its_place(board):
    first = board.submit_rows("A", rows_of("A"))
    board.submit_rows("B", rows_of("B"))
    assert board.submit_rows("A", rows_of("A")).id == first.id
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
        jobs.fail(db, board.submit("Tiny", folder=tiny_checkpoint, sets=["wide"]).id, TOO_SLOW)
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


def test_the_same_predictions_make_one_entry_whatever_their_name_order_or_format(board, tmp_path):
    board.scored("A", answers(right=4), submitter="ann")
    write_table(
        path := tmp_path / "again.csv", ["id", "pred"], [[*row.values()] for row in answers(right=4)][::-1]
    )
    for name, submitter in ("A", "ann"), ("B", "ann"), ("B", "bo"):
        with pytest.raises(RefusedSubmission, match="already submitted as 'A'"):
            board.submit(name, predictions=path, submitter=submitter)
    assert len(board.entries()) == 1


@pytest.mark.parametrize("state", ["queued", "running", "done"])
def test_a_correction_is_applied_in_any_state_and_costs_no_submission(board, monkeypatch, state):
    monkeypatch.setenv("MWP_MAX_DAILY_SUBMISSIONS", "1")
    first, said = board.submit_rows("A", answers(), submitter="ann", description="Kept"), []
    if state == "running":
        with connect(board.path) as db:
            jobs.claim(db)
    board.work() if state == "done" else None
    again = board.submit_rows(
        "A", answers(), submitter="ann", seen_sets=[EN], label="leaky", tell=said.append
    )
    assert (again.id, again.status) == (first.id, state)
    assert said[0].en.startswith("Corrected in 'A': label, seen sets.")
    board.work()
    [row] = board.standings()
    assert (row.entry.description, row.entry.label, row.unranked) == ("Kept", "leaky", f"has seen {EN}")


def test_a_resubmission_that_is_not_applied_says_so(board):
    board.submit_rows("A", answers(), submitter="ann", owner="one browser")
    board.submit_rows("A", answers(), submitter="ann", tell=(said := []).append)
    assert "Nothing was changed" in said[0].en
    with pytest.raises(RefusedSubmission, match="withdraw your earlier entry first"):
        board.submit_rows("A", answers(right=3), submitter="ann")
    with pytest.raises(RefusedSubmission, match="is taken"):
        board.submit_rows("A", answers(), submitter="ann", owner="another browser", label="theirs")


def test_a_failure_uses_up_no_submission_but_a_withdrawn_result_does(board, monkeypatch):
    monkeypatch.setenv("MWP_MAX_DAILY_SUBMISSIONS", "1")
    assert board.scored("A", [ROWS[0] | {"answer": "no idea"}], submitter="ann").status == "failed"
    entry = board.scored("B", ROWS, submitter="ann")
    with connect(board.path) as db:
        store.erase(db, entry.id)
    with pytest.raises(RefusedSubmission, match="limit of 1 "):
        board.submit_rows("C", ROWS, submitter="ann")


def test_a_busy_hub_postpones_a_job_and_lets_others_pass(board, hub, tiny_checkpoint):
    hub.add_repo("visitor/tiny", tiny_checkpoint)
    board.submit("Tiny", hub_id="visitor/tiny")
    board.submit_rows("Later", ROWS)
    with connect(board.path) as db, pytest.MonkeyPatch.context() as patch, hub.failing(429):
        patch.setattr(jobs, "RETRY_SECONDS", (3600,))
        assert board.work() == 2
        assert (board.waiting(), board.names(), board["Tiny"].attempts) == (["Tiny"], ["Later"], 0)
        assert "The Hub is busy" in queue_text(board)
        db.execute("update entries set retry_at = ''")
    board.work()
    assert (board["Tiny"].status, board["Tiny"].error) == ("done", "")


def test_a_hub_that_stays_busy_fails_the_job_at_last(board, hub, tiny_checkpoint, monkeypatch):
    monkeypatch.setattr(jobs, "RETRY_SECONDS", (0, 0))
    hub.add_repo("visitor/tiny", tiny_checkpoint)
    board.submit("Tiny", hub_id="visitor/tiny")
    with hub.failing(429):
        assert board.work() == 3
    assert "Try again later" in board["Tiny"].error


@pytest.mark.parametrize(("track", "exact"), [("open", True), ("papers", False)])
def test_the_exact_paths_answer_only_outside_the_papers_track(
    board, command, tiny_checkpoint, tmp_path, track, exact
):
    (path := tmp_path / "sums.csv").write_text("text,answer\n69×23×86=,136482\n", encoding="utf-8")
    command("add-set", path, "--name", "sums")
    board.submit(
        "Tiny", folder=changed_copy(tiny_checkpoint, tmp_path / "m", training={}), sets=["sums"], track=track
    )
    board.work()
    assert (board["Tiny"].track, board["Tiny"].exact_paths) == (track, exact)
    if exact:
        assert board["Tiny"].results["sums"].score.correct == 1
        with pytest.raises(RefusedSubmission, match="scored on the model alone"):
            board.submit("Tiny", folder=tmp_path / "m", sets=["sums"], track="papers")


def test_a_trial_is_not_ranked_and_gives_way_to_the_full_run(board, tiny_checkpoint):
    board.submit("Tiny", folder=tiny_checkpoint, sets=["everyday"], limit=3)
    board.work()
    [trial] = board.standings()
    assert (trial.rank, trial.unranked, trial.scores[EN].total) == (None, "trial: 3 problems a set", 3)
    board.submit("Tiny", folder=tiny_checkpoint, sets=["everyday"])
    board.work()
    assert [(row.rank, row.scores[EN].total) for row in board.standings()] == [(1, len(answers(EN)))]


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
    model, sets, progress = running_models.OwnModel(tiny_checkpoint, True), {EN: load_test_set(EN)}, []
    a_minute_a_batch = count(0, 60).__next__
    try:
        running_models.predict(model, sets, 60 * minutes, progress.append, clock=a_minute_a_batch)
    except RefusedSubmission as error:
        assert "too slow" in str(error) and "fewer sets" in str(error)
        assert len(progress) == 1
    assert (progress[-1] == 1) == finishes
