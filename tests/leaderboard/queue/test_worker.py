"""Jobs in real processes: their limits, and what happens when one is killed."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from leaderboard import service
from leaderboard.entry import Entry
from leaderboard.queue import jobs, worker
from leaderboard.settings import Settings, files_folder
from leaderboard.storage import files, store
from leaderboard.storage.database import connect
from solver import Solver, SolverError
from solver.corpora import load_test_set
from tests.leaderboard.boards import EN, answers, wait_for, write_rows
from tests.served_app import serving

RUN_PROCESS = worker._Job._run_process


def job_of(parent=None):
    def find():
        for child in psutil.Process(parent).children():
            with suppress(psutil.Error):
                if "leaderboard.queue.job" in child.cmdline():
                    return child
        return None

    return wait_for(find)


@contextmanager
def running_job(board, **options):
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(worker.work_once, board.path, Settings(), **options)
        yield job_of()
    assert work.result()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_checkpoint_is_scored_as_the_solver_answers_and_then_deleted(
    board, tiny_checkpoint, tmp_path, monkeypatch
):
    folder = shutil.copytree(tiny_checkpoint, tmp_path / "stranger")
    (folder / "torch.py").write_text("raise SystemExit('imported from the working folder')")
    monkeypatch.chdir(folder)
    board.submit("Tiny", folder=folder, submitter="ann", training_data="none")
    assert worker.work_once(board.path, Settings())

    entry, solver, problems = (
        board["Tiny"],
        Solver.from_pretrained(tiny_checkpoint),
        load_test_set(EN).problems,
    )
    assert (entry.error, entry.status, entry.submitter, entry.training_data) == ("", "done", "ann", "none")
    assert entry.parameters == solver.parameter_count
    assert entry.size_bytes == sum(path.stat().st_size for path in tiny_checkpoint.iterdir())
    assert entry.problems_per_second > 0 and entry.hardware and len(entry.content_hash) == 64
    solutions = solver.solve_batch(problem.text for problem in problems)
    assert [each.answer for each in board.predictions("Tiny")[EN].values()] == [
        "" if isinstance(solution, SolverError) else str(solution.answer) for solution in solutions
    ]
    assert not list(files_folder(board.path).rglob("*.json"))


def test_a_job_gets_none_of_the_hosts_secrets(board, monkeypatch):
    for name in "HF_TOKEN", "OAUTH_CLIENT_SECRET", "ANYTHING_ELSE":
        monkeypatch.setenv(name, "made-up-secret")
    board.submit_rows("A", answers())
    with running_job(board) as job:
        environment = job.environ()
        job.kill()
    assert "made-up-secret" not in environment.values()
    assert environment["HF_HUB_DISABLE_IMPLICIT_TOKEN"] == environment["MWP_OFFLINE"] == "1"


def test_a_job_reads_no_pipe_and_gets_no_answer_of_an_added_set(board, own_set, monkeypatch):
    board.scored("A", [own_set[0], own_set[2] | {"prediction": 424242}])
    monkeypatch.setattr(worker._Job, "_run_process", RUN_PROCESS)
    with connect(board.path) as db:
        jobs.enqueue_again(db, board["A"].id, run_models=False)
    with running_job(board) as job:
        job.suspend()
        given = "".join(path.read_text() for path in files_folder(board.path).rglob("*.json"))
        standard_input = Path(f"/proc/{job.pid}/fd/0").resolve()
        job.kill()
    assert "70003" in given and "560024" not in given and "424242" not in given
    assert standard_input == Path(os.devnull) or sys.platform != "linux"


def test_ctrl_c_leaves_no_waiting_entry(board, tmp_path):
    arguments = ["submit", "--predictions", write_rows(tmp_path / "rows.jsonl", answers()), "--name", "A"]
    with subprocess.Popen(
        [sys.executable, "-m", "leaderboard", *arguments],
        stderr=subprocess.PIPE,
        # Tests started in a shell's background ignore Ctrl-C, and so would their children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        (job := job_of(process.pid)).suspend()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert has_ended(job) and not board.waiting()
    assert [entry for entry in board.entries() if not entry.shipped] == []
    assert not list(files_folder(board.path).rglob("*.json"))


def test_a_killed_job_runs_again_and_shows_nothing_meanwhile(board):
    board.submit_rows("A", answers(right=7))
    with running_job(board) as job:
        job.kill()
    assert (board.waiting(), board.names(), board["A"].results) == (["A"], [], {})
    assert board.work() == 1
    assert [result.score.correct for result in board["A"].results.values()] == [7, 7]


def test_hiding_an_entry_ends_its_job_and_undoing_that_queues_it_again(board):
    entry = board.submit_rows("A", answers())
    with running_job(board) as job, connect(board.path) as db:
        job.suspend()  # so that it cannot finish first
        store.set_hidden(db, entry.id, True)
    assert has_ended(job) and not board.waiting()
    with connect(board.path) as db:
        store.set_hidden(db, entry.id, False)
    assert (board.waiting(), board["A"].attempts) == (["A"], 0)


def test_a_job_that_is_killed_again_and_again_fails_and_frees_the_queue(board):
    board.submit_rows("A", answers())
    for _ in range(jobs.MAX_ATTEMPTS):
        with running_job(board) as job:
            job.kill()
    board.work()
    assert (board["A"].error, board.waiting()) == ("Scoring crashed or was killed 3 times.", [])


def test_when_the_worker_is_killed_its_job_ends_and_runs_again(board, tmp_path, jobs_here):
    rows = write_rows(tmp_path / "rows.jsonl", answers(right=7))
    arguments = ["submit", "--predictions", rows, "--name", "A"]
    with subprocess.Popen([sys.executable, "-m", "leaderboard", *arguments]) as process:
        try:
            job = job_of(process.pid)
        finally:
            process.kill()
    wait_for(lambda: has_ended(job))
    assert not list(files_folder(board.path).rglob("outcome.json"))
    assert (board["A"].status, board["A"].results) == ("running", {})
    with service.running(board.path):  # as when the app starts
        wait_for(board.names)
    assert (board["A"].attempts, board["A"].results[EN].score.correct) == (2, 7)


def test_when_the_app_is_killed_the_next_start_scores_its_job(board, tmp_path):
    with serving(tmp_path, "--db", board.path) as app:
        board.submit_rows("A", answers(right=7))
        job = job_of(app.process.pid)
        app.process.kill()
    wait_for(lambda: has_ended(job))
    assert (board["A"].status, board["A"].results) == ("running", {})
    with serving(tmp_path, "--db", board.path):
        wait_for(lambda: "A" in board.names())
    assert (board["A"].attempts, board["A"].results[EN].score.correct) == (2, 7)


def test_stopping_the_host_ends_the_job_and_costs_it_no_attempt(board):
    board.submit_rows("A", answers())
    stop = threading.Event()
    with running_job(board, stop=stop) as job:
        stop.set()
    assert has_ended(job)
    assert (board["A"].status, board["A"].attempts) == ("queued", 0)


@pytest.mark.parametrize(
    ("limit", "reason"),
    [({"max_job_minutes": 0.0001}, "time limit of 0.0001 minutes"), ({"max_job_memory_gb": 0.02}, "0.02 GB")],
)
def test_a_job_past_a_limit_is_ended_with_the_reason(board, limit, reason):
    board.submit_rows("A", answers())
    board.work(**limit)
    assert (board["A"].status, board.names()) == ("failed", [])
    assert reason in board["A"].error


def test_an_upload_lost_with_the_disk_asks_to_be_submitted_again(board, tiny_checkpoint, jobs_here):
    entry = board.submit("Lost", folder=tiny_checkpoint)
    shutil.rmtree(files.entry_folder(board.path, entry.id))
    board.work()
    assert board["Lost"].error.endswith("submit it again.")


def test_a_jobs_own_reason_for_failing_reaches_the_entry(board, no_public_data):
    board.add(Entry("A", "predictions", ["addsub-en"], run_model=False))
    board.work()
    assert board["A"].error.startswith("No test set can be scored.")
