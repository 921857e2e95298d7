"""The queue: each entry goes from queued to running, and on to done or failed."""

from dataclasses import dataclass, field, replace

from sqlite_utils import Database

from leaderboard.entry import Entry, Predictions, Result, now
from leaderboard.storage import store
from leaderboard.storage.database import transaction

MAX_ATTEMPTS = 3
_WAITING = "status in ('queued', 'running') and not hidden"


@dataclass
class Outcome:
    """All that a finished job hands back."""

    results: dict[str, Result]
    predictions: Predictions
    missing: dict[str, str] = field(default_factory=dict)
    parameters: int | None = None
    problems_per_second: float | None = None
    hardware: str = ""


def waiting(db: Database) -> list[Entry]:
    """In the order of their turns, the running one first."""
    return sorted(store.entries(db, _WAITING), key=lambda entry: (entry.status != "running", entry.queued_at))


def recently_ended(db: Database, count: int) -> list[Entry]:
    ended = "status in ('done', 'failed') and not hidden and not shipped"
    latest = f"id in (select id from entries where {ended} order by queued_at desc limit ?)"
    return sorted(store.entries(db, latest, [count]), key=lambda entry: entry.queued_at, reverse=True)


def enqueue(db: Database, entry: Entry, predictions: Predictions | None = None) -> Entry:
    """Results that the entry already has stay on the board until new ones replace them."""
    entry = replace(
        entry,
        status="queued",
        queued_at=now(),
        attempts=0,
        progress=0.0,
        error="",
        revision=entry.revision + 1,
    )
    store.save(db, entry, predictions)
    return entry


def enqueue_again(db: Database, entry_id: str, run_models: bool) -> Entry:
    """Only a model on the Hub can run again: of the rest, the board keeps just the predictions."""
    with transaction(db):
        entry = store.find(db, entry_id)
        if entry.waiting:
            return entry
        run_model = run_models and bool(entry.hub_id) and not entry.shipped
        return enqueue(db, replace(entry, run_model=run_model, kept_sets=[]))


def claim(db: Database, entry_id: str | None = None) -> Entry | None:
    """The next job, or the one named. The caller holds the worker's lock, so a running job is an orphan."""
    with transaction(db):
        db.execute("update entries set status = 'queued', progress = 0 where status = 'running'")
        entry = next((entry for entry in waiting(db) if entry_id in (None, entry.id)), None)
        if entry:
            entry = replace(entry, status="running", attempts=entry.attempts + 1)
            store.save(db, entry)
        return entry


def report_progress(db: Database, entry_id: str, share: float) -> None:
    db.table("entries").update(entry_id, {"progress": share})


def put_back(db: Database, entry_id: str, *, count_attempt: bool) -> None:
    db.execute(
        "update entries set status = 'queued', progress = 0, attempts = attempts - ? where id = ?",
        [not count_attempt, entry_id],
    )


def fail(db: Database, entry_id: str, reason: str) -> None:
    db.execute(
        "update entries set status = 'failed', error = ?, revision = revision + 1 where id = ?",
        [reason, entry_id],
    )


def finish(db: Database, entry_id: str, outcome: Outcome) -> None:
    """One transaction, so that no reader sees half a result."""
    with transaction(db):
        entry = store.get(db, entry_id)
        if entry is None:
            return
        entry = replace(
            entry,
            status="done",
            progress=1.0,
            scored_at=now(),
            revision=entry.revision + 1,
            results=entry.results | outcome.results,
            missing=outcome.missing,
            parameters=outcome.parameters or entry.parameters,
            problems_per_second=outcome.problems_per_second or entry.problems_per_second,
            hardware=outcome.hardware or entry.hardware,
        )
        store.save(db, entry, outcome.predictions)
