"""A record is one entry with its predictions, as gzipped JSON: what ships, and what is kept on the Hub."""

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from sqlite_utils import Database

from leaderboard.entry import Entry, Predictions
from leaderboard.errors import LeaderboardError
from leaderboard.storage import store
from leaderboard.storage.database import transaction
from solver.checkpoint.schema import first_fault

FORMAT_VERSION = 2
SUFFIX = ".json.gz"
SHIPPED = Path(__file__).parents[1] / "shipped"


@dataclass
class Record:
    format_version: int
    entry: Entry
    predictions: Predictions


_RECORD = TypeAdapter(Record)


def encode(db: Database, entry: Entry) -> bytes:
    """The same bytes for the same entry. They hold ids and answers, never a problem's text."""
    record = Record(FORMAT_VERSION, entry, store.predictions(db, entry.id))
    return gzip.compress(_RECORD.dump_json(record), mtime=0)


def decode(data: bytes, origin: str) -> Record:
    try:
        content = json.loads(gzip.decompress(data))
        if content["format_version"] > FORMAT_VERSION:
            raise LeaderboardError(
                f"{origin} was written by a newer version of the leaderboard: upgrade to read it."
            )
        return _RECORD.validate_python(content)
    except ValidationError as error:
        raise LeaderboardError(f"{origin} is damaged: {first_fault(error)}.") from error
    except (ValueError, KeyError, TypeError, OSError, EOFError, zlib.error) as error:
        raise LeaderboardError(f"{origin} is not a leaderboard record, or is damaged.") from error


def absorb(db: Database, record: Record) -> None:
    """The later revision counts. So do the later hiding and any deletion, which may cross a result."""
    with transaction(db):
        kept = present = next(iter(store.entries(db, "id = ?", [record.entry.id], stubs=True)), None)
        if present and present.deleted != record.entry.deleted:
            stub = present if present.deleted else record.entry
            store.save(db, replace(stub, revision=max(present.revision, record.entry.revision) + 1))
            return
        if kept is None or kept.revision < record.entry.revision:
            kept = replace(record.entry, status="queued" if record.entry.waiting else record.entry.status)
            store.save(db, kept, record.predictions)
            mark_saved(db, kept)
        for other in filter(None, (present, record.entry)):
            if other.hidden_at > kept.hidden_at:
                merged = replace(kept, hidden=other.hidden, hidden_at=other.hidden_at)
                store.save(db, replace(merged, revision=kept.revision + 1))


def mark_saved(db: Database, entry: Entry) -> None:
    db.table("entries").update(entry.id, {"saved_revision": entry.revision})


def unsaved(db: Database) -> list[Entry]:
    return store.entries(db, "revision > saved_revision", stubs=True)


def seed(db: Database) -> None:
    """Bring in the records that ship with the package, and drop those that no longer do."""
    files = {f"shipped/{path.name}": path.read_bytes() for path in sorted(SHIPPED.glob(f"*{SUFFIX}"))}
    versions = {path: hashlib.sha256(data).hexdigest() for path, data in files.items()}
    if versions == {row["path"]: row["version"] for row in _seeded(db)}:
        return
    with transaction(db):
        stale = {row["entry_id"] for row in _seeded(db)}
        db.table("record_files").delete_where("path like 'shipped/%'")
        for path, data in files.items():
            record = decode(data, path)
            absorb(db, replace(record, entry=replace(record.entry, shipped=True)))
            db.table("record_files").insert(
                {"path": path, "version": versions[path], "entry_id": record.entry.id}
            )
            stale.discard(record.entry.id)
        for entry in store.entries(db, "shipped", stubs=True):
            if entry.id in stale:
                store.delete(db, entry.id)


def _seeded(db: Database) -> list[dict[str, str]]:
    return list(db.table("record_files").rows_where("path like 'shipped/%'"))
