"""Opening the board, waiting for a job and printing."""

import json
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from sqlite_utils import Database
from tabulate import tabulate

from leaderboard.entry import Entry, now
from leaderboard.errors import LeaderboardError
from leaderboard.queue import jobs, worker
from leaderboard.scoring import renewal
from leaderboard.settings import Settings, database_path, records_repo
from leaderboard.storage import files, records, store
from leaderboard.storage.database import connect
from solver.cli import warn
from solver.errors import Message

WAIT_SECONDS = 0.5


def say(message: Message | str) -> None:
    click.echo(message if isinstance(message, str) else message.en, err=True)


@contextmanager
def opened(db: Path | None, *, changes: bool = False) -> Iterator[Database]:
    """Seeded, marked by today's scorer, and kept in step with the records repository if there is one."""
    path = database_path(db)
    with connect(path, say) as database:
        records.seed(database)
        _exchange(database, "pull", "Going on with the local database.")
        if renewed := renewal.renew(database):
            say(f"Entries that were marked again by today's scorer: {renewed}.")
        files.sweep(database, path)
        try:
            yield database
        finally:
            if changes:
                files.sweep(database, path)
                _exchange(database, "push", "The change is kept here, and will be sent with the next one.")


def _exchange(database: Database, verb: str, otherwise: str) -> None:
    if repo := records_repo():
        from leaderboard.storage import hub_records

        try:
            getattr(hub_records, verb)(database, repo)
        except LeaderboardError as error:
            warn(f"{error} {otherwise}")


def scored(database: Database, db: Path | None, entry: Entry) -> Entry:
    """Scores the entry here as soon as no other job runs, unless the app's worker gets to it first."""
    settings, shown = Settings.from_environment(), ""

    def show(text: str) -> None:
        nonlocal shown
        if text != shown:
            say(shown := text)

    def show_progress(share: float) -> None:
        show(f"Scoring {entry.name}: {int(share * 10) * 10}%")

    try:
        while entry.waiting and not entry.hidden:
            if not worker.work_once(
                database_path(db), settings, entry_id=entry.id, on_progress=show_progress
            ):
                if entry.status == "running":
                    show_progress(entry.progress)
                elif entry.retries and entry.retry_at > now():
                    show(f"The Hub is busy. {entry.name} will be tried again at {entry.retry_at[11:19]} UTC.")
                else:
                    queue = [other.id for other in jobs.waiting(database)]
                    show(f"{entry.name} is at place {[*queue, entry.id].index(entry.id) + 1} in the queue.")
                time.sleep(WAIT_SECONDS)
            if not (latest := store.get(database, entry.id)):
                raise LeaderboardError(f"{entry.name!r} was withdrawn or deleted.")
            entry = latest
    except KeyboardInterrupt:
        jobs.cancel(database, entry.id)
        raise
    return entry


def warn_of_missing(missing: dict[str, str]) -> None:
    for name, reason in missing.items():
        warn(f"{name} is left out. {reason}")


def print_table(header: Iterable[str], rows: Iterable[Any]) -> None:
    click.echo(tabulate(rows, list(header), disable_numparse=True))


def print_json(content: Any) -> None:
    click.echo(json.dumps(content, ensure_ascii=False, indent=2, default=str))
