"""Running one job at a time, each in a process of its own under limits of time and memory."""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout
from sqlite_utils import Database

from leaderboard import jobs, protocol, store
from leaderboard.database import connect
from leaderboard.entry import Entry
from leaderboard.errors import RefusedSubmission
from leaderboard.settings import GIGABYTE, Settings, files_folder

POLL_SECONDS = 0.1
NICENESS = 5

# A list of what may pass, since no list could name every secret.
_PASSED = {
    *("PATH", "HOME", "USER", "LANG", "LC_ALL", "TMPDIR", "XDG_CACHE_HOME", "LD_LIBRARY_PATH", "PYTHONPATH"),
    *("SYSTEMROOT", "USERPROFILE", "USERNAME", "LOCALAPPDATA", "TEMP", "PYTHONDONTWRITEBYTECODE"),
    *(
        "HTTP_PROXY",
        "HTTPS_PROXY",
        "ALL_PROXY",
        "NO_PROXY",
        "SSL_CERT_FILE",
        "SSL_CERT_DIR",
        "REQUESTS_CA_BUNDLE",
    ),
    *("HF_ENDPOINT", "HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_HUB_DISABLE_XET"),
    *("HF_HUB_DOWNLOAD_TIMEOUT", "HF_HUB_ETAG_TIMEOUT", "MWP_DATA_DIR", "MWP_CACHE_DIR"),
    *("OMP_NUM_THREADS", "MKL_NUM_THREADS", "CUDA_VISIBLE_DEVICES", "MWP_OFFLINE"),
}

logger = logging.getLogger(__name__)

OnProgress = Callable[[float], None]


class _Stopped(Exception):
    """The host is shutting down."""


def checkpoint_folder(database: Path, entry_id: str) -> Path:
    return files_folder(database) / "checkpoints" / entry_id


def job_environment() -> dict[str, str]:
    passed = {name: value for name, value in os.environ.items() if name.upper() in _PASSED}
    package_root = str(Path(__file__).parents[1])  # on a Space the project is not installed
    return passed | {
        "PYTHONPATH": os.pathsep.join(filter(None, [package_root, passed.get("PYTHONPATH")])),
        "HF_TOKEN_PATH": os.devnull,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }


def work_once(
    database: Path,
    settings: Settings,
    *,
    entry_id: str | None = None,
    stop: threading.Event | None = None,
    on_progress: OnProgress | None = None,
    background: bool = False,
) -> bool:
    """Run the next job, or the one named. False if there is none, or another process is working."""
    with connect(database) as db:
        if not jobs.waiting(db):
            return False
        try:
            # The system frees this lock when its holder dies, which is how an orphaned job is known.
            with FileLock(files_folder(database) / "worker.lock", blocking=False):
                entry = jobs.claim(db, entry_id)
                if entry:
                    _Job(db, database, entry, settings, stop or threading.Event(), on_progress).run(
                        background
                    )
                return entry is not None
        except Timeout:
            return False


class _Job:
    def __init__(
        self,
        db: Database,
        database: Path,
        entry: Entry,
        settings: Settings,
        stop: threading.Event,
        on_progress: OnProgress | None,
    ) -> None:
        self.db, self.entry, self.settings, self.stop, self.on_progress = (
            db,
            entry,
            settings,
            stop,
            on_progress,
        )
        self.checkpoint = checkpoint_folder(database, entry.id)
        self.scratch = files_folder(database) / "scratch"
        self.progress = 0.0

    def run(self, background: bool) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)  # what a killed worker left
        self.scratch.mkdir(exist_ok=True)
        try:
            if self.entry.attempts > jobs.MAX_ATTEMPTS:
                raise RefusedSubmission(f"Scoring crashed or was killed {jobs.MAX_ATTEMPTS} times.")
            with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
                outcome = self._outcome(Path(folder), background)
        except RefusedSubmission as error:
            jobs.fail(self.db, self.entry.id, str(error))
        except (_Stopped, KeyboardInterrupt):
            jobs.put_back(self.db, self.entry.id, count_attempt=False)
            if self.stop.is_set():
                return
            raise
        else:
            if outcome is None:
                jobs.put_back(self.db, self.entry.id, count_attempt=True)
                return
            jobs.finish(self.db, self.entry.id, outcome)
        shutil.rmtree(self.checkpoint, ignore_errors=True)

    def _outcome(self, folder: Path, background: bool) -> jobs.Outcome | None:
        """None if the process died without a word."""
        request = protocol.Request(
            self.entry, store.predictions(self.db, self.entry.id), self.checkpoint, self.settings
        )
        protocol.write_request(folder, request)
        command = [sys.executable, "-m", "leaderboard.job", str(folder)]
        with (folder / "log").open("wb") as log:
            # Nothing is written to the job's input: the job ends itself when that pipe closes.
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=job_environment()
            )
        with process:
            try:
                self._watch(process, folder, background)
            finally:
                process.kill()
        if process.returncode != 0:
            output = (folder / "log").read_text(encoding="utf-8", errors="replace")[-2000:]
            logger.warning("Scoring %r ended with status %s. %s", self.entry.name, process.returncode, output)
            return None
        if (folder / protocol.REFUSAL_FILE).exists():
            raise RefusedSubmission((folder / protocol.REFUSAL_FILE).read_text(encoding="utf-8"))
        return protocol.read_outcome(folder)

    def _watch(self, process: subprocess.Popen[bytes], folder: Path, background: bool) -> None:
        minutes, gigabytes = self.settings.max_job_minutes, self.settings.max_job_memory_gb
        deadline = time.monotonic() + 60 * minutes
        watched = psutil.Process(process.pid)
        if background:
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
            if self.stop.wait(POLL_SECONDS):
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
