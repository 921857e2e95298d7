"""Entries, results and predictions in the database."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, fields
from functools import lru_cache
from typing import Any

from sqlite_utils import Database

from leaderboard.entry import SCORES, Entry, Predictions, Result, now, predictions_from
from leaderboard.errors import LeaderboardError
from leaderboard.storage.database import transaction

_COLUMNS = [field.name for field in fields(Entry) if field.name != "results"]
_RESULT_COLUMNS = [field.name for field in fields(Result)]
_JSON_COLUMNS = ("sets", "seen_sets", "kept_sets", "missing")
_FLAGS = ("shipped", "hidden", "run_model")


def entries(db: Database, where: str = "1", values: Sequence[object] = ()) -> list[Entry]:
    """Oldest first. `where` is SQL written here, never a user's text."""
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
    row |= {name: json.loads(row[name]) for name in _JSON_COLUMNS} | {
        name: bool(row[name]) for name in _FLAGS
    }
    return Entry(**{name: row[name] for name in _COLUMNS}, results=results)


@lru_cache(maxsize=20_000)  # parsing thousands of results anew would be most of a long board's load
def _result(*stored: Any) -> Result:
    row = dict(zip(_RESULT_COLUMNS, stored, strict=True))
    return Result.from_dict(row | {name: json.loads(row[name]) for name in SCORES if row[name]})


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
    return predictions_from({row["test_set"]: json.loads(row["by_problem"]) for row in rows})


def save(db: Database, entry: Entry, new_predictions: Predictions | None = None) -> None:
    """Writes the entry whole or not at all. Predictions on other sets stay."""
    with transaction(db):
        db.table("entries").upsert({name: getattr(entry, name) for name in _COLUMNS}, pk="id")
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


def set_hidden(db: Database, entry_id: str, hidden: bool) -> None:
    db.execute(
        "update entries set hidden = ?, hidden_at = ?, revision = revision + 1 where id = ?",
        [hidden, now(), entry_id],
    )


def is_hidden(db: Database, entry_id: str) -> bool:
    return bool(db.table("entries").count_where("id = ? and hidden", [entry_id]))
