"""Opening the SQLite file, and its schema."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database, Migrations

from leaderboard.errors import LeaderboardError
from leaderboard.settings import files_folder

BUSY_SECONDS = 60

migrations = Migrations("leaderboard")


@migrations()
def create_tables(db: Database) -> None:
    texts = (
        "id name kind sets submitter description label hub_id hub_commit content_hash prompt hardware track "
        "training_data seen_sets status error missing submitted_at queued_at scored_at"
    )
    integers = (
        "shipped hidden max_new_tokens size_bytes parameters run_model attempts revision saved_revision"
    )
    db.table("entries").create(
        dict.fromkeys(texts.split(), str)
        | dict.fromkeys(integers.split(), int)
        | {"problems_per_second": float, "progress": float},
        pk="id",
        defaults={"saved_revision": 0},
    )
    db.table("entries").create_index(["status", "queued_at"])
    per_set = {"entry_id": str, "test_set": str}
    db.table("results").create(
        per_set
        | {"set_hash": str, "text_hash": str, "scorer_version": int}
        | {"score": str, "unseen": str, "agreement": str},
        pk=tuple(per_set),
        foreign_keys=[("entry_id", "entries", "id")],
    )
    # One JSON object a set, not a row a problem: 500 full entries would be seven million rows.
    db.table("predictions").create(
        per_set | {"by_problem": str}, pk=tuple(per_set), foreign_keys=[("entry_id", "entries", "id")]
    )
    db.table("record_files").create({"path": str, "version": str, "entry_id": str}, pk="path")


@migrations()
def add_hidden_at_and_kept_sets(db: Database) -> None:
    db.table("entries").add_column("hidden_at", str, not_null_default="")
    db.table("entries").add_column("kept_sets", str, not_null_default="[]")


@contextmanager
def connect(path: Path) -> Iterator[Database]:
    """A connection for this thread, to a file that is created or migrated as needed."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
            db = Database(connection, execute_plugins=False)
            _migrate(db, path)
            yield db
    except sqlite3.DatabaseError as error:
        raise LeaderboardError(f"Cannot use {path} as the leaderboard's database: {error}.") from error


def _migrate(db: Database, path: Path) -> None:
    applied = {migration.name for migration in migrations.applied(db)}
    known = {migration.name for migration in migrations.pending(Database(memory=True, execute_plugins=False))}
    if applied - known:
        raise LeaderboardError(
            f"{path} was written by a newer version of the leaderboard: upgrade to open it."
        )
    if applied == known:
        return
    files_folder(path).mkdir(exist_ok=True)
    with FileLock(files_folder(path) / "migration.lock"):
        if not migrations.applied(db) and set(db.table_names()) - {migrations.migrations_table}:
            raise LeaderboardError(f"{path} is another program's database: choose another file.")
        db.enable_wal()
        migrations.apply(db)


@contextmanager
def transaction(db: Database, *, write: bool = True) -> Iterator[None]:
    """A writer takes the lock at once, which `db.atomic()` does not: what it reads holds until it commits."""
    if db.conn.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        yield
    except BaseException:
        db.rollback()
        raise
    db.commit()
