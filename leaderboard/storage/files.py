"""The files beside the database, and sweeping up those that a killed process left."""

import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlite_utils import Database

from leaderboard.settings import files_folder
from leaderboard.storage.database import transaction

CELLS_FILE = "cells.json"
LOG_SECONDS = 24 * 3600  # how long a finished job's outputs wait for the command that asked for them


def entry_folder(database: Path, entry_id: str) -> Path:
    """Holds a checkpoint, or the unread cells of a predictions file, until the job has ended."""
    return files_folder(database) / "checkpoints" / entry_id


def log_file(database: Path, entry_id: str) -> Path:
    """If this file exists, the job writes the raw outputs to it."""
    return files_folder(database) / "logs" / entry_id


def scratch_folder(database: Path) -> Path:
    return files_folder(database) / "scratch"


@contextmanager
def held_folder(parent: Path) -> Iterator[Path]:
    """A temporary folder under a lock, which the system frees if this process is killed."""
    folder = parent / uuid.uuid4().hex
    parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(_lock(folder)):
            folder.mkdir()
            yield folder
    finally:
        _remove(folder)


def sweep_held(parent: Path) -> None:
    for folder in parent.glob("*/"):
        with suppress(Timeout, OSError):
            with FileLock(_lock(folder), blocking=False):
                pass
            _remove(folder)


def _lock(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.lock")


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        _lock(folder).unlink()


def sweep(db: Database, database: Path) -> None:
    """Takes nothing that a waiting entry or a living process needs."""
    files = files_folder(database)
    sweep_held(scratch_folder(database))
    for folder in files.glob("tmp*/"):  # where the first release unpacked zips
        shutil.rmtree(folder, ignore_errors=True)
    if _unclaimed(db, files / "checkpoints"):
        with transaction(db):  # a submission moves its files here before it commits
            for folder in _unclaimed(db, files / "checkpoints"):
                shutil.rmtree(folder, ignore_errors=True)
    for log in _unclaimed(db, files / "logs"):
        with suppress(OSError):
            if log.stat().st_mtime < time.time() - LOG_SECONDS:
                log.unlink()


def _unclaimed(db: Database, parent: Path) -> list[Path]:
    waiting = {row[0] for row in db.execute("select id from entries where status in ('queued', 'running')")}
    return [path for path in parent.glob("*") if path.name not in waiting]
