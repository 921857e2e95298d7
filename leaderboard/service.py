"""What runs beside the page: the worker, and the saving of records."""

import logging
import os
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from leaderboard.errors import LeaderboardError
from leaderboard.queue import worker
from leaderboard.scoring import renewal
from leaderboard.settings import Settings, database_path, records_repo
from leaderboard.storage import files, records
from leaderboard.storage.database import connect
from solver.paths import APP_NAME

__all__ = ["running"]

IDLE_SECONDS = 1.0
PUSH_SECONDS = 2.0
PULL_SECONDS = 300.0  # picks up what the operator changed from another machine
RENEW_SECONDS = 300.0  # between tries to mark old results again, whose data may be missing
MAX_PAUSE_SECONDS = 60.0
PATIENCE_SECONDS = 20.0  # how long starting and stopping wait for the Hub

logger = logging.getLogger(__name__)

hub_trouble: dict[Path, str] = {}  # by database: why its records are late, for the page to show


@contextmanager
def running(db: Path | None = None) -> Iterator[None]:
    """Seed and restore the database, then score the queue until the block ends. Build the page within it."""
    path, stop = database_path(db), threading.Event()
    threads = [threading.Thread(target=_work, args=(path, Settings.from_environment(), stop), daemon=True)]
    with connect(path) as database:
        records.seed(database)
        files.sweep(database, path)
    try:
        if repo := records_repo():
            tried = threading.Event()
            threads.append(
                threading.Thread(target=_keep_records, args=(path, repo, tried, stop), daemon=True)
            )
            threads[1].start()
            tried.wait(PATIENCE_SECONDS)
        threads[0].start()
        with _own_uploads():
            yield
    finally:
        stop.set()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(PATIENCE_SECONDS)


@contextmanager
def _own_uploads() -> Iterator[None]:
    """Gradio forgets its uploads when it is killed, and shares their folder with other programs."""
    given = os.getenv("GRADIO_TEMP_DIR")
    parent = Path(given or Path(tempfile.gettempdir()) / "gradio").resolve() / APP_NAME
    files.sweep_held(parent)
    with files.held_folder(parent) as folder:
        os.environ["GRADIO_TEMP_DIR"] = str(folder)
        try:
            yield
        finally:
            del os.environ["GRADIO_TEMP_DIR"]
            os.environ.update({"GRADIO_TEMP_DIR": given} if given else {})


def _work(path: Path, settings: Settings, stop: threading.Event) -> None:
    next_renewal = 0.0
    while not stop.is_set():
        try:
            if time.monotonic() >= next_renewal:
                with connect(path) as db:
                    renewal.renew(db)
                next_renewal = time.monotonic() + RENEW_SECONDS
            if not worker.work_once(path, settings, stop=stop, polite=True):
                stop.wait(IDLE_SECONDS)
        except Exception:  # a full disk, say, must not end scoring for good
            logger.exception("The leaderboard's worker failed, and will try again")
            stop.wait(MAX_PAUSE_SECONDS)


def _keep_records(path: Path, repo: str, tried: threading.Event, stop: threading.Event) -> None:
    from leaderboard.storage import hub_records

    pause, next_pull = PUSH_SECONDS, 0.0
    while True:
        last_round = stop.is_set()
        try:
            with connect(path) as db:
                # Also before each push, which would otherwise write over the operator's change.
                if records.unsaved(db) or (time.monotonic() >= next_pull and not last_round):
                    hub_records.pull(db, repo)
                    next_pull = time.monotonic() + PULL_SECONDS
                hub_records.push(db, repo)
            hub_trouble.pop(path, None)
            pause = PUSH_SECONDS
        except (LeaderboardError, OSError) as error:
            if hub_trouble.get(path) != str(error):
                logger.warning("%s", error)
            hub_trouble[path] = str(error)
            pause = min(2 * pause, MAX_PAUSE_SECONDS)
        tried.set()
        if last_round:
            return
        stop.wait(pause)
