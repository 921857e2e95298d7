"""One job, from checkpoint to results. `worker` starts it as a process; it never opens the database."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path

import psutil

from leaderboard import suites
from leaderboard.errors import HubBusy, RefusedSubmission, message_of
from leaderboard.queue import protocol, running_models
from leaderboard.queue.jobs import Outcome
from leaderboard.queue.protocol import Question, Request
from leaderboard.scoring import rule
from leaderboard.scoring.outputs.cells import read_row
from leaderboard.storage.files import CELLS_FILE
from solver.corpora import Problem, TestSet
from solver.errors import Message, SolverError

MAX_REASON_LENGTH = 1500
WATCH_SECONDS = 0.2

Report = Callable[[float], object]


def run(request: Request, report: Report = lambda share: None) -> Outcome:
    entry, deadline = request.entry, time.monotonic() + 60 * request.settings.max_job_minutes
    standard, missing = suites.STANDARD.load_available(
        name for name in entry.sets if name not in request.own_sets
    )
    standard = suites.as_asked(standard, entry)
    own = suites.as_asked(
        {name: _without_answers(name, each) for name, each in request.own_sets.items()}, entry
    )
    outcome, marks = Outcome(request.predictions, missing), rule.marks
    asked = {name: each for name, each in (standard | own).items() if name not in entry.kept_sets}
    if entry.unread:
        _read_cells(request, outcome, report)
    if entry.run_model and asked:
        running_models.run(request, asked, outcome, deadline, report)
        # `evaluate` imports transformers and torch, which is cheap only once a model has been loaded.
        from leaderboard.scoring import metric

        marks = metric.marks
    outcome.mark(entry, standard, marks)
    return outcome


def _without_answers(name: str, questions: list[Question]) -> TestSet:
    return TestSet(name, "", [Problem(*question, Fraction(0), None, name) for question in questions], "")


def _read_cells(request: Request, outcome: Outcome, report: Report) -> None:
    try:
        unread = json.loads((request.folder / CELLS_FILE).read_bytes())
    except FileNotFoundError as error:
        raise running_models.lost_upload() from error
    cells = [(name, key, *each) for name, given in unread.items() for key, each in given.items()]
    read, unreadable = cache(read_row), []
    for done, (name, key, row, answer, expression) in enumerate(cells):
        prediction = outcome.predictions.setdefault(name, {})[key] = read(answer, expression)
        unreadable += [row] * (not prediction.answer)
        if not done % 100:
            report(done / len(cells))
    if unreadable:
        count, first = len(unreadable), min(unreadable)
        en = f"Rows without a readable value count as wrong: {count:,}. The first is row {first}."
        outcome.notes.append(
            Message("unreadable", en, f"读不出数值的行按答错计：{count:,} 行，最早的是第 {first} 行。")
        )


def _end_with(worker: int) -> None:
    """By asking, and not by reading a pipe: on Windows a blocked read holds up the loading of libraries."""
    with suppress(psutil.NoSuchProcess):
        watched = psutil.Process(worker)
        while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
            time.sleep(WATCH_SECONDS)
    os._exit(1)


def serve(folder: Path) -> None:
    request = protocol.read_request(folder)
    try:
        outcome = run(request, lambda share: (folder / protocol.PROGRESS_FILE).write_text(str(share)))
    except Exception as error:  # a stranger's model can fail in any way, and its submitter needs the reason
        crash = RefusedSubmission(
            "crashed", f"Scoring failed. {type(error).__name__}: {error}", "评分时出错。"
        )
        message = message_of(error if isinstance(error, SolverError) else crash)
        reason = message.en.replace(f"{request.folder}{os.sep}", "").replace(
            str(request.folder), "the checkpoint"
        )
        message = Message(message.code, " ".join(reason.split())[:MAX_REASON_LENGTH], message.zh)
        protocol.write_refusal(folder, message, try_again=isinstance(error, HubBusy))
    else:
        protocol.write_outcome(folder, outcome)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=(int(sys.argv[2]),), daemon=True).start()
    serve(Path(sys.argv[1]))
    os._exit(0)  # unloading torch takes a second, and nothing is left to flush
