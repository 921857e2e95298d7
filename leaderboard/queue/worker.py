"""Running one job at a time, each in a process of its own under limits of time and memory."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from filelock import FileLock, Timeout
from sqlite_utils import Database

from leaderboard import suites
from leaderboard.entry import Entry, Predictions, now
from leaderboard.errors import HubBusy, RefusedSubmission
from leaderboard.queue import jobs, protocol
from leaderboard.queue.environment import job_environment
from leaderboard.settings import GIGABYTE, Settings, files_folder
from leaderboard.storage import files, own_sets, store
from leaderboard.storage.database import connect
from solver.corpora import TEST_SETS, TestSet

POLL_SECONDS = 0.1
NICENESS = 5

logger = logging.getLogger(__name__)

OnProgress = Callable[[float], None]


class _Stopped(Exception):
    """The host is shutting down, or the entry was hidden, withdrawn or cancelled."""


def work_once(
    database: Path,
    settings: Settings,
    *,
    entry_id: str | None = None,
    stop: threading.Event | None = None,
    on_progress: OnProgress | None = None,
    polite: bool = False,
) -> bool:
    """Run the next job, or the one named. False if there is none, or another process is working.

    A `polite` job runs at a low priority, so that the page comes first.
    """
    with connect(database) as db:
        if all(entry.retry_at > now() for entry in jobs.waiting(db)):
            return False
        try:
            # The system frees this lock when its holder dies, which is how an orphaned job is known.
            with FileLock(files_folder(database) / "worker.lock", blocking=False):
                entry = jobs.claim(db, entry_id)
                if entry:
                    _Job(db, database, entry, settings, stop or threading.Event(), on_progress).run(polite)
                return entry is not None
        except Timeout:
            return False


@dataclass
class _Job:
    db: Database
    database: Path
    entry: Entry
    settings: Settings
    stop: threading.Event
    on_progress: OnProgress | None
    progress: float = 0.0

    def run(self, polite: bool) -> None:
        try:
            if self.entry.attempts > jobs.MAX_ATTEMPTS:
                raise RefusedSubmission(
                    "crashed",
                    f"Scoring crashed or was killed {jobs.MAX_ATTEMPTS} times.",
                    f"评分崩溃或被终止了 {jobs.MAX_ATTEMPTS} 次。",
                )
            if outcome := self._outcome(polite):
                jobs.finish(self.db, self.entry.id, outcome)
            else:
                jobs.put_back(self.db, self.entry.id, count_attempt=True)
        except HubBusy as error:
            jobs.postpone(self.db, self.entry, error.message)
        except RefusedSubmission as error:
            jobs.fail(self.db, self.entry.id, error.message)
        except (_Stopped, KeyboardInterrupt) as cause:
            jobs.put_back(self.db, self.entry.id, count_attempt=False)
            if not isinstance(cause, _Stopped):
                raise
        files.sweep(self.db, self.database)

    def _outcome(self, polite: bool) -> jobs.Outcome | None:
        """None if the process died without a word."""
        catalogue, stored = own_sets.catalogue(self.db), store.predictions(self.db, self.entry.id)
        own = {name: catalogue.load(name) for name in self.entry.sets if name in catalogue.own}
        with files.held_folder(files.scratch_folder(self.database)) as folder:
            protocol.write_request(folder, self._request(own, stored))
            if not self._run_process(folder, polite):
                return None
            outcome = protocol.read_outcome(folder)
        for name in own.keys() & stored.keys() - set(outcome.answered):
            outcome.predictions[name] = stored[name] | outcome.predictions.get(name, {})
        outcome.mark(self.entry, suites.as_asked(own, self.entry))
        if not outcome.results:
            reason = next(iter(outcome.missing.values()))
            raise RefusedSubmission(
                "no-set", f"No test set can be scored. {reason}", "没有可以评分的测试集。"
            )
        return outcome

    def _request(self, own: dict[str, TestSet], stored: Predictions) -> protocol.Request:
        """Of an added set, the job gets neither the answers nor the earlier marks that would tell them."""
        log = files.log_file(self.database, self.entry.id)
        return protocol.Request(
            self.entry,
            {name: given for name, given in stored.items() if name in TEST_SETS},
            {
                name: [protocol.Question(each.id, each.text, each.language) for each in test_set.problems]
                for name, test_set in own.items()
            },
            files.entry_folder(self.database, self.entry.id),
            log if log.exists() else None,
            self.settings,
        )

    def _run_process(self, folder: Path, polite: bool) -> bool:
        # -P keeps the working folder off the import path: it may be a stranger's checkpoint.
        command = [sys.executable, "-P", "-m", "leaderboard.queue.job", str(folder), str(os.getpid())]
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=job_environment(),
                start_new_session=True,  # Ctrl-C is for the worker, and must not count as a crash
            )
        with process:
            try:
                self._watch(process, folder, polite)
            finally:
                process.kill()
        if process.returncode != 0:
            output = (folder / "log").read_text(encoding="utf-8", errors="replace")[-2000:]
            logger.warning("Scoring %r ended with status %s. %s", self.entry.name, process.returncode, output)
        return process.returncode == 0

    def _watch(self, process: subprocess.Popen[bytes], folder: Path, polite: bool) -> None:
        minutes, gigabytes = self.settings.max_job_minutes, self.settings.max_job_memory_gb
        deadline = time.monotonic() + 60 * minutes
        watched = psutil.Process(process.pid)
        if polite:
            with suppress(psutil.Error):
                watched.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", NICENESS))
        while process.poll() is None:
            if time.monotonic() > deadline:
                raise RefusedSubmission(
                    "time-limit",
                    f"Scoring ran past the time limit of {minutes:g} minutes.",
                    f"评分超过了 {minutes:g} 分钟的时限。",
                )
            # Memory in use, not RLIMIT_AS: a CUDA build of torch reserves far more addresses than it touches.
            with suppress(psutil.Error):
                if watched.memory_info().rss > gigabytes * GIGABYTE:
                    raise RefusedSubmission(
                        "memory-limit",
                        f"Scoring needed more than the memory limit of {gigabytes:g} GB.",
                        f"评分所需的内存超过了 {gigabytes:g} GB 的上限。",
                    )
            self._pass_on_progress(folder)
            if self.stop.wait(POLL_SECONDS) or not jobs.is_running(self.db, self.entry.id):
                raise _Stopped

    def _pass_on_progress(self, folder: Path) -> None:
        try:
            progress = float((folder / protocol.PROGRESS_FILE).read_text())
        except (OSError, ValueError):  # not there yet, or caught half written
            return
        if progress >= self.progress + 0.01:
            self.progress = progress
            jobs.report_progress(self.db, self.entry.id, progress)
            if self.on_progress:
                self.on_progress(progress)
