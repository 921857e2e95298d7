"""Running one job at a time, each in a process of its own under limits of time and memory."""

import logging
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from filelock import FileLock, Timeout
from sqlite_utils import Database

from leaderboard.entry import Entry
from leaderboard.errors import RefusedSubmission
from leaderboard.queue import jobs, protocol
from leaderboard.queue.environment import job_environment
from leaderboard.settings import GIGABYTE, Settings, files_folder
from leaderboard.storage import store
from leaderboard.storage.database import connect

POLL_SECONDS = 0.1
NICENESS = 5

logger = logging.getLogger(__name__)

OnProgress = Callable[[float], None]


class _Stopped(Exception):
    """The host is shutting down, or the operator has hidden the entry."""


def checkpoint_folder(database: Path, entry_id: str) -> Path:
    return files_folder(database) / "checkpoints" / entry_id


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
        if not jobs.waiting(db):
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

    @property
    def checkpoint(self) -> Path:
        return checkpoint_folder(self.database, self.entry.id)

    def run(self, polite: bool) -> None:
        scratch = files_folder(self.database) / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)  # what a killed worker left
        scratch.mkdir(exist_ok=True)
        try:
            if self.entry.attempts > jobs.MAX_ATTEMPTS:
                raise RefusedSubmission(f"Scoring crashed or was killed {jobs.MAX_ATTEMPTS} times.")
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                outcome = self._outcome(Path(folder), polite)
        except RefusedSubmission as error:
            jobs.fail(self.db, self.entry.id, str(error))
        except (_Stopped, KeyboardInterrupt) as cause:
            jobs.put_back(self.db, self.entry.id, count_attempt=False)
            if isinstance(cause, _Stopped):
                return
            raise
        else:
            if outcome is None:
                jobs.put_back(self.db, self.entry.id, count_attempt=True)
                return
            jobs.finish(self.db, self.entry.id, outcome)
        shutil.rmtree(self.checkpoint, ignore_errors=True)

    def _outcome(self, folder: Path, polite: bool) -> jobs.Outcome | None:
        """None if the process died without a word."""
        request = protocol.Request(
            self.entry, store.predictions(self.db, self.entry.id), self.checkpoint, self.settings
        )
        protocol.write_request(folder, request)
        # -P keeps the working folder off the import path: it may be a stranger's checkpoint.
        command = [sys.executable, "-P", "-m", "leaderboard.queue.job", str(folder)]
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,  # never written to: the job ends itself when this pipe closes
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
            return None
        if (folder / protocol.REFUSAL_FILE).exists():
            raise RefusedSubmission((folder / protocol.REFUSAL_FILE).read_text(encoding="utf-8"))
        return protocol.read_outcome(folder)

    def _watch(self, process: subprocess.Popen[bytes], folder: Path, polite: bool) -> None:
        minutes, gigabytes = self.settings.max_job_minutes, self.settings.max_job_memory_gb
        deadline = time.monotonic() + 60 * minutes
        watched = psutil.Process(process.pid)
        if polite:
            with suppress(psutil.Error):
                watched.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", NICENESS))
        while process.poll() is None:
            if time.monotonic() > deadline:
                raise RefusedSubmission(f"Scoring ran past the time limit of {minutes:g} minutes.")
            # Memory in use, not RLIMIT_AS: a CUDA build of torch reserves far more addresses than it touches.
            with suppress(psutil.Error):
                if watched.memory_info().rss > gigabytes * GIGABYTE:
                    raise RefusedSubmission(f"Scoring needed more than the memory limit of {gigabytes:g} GB.")
            self._pass_on_progress(folder)
            if self.stop.wait(POLL_SECONDS) or store.is_hidden(self.db, self.entry.id):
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
