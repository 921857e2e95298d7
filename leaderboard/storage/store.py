"""Entries, results and predictions in the database."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, fields
from functools import lru_cache
from typing import Any, get_origin

from pydantic import TypeAdapter
from sqlite_utils import Database

from leaderboard.entry import Entry, Prediction, Predictions, Result, now
from leaderboard.errors import LeaderboardError
from leaderboard.storage.database import transaction

_RESULT_COLUMNS = [field.name for field in fields(Result)]
_JSON_COLUMNS = [field.name for field in fields(Entry) if get_origin(field.type) in (list, dict)]
_SCORES = ("score", "unseen", "agreement")
_ENTRY, _BY_PROBLEM = TypeAdapter(Entry), TypeAdapter(dict[str, Prediction])


def entries(
    db: Database, where: str = "1", values: Sequence[object] = (), *, stubs: bool = False
) -> list[Entry]:
    """Oldest first, and deleted ones only with `stubs`. `where` is SQL written here, never a user's text."""
    where = where if stubs else f"not deleted and ({where})"
    results: dict[str, dict[str, Result]] = defaultdict(dict)
    with transaction(db, write=False):
        rows = list(db.table("entries").rows_where(where, values, order_by="submitted_at, rowid"))
        for entry_id, test_set, *stored in db.execute(
            f"select entry_id, test_set, {', '.join(_RESULT_COLUMNS)} "
            f"from results where entry_id in (select id from entries where {where})",
            values,
        ):
            results[entry_id][test_set] = _result(*stored)
    return [_entry(row, results[row["id"]]) for row in rows]


def _entry(row: dict[str, Any], results: dict[str, Result]) -> Entry:
    parsed = {name: json.loads(row[name]) for name in _JSON_COLUMNS if name in row}
    return _ENTRY.validate_python(row | parsed | {"results": results})


@lru_cache(maxsize=20_000)  # parsing thousands of results anew would be most of a long board's load
def _result(*stored: Any) -> Result:
    row = dict(zip(_RESULT_COLUMNS, stored, strict=True))
    return Result(**row | {name: json.loads(row[name]) for name in _SCORES if row[name]})


def get(db: Database, entry_id: str) -> Entry | None:
    return next(iter(entries(db, "id = ?", [entry_id])), None)


def find(db: Database, name_or_id: str) -> Entry:
    """Of several entries with one name, the newest that has results."""
    found = entries(db, "name = ? collate nocase or id = ?", [name_or_id, name_or_id])
    if not found:
        raise LeaderboardError(f"No entry has the name or id {name_or_id!r}. `show --all` lists them.")
    return max(reversed(found), key=lambda entry: bool(entry.results))


def visible(db: Database) -> list[Entry]:
    return entries(db, "not hidden and scored_at != ''")


def predictions(db: Database, entry_id: str) -> Predictions:
    rows = db.table("predictions").rows_where("entry_id = ?", [entry_id])
    return {row["test_set"]: _BY_PROBLEM.validate_json(row["by_problem"]) for row in rows}


def save(db: Database, entry: Entry, new_predictions: Predictions | None = None) -> None:
    """Writes the entry whole or not at all. Predictions on other sets stay."""
    with transaction(db):
        db.table("entries").upsert(_ENTRY.dump_python(entry, exclude={"results"}), pk="id")
        for table in ("results", "predictions") if entry.deleted else ("results",):
            db.table(table).delete_where("entry_id = ?", [entry.id])
        db.table("results").insert_all(
            (
                {"entry_id": entry.id, "test_set": name} | asdict(result)
                for name, result in entry.results.items()
            ),
            replace=True,
        )
        db.table("predictions").insert_all(
            (
                {
                    "entry_id": entry.id,
                    "test_set": name,
                    "by_problem": json.dumps(by_problem, separators=(",", ":")),
                }
                for name, by_problem in (new_predictions or {}).items()
            ),
            replace=True,
        )


def delete(db: Database, entry_id: str) -> None:
    with transaction(db):
        for table in ("predictions", "results"):
            db.table(table).delete_where("entry_id = ?", [entry_id])
        db.table("entries").delete_where("id = ?", [entry_id])


def erase(db: Database, entry_id: str) -> None:
    """Leaves a stub, which replaces the entry's record and still counts towards the daily limit."""
    with transaction(db):
        if entry := get(db, entry_id):
            kept = ("id", "submitter", "owner", "shipped", "submitted_at", "scored_at")
            stub = {name: getattr(entry, name) for name in kept}
            save(
                db,
                Entry("", entry.kind, [], deleted=True, status="failed", revision=entry.revision + 1, **stub),
            )


def set_hidden(db: Database, entry_id: str, hidden: bool) -> None:
    with transaction(db):
        db.execute(
            "update entries set hidden = ?, hidden_at = ?, revision = revision + 1 where id = ?",
            [hidden, now(), entry_id],
        )
