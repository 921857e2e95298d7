"""The operator's own test sets in the database."""

import hashlib
import json
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from sqlite_utils import Database

from leaderboard.errors import LeaderboardError
from leaderboard.storage.database import transaction
from leaderboard.suites import Catalogue, OwnSet
from solver.corpora import Problem, TestSet
from solver.expression import parse, to_infix


def catalogue(db: Database) -> Catalogue:
    """Its sets can be loaded while `db` is open."""
    rows = db.execute("select name, hash, language, public from test_sets order by name")
    return Catalogue(
        {
            name: OwnSet(hash_, language, bool(public), partial(_load, db, name))
            for name, hash_, language, public in rows
        }
    )


def add(db: Database, name: str, problems: Sequence[Problem], public: bool) -> str:
    """Gives the set's hash. Adding the same problems again changes only `public` and their details."""
    content = json.dumps([(each.id, each.text, str(each.answer)) for each in problems])
    hash_, languages = hashlib.sha256(content.encode()).hexdigest(), {each.language for each in problems}
    rows = [
        (
            each.id,
            each.text,
            each.language,
            str(each.answer),
            each.expression and to_infix(each.expression),
            each.kind,
        )
        for each in problems
    ]
    with transaction(db):
        for other, own in catalogue(db).own.items():
            if other.casefold() == name.casefold() and (other, own.hash) != (name, hash_):
                raise LeaderboardError(
                    f"There is another test set named {other!r}. Choose a new name, or use `remove-set`."
                )
        language = languages.pop() if len(languages) == 1 else ""
        db.table("test_sets").insert(
            {
                "name": name,
                "hash": hash_,
                "language": language,
                "public": public,
                "problems": json.dumps(rows),
            },
            replace=True,
        )
    return hash_


def remove(db: Database, name: str) -> None:
    """Results stay, and count again if the same set is added again."""
    with transaction(db):
        if name not in catalogue(db).own:
            raise LeaderboardError(f"No test set named {name!r} was added to this board.")
        db.table("test_sets").delete(name)


def _load(db: Database, name: str) -> TestSet:
    row = db.table("test_sets").get(name)
    problems = [
        Problem(key, text, language, Fraction(answer), parse(expression) if expression else None, name, kind)
        for key, text, language, answer, expression, kind in json.loads(row["problems"])
    ]
    return TestSet(name, row["language"], problems, row["hash"])
