"""The operator's commands."""

from pathlib import Path

import click

from leaderboard.commands.shared import opened, say, scored, warn_of_missing
from leaderboard.errors import LeaderboardError
from leaderboard.intake.own_sets import read_set
from leaderboard.queue import jobs
from leaderboard.storage import own_sets, store


def add_set(
    file: Path, name: str, text_column: str, answer_column: str, public: bool, db: Path | None
) -> None:
    chosen = {role: column for role, column in (("text", text_column), ("answer", answer_column)) if column}
    problems, columns = read_set(file, name, chosen)
    with opened(db) as database:
        set_hash = own_sets.add(database, name, problems, public)
    say(columns)
    click.echo(f"{name} has {len(problems):,} problems, and the hash {set_hash}.")


def remove_set(name: str, db: Path | None) -> None:
    with opened(db) as database:
        own_sets.remove(database, name)
    say(f"{name} is removed.")


def hide(name: str, undo: bool, db: Path | None) -> None:
    with opened(db, changes=True) as database:
        entry = store.find(database, name)
        store.set_hidden(database, entry.id, not undo)
    say(f"{entry.name} ({entry.id}) is {'shown again' if undo else 'hidden'}.")


def delete(name: str, db: Path | None) -> None:
    with opened(db, changes=True) as database:
        entry = store.find(database, name)
        store.erase(database, entry.id)
    say(f"{entry.name} ({entry.id}) is deleted.")


def rescore(stored: bool, db: Path | None) -> None:
    failed = []
    with opened(db, changes=True) as database:
        for earlier in store.visible(database):  # one at a time, which leaves the queue open to visitors
            entry = scored(database, db, jobs.enqueue_again(database, earlier.id, run_models=not stored))
            warn_of_missing(entry.missing)
            click.echo(f"{entry.name}: {entry.error or 'scored again'}")
            failed += [entry.name] * (entry.status == "failed")
    if failed:
        raise LeaderboardError(f"These keep their earlier results: {', '.join(failed)}.")
