"""The queue: each entry goes from queued to running, and on to done or failed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlite_utils import Database

from leaderboard.entry import Entry, Predictions, Result, now
from leaderboard.scoring import marking, rule
from leaderboard.storage import store
from leaderboard.storage.database import transaction
from solver.corpora import TestSet
from solver.errors import Message

MAX_ATTEMPTS = 3
RETRY_SECONDS = (5, 15, 45, 120, 300, 900, 1800, 3600)  # the pauses before each new try at the Hub
_WAITING = "status in ('queued', 'running') and not hidden"


@dataclass
class Outcome:
    """All that a finished job hands back."""

    predictions: Predictions
    missing: dict[str, str] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)
    answered: list[str] = field(default_factory=list)  # the sets that the model has just been asked
    notes: list[Message] = field(default_factory=list)
    exact_paths: bool = False
    parameters: int | None = None
    problems_per_second: float | None = None
    hardware: str = ""

    def mark(self, entry: Entry, test_sets: Mapping[str, TestSet], marks: marking.Marks = rule.marks) -> None:
        earlier = {name: each for name, each in test_sets.items() if name not in self.answered}
        self.missing |= marking.not_markable(entry, earlier, self.predictions)
        markable = {name: each for name, each in test_sets.items() if name not in self.missing}
        results, marked = marking.score(markable, self.predictions, marks)
        self.results |= results
        self.predictions |= marked


def waiting(db: Database) -> list[Entry]:
    """In the order of their turns, the running one first."""
    return sorted(store.entries(db, _WAITING), key=lambda entry: (entry.status != "running", entry.queued_at))


def is_running(db: Database, entry_id: str) -> bool:
    return bool(db.table("entries").count_where("id = ? and status = 'running' and not hidden", [entry_id]))


def recently_ended(db: Database, count: int) -> list[Entry]:
    ended = "status in ('done', 'failed') and not hidden and not shipped and not deleted"
    latest = f"id in (select id from entries where {ended} order by queued_at desc limit ?)"
    return sorted(store.entries(db, latest, [count]), key=lambda entry: entry.queued_at, reverse=True)


def enqueue(db: Database, entry: Entry, predictions: Predictions | None = None) -> Entry:
    """Results that the entry already has stay on the board until new ones replace them."""
    fresh: dict[str, Any] = {
        "attempts": 0,
        "retries": 0,
        "retry_at": "",
        "progress": 0.0,
        "error": "",
        "error_zh": "",
    }
    entry = replace(entry, status="queued", queued_at=now(), revision=entry.revision + 1, **fresh)
    store.save(db, entry, predictions)
    return entry


def enqueue_again(db: Database, entry_id: str, run_models: bool) -> Entry:
    """Only a model on the Hub can run again: of the rest, the board keeps just the predictions."""
    with transaction(db):
        entry = store.find(db, entry_id)
        if entry.waiting:
            return entry
        run_model = run_models and bool(entry.hub_id) and not entry.shipped
        return enqueue(db, replace(entry, run_model=run_model, kept_sets=[], unread=False))


def claim(db: Database, entry_id: str | None = None) -> Entry | None:
    """The next job, or the one named. The caller holds the worker's lock, so a running job is an orphan."""
    with transaction(db):
        db.execute("update entries set status = 'queued', progress = 0 where status = 'running'")
        due = (each for each in waiting(db) if entry_id in (None, each.id) and each.retry_at <= now())
        if entry := next(due, None):
            entry = replace(entry, status="running", attempts=entry.attempts + 1, error="", error_zh="")
            store.save(db, entry)
        return entry


def report_progress(db: Database, entry_id: str, share: float) -> None:
    db.table("entries").update(entry_id, {"progress": share})


def put_back(db: Database, entry_id: str, *, count_attempt: bool) -> None:
    db.execute(
        "update entries set status = 'queued', progress = 0, attempts = attempts - ? "
        "where id = ? and status = 'running'",
        [not count_attempt, entry_id],
    )


def postpone(db: Database, entry: Entry, reason: Message) -> None:
    """Others pass it meanwhile. It fails only when the last pause has not helped."""
    if entry.retries >= len(RETRY_SECONDS):
        fail(db, entry.id, reason)
        return
    later = (datetime.now(UTC) + timedelta(seconds=RETRY_SECONDS[entry.retries])).isoformat(
        timespec="microseconds"
    )
    with transaction(db):
        put_back(db, entry.id, count_attempt=False)
        db.table("entries").update(entry.id, {"retries": entry.retries + 1, "retry_at": later})


def fail(db: Database, entry_id: str, reason: Message) -> None:
    db.execute(
        "update entries set status = 'failed', error = ?, error_zh = ?, revision = revision + 1 "
        "where id = ? and status in ('queued', 'running')",
        [reason.en, reason.zh, entry_id],
    )


def cancel(db: Database, entry_id: str) -> None:
    """An entry with earlier results keeps them. Any other is gone."""
    with transaction(db):
        entry = store.get(db, entry_id)
        if entry and entry.waiting and entry.results:
            store.save(db, replace(entry, status="done", progress=1.0, revision=entry.revision + 1))
        elif entry and entry.waiting:
            store.erase(db, entry_id)


def finish(db: Database, entry_id: str, outcome: Outcome) -> None:
    """One transaction, so that no reader sees half a result."""
    with transaction(db):
        entry = store.get(db, entry_id)
        if entry is None or not entry.waiting:
            return
        kept_answers = bool(entry.results.keys() - set(outcome.answered))
        entry = replace(
            entry,
            status="done",
            progress=1.0,
            unread=False,
            scored_at=now(),
            revision=entry.revision + 1,
            results=entry.results | outcome.results,
            missing=outcome.missing,
            notes=list({note.code: note for note in entry.notes + outcome.notes}.values()),
            exact_paths=outcome.exact_paths or (entry.exact_paths and kept_answers),
            parameters=outcome.parameters or entry.parameters,
            problems_per_second=outcome.problems_per_second or entry.problems_per_second,
            hardware=outcome.hardware or entry.hardware,
        )
        store.save(db, entry, outcome.predictions)
