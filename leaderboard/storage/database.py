"""Opening the SQLite file, and its schema."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar, cast

from filelock import FileLock
from sqlite_utils import Database, Migrations

from leaderboard.errors import LeaderboardError, RefusedSubmission
from leaderboard.settings import files_folder
from solver.errors import Message

QUIET_SECONDS = 2  # how long another writer is waited for without a word
BUSY_SECONDS = 60

_WAITING = Message(
    "database-busy",
    f"Another program has locked the database. Waiting for it, up to {BUSY_SECONDS} seconds.",
    f"数据库被另一个程序锁定，正在等待，最多 {BUSY_SECONDS} 秒。",
)
_Found = TypeVar("_Found")

logger = logging.getLogger(__name__)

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


@migrations()
def add_own_sets_and_run_options(db: Database) -> None:
    defaults = dict.fromkeys(("owner", "retry_at", "error_zh"), "") | {"notes": "[]"}
    for name, default in defaults.items():
        db.table("entries").add_column(name, str, not_null_default=default)
    for name in "deleted", "chat_template", "shots", "limit", "exact_paths", "unread", "retries":
        db.table("entries").add_column(name, int, not_null_default=0)
    db.table("test_sets").create(
        {"name": str, "hash": str, "language": str, "public": int, "problems": str}, pk="name"
    )


class _Connection(sqlite3.Connection):
    tell: Callable[[Message], object]


@contextmanager
def connect(path: Path, tell: Callable[[Message], object] | None = None) -> Iterator[Database]:
    """A connection for this thread, to a file that is created or migrated as needed.

    `tell` hears when a lock holds the connection up.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, factory=_Connection)) as connection:
            connection.tell = tell or (lambda message: logger.warning("%s", message.en))
            db = Database(connection, execute_plugins=False)
            _migrate(db, path)
            yield db
    except sqlite3.DatabaseError as error:
        if _is_busy(error):
            raise RefusedSubmission(
                "database-locked",
                "Another program keeps the leaderboard's database locked. Close it and try again.",
                "排行榜的数据库一直被另一个程序锁定，请关闭该程序后重试。",
            ) from error
        raise LeaderboardError(f"Cannot use {path} as the leaderboard's database: {error}.") from error


def _is_busy(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def _patiently(db: Database, action: Callable[[], _Found]) -> _Found:
    db.conn.execute(f"pragma busy_timeout = {1000 * QUIET_SECONDS}")
    try:
        return action()
    except sqlite3.OperationalError as error:
        if not _is_busy(error):
            raise
    finally:
        db.conn.execute(f"pragma busy_timeout = {1000 * BUSY_SECONDS}")
    cast(_Connection, db.conn).tell(_WAITING)
    return action()


def _migrate(db: Database, path: Path) -> None:
    applied = {migration.name for migration in _patiently(db, lambda: migrations.applied(db))}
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
    _patiently(db, lambda: db.execute("BEGIN IMMEDIATE" if write else "BEGIN"))
    try:
        yield
    except BaseException:
        db.rollback()
        raise
    db.commit()
