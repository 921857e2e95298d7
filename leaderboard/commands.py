"""What each command does."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

import click
from sqlite_utils import Database
from tabulate import tabulate

from leaderboard import suites
from leaderboard.entry import Entry
from leaderboard.errors import LeaderboardError
from leaderboard.intake import submission
from leaderboard.queue import jobs, worker
from leaderboard.scoring import comparison, ranking
from leaderboard.scoring.export import as_json as board_as_json
from leaderboard.scoring.export import as_table, percent, short_count
from leaderboard.settings import Settings, database_path, records_repo
from leaderboard.storage import records, store
from leaderboard.storage.database import connect
from solver.cli import warn
from solver.corpora import TEST_SETS
from solver.errors import DataError
from solver.tables import write_table

WAIT_SECONDS = 0.5


@contextmanager
def _board(db: Path | None, *, changes: bool = False) -> Iterator[Database]:
    """Seeded, and kept in step with the records repository if there is one."""
    repo = records_repo()
    with connect(database_path(db)) as database:
        records.seed(database)
        if not repo:
            yield database
            return
        from leaderboard.storage import hub_records

        try:
            hub_records.pull(database, repo)
        except LeaderboardError as error:
            warn(f"{error} Going on with the local database.")
        yield database
        if changes:
            try:
                hub_records.push(database, repo)
            except LeaderboardError as error:
                warn(f"{error} The change is kept here, and will be sent with the next one.")


def problems(sets: list[str]) -> None:
    loaded, missing = suites.load_available(suites.expand(sets) or TEST_SETS)
    if sets and missing:
        raise DataError(next(iter(missing.values())))
    _warn_of_missing(missing)
    for row in suites.problem_rows(loaded.values()):
        click.echo(json.dumps(row, ensure_ascii=False))


def submit(model: str | None, db: Path | None, **declared: Any) -> None:
    with _board(db, changes=True) as database:
        queued = submission.submit(db, submission.Submission(**_source(model), **declared), warn)
        entry = _scored(database, db, queued)
    if entry.status != "done":
        raise LeaderboardError(entry.error or f"{entry.name!r} was taken out of the queue.")
    _warn_of_missing(entry.missing)
    scores = [(name, entry.results[name].score) for name in TEST_SETS if name in entry.results]
    rows = [
        (name, f"{score.correct}/{score.total}", percent(score.percent), f"{score.low:.1f}–{score.high:.1f}")
        for name, score in scores
    ]
    _print_table(["set", "right", "accuracy", "95% interval"], rows)


def _source(model: str | None) -> dict[str, Any]:
    if not model:
        return {}
    path = Path(model).expanduser()
    if path.exists():
        return {"folder" if path.is_dir() else "archive": path}
    if model.startswith((".", "/", "~")) or model.endswith(".zip") or "/" not in model:
        raise LeaderboardError(f"{model} is no folder or zip here, and no Hub id of the form user/name.")
    return {"hub_id": model}


def _scored(database: Database, db: Path | None, entry: Entry) -> Entry:
    """Scores the entry here as soon as no other job runs, unless the app's worker gets to it first."""
    settings, entry_id, shown = Settings.from_environment(), entry.id, ""

    def say(text: str) -> None:
        nonlocal shown
        if text != shown:
            click.echo(shown := text, err=True)

    def show_progress(share: float) -> None:
        say(f"Scoring {entry.name}: {int(share * 10) * 10}%")

    while entry.waiting and not entry.hidden:
        if not worker.work_once(database_path(db), settings, entry_id=entry_id, on_progress=show_progress):
            if entry.status == "running":
                show_progress(entry.progress)
            else:
                ahead = takewhile(lambda other: other.id != entry_id, jobs.waiting(database))
                say(f"{entry.name} is at place {len(list(ahead)) + 1} in the queue.")
            time.sleep(WAIT_SECONDS)
        entry = store.find(database, entry_id)
    return entry


def _warn_of_missing(missing: dict[str, str]) -> None:
    for name, reason in missing.items():
        warn(f"{name} is left out. {reason}")


def _print_table(header: list[str], rows: list[Any]) -> None:
    click.echo(tabulate(rows, header, disable_numparse=True))


def _print_json(content: Any) -> None:
    click.echo(json.dumps(content, ensure_ascii=False, indent=2))


def show(
    suite: str,
    track: str | None,
    unseen: bool,
    everything: bool,
    as_json: bool,
    out: Path | None,
    db: Path | None,
) -> None:
    with _board(db) as database:
        view = ranking.View(suite, unseen, track)
        rows = ranking.standings(store.entries(database) if everything else store.visible(database), view)
    if out:
        write_table(out, *as_table(rows, suite))
    if as_json:
        _print_json(board_as_json(rows))
    elif not out:
        _print_table(
            ["#", "name", "mean", "zh", "en", "unseen", "zh=en", "size", "track", "note"],
            list(map(_line, rows)),
        )


def _line(row: ranking.Standing) -> list[str]:
    entry = row.entry
    notes = (entry.label, "self-reported" * (entry.kind == "predictions"), row.unranked, entry.error)
    means = map(percent, (row.mean, row.zh, row.en, row.unseen, row.agreement))
    return [
        str(row.rank or ""),
        entry.name,
        *means,
        short_count(entry.parameters),
        entry.track,
        "; ".join(filter(None, notes)),
    ]


def compare(first: str, second: str, as_json: bool, db: Path | None) -> None:
    with _board(db) as database:
        one, other = store.find(database, first), store.find(database, second)
        compared = comparison.compare(database, one, other)
    rows = [
        {
            "set": each.name,
            "first": round(one.results[each.name].score.percent, 1),
            "second": round(other.results[each.name].score.percent, 1),
            "only_first": each.only_first,
            "only_second": each.only_second,
            "p_value": float(f"{each.p_value:.3g}"),
            "adjusted_p_value": float(f"{each.adjusted_p_value:.3g}"),
            "significant": each.significant,
        }
        for each in compared
    ]
    if as_json:
        _print_json(rows)
    else:
        _print_table([name.replace("_", " ") for name in rows[0]], [list(row.values()) for row in rows])


def hide(name: str, undo: bool, db: Path | None) -> None:
    with _board(db, changes=True) as database:
        entry = store.find(database, name)
        store.set_hidden(database, entry.id, not undo)
    click.echo(f"{entry.name} ({entry.id}) is {'shown again' if undo else 'hidden'}.", err=True)


def rescore(stored: bool, db: Path | None) -> None:
    failed = []
    with _board(db, changes=True) as database:
        for earlier in store.visible(database):  # one at a time, which leaves the queue open to visitors
            entry = _scored(database, db, jobs.enqueue_again(database, earlier.id, run_models=not stored))
            _warn_of_missing(entry.missing)
            click.echo(f"{entry.name}: {entry.error or 'scored again'}")
            failed += [entry.name] * (entry.status == "failed")
    if failed:
        raise LeaderboardError(f"These keep their earlier results: {', '.join(failed)}.")


def export(name: str, out: Path, db: Path | None) -> None:
    if not out.name.endswith(records.SUFFIX):
        raise LeaderboardError(f"A record's file name ends in {records.SUFFIX}, and {out.name} does not.")
    with _board(db) as database:
        entry = store.find(database, name)
        if entry.status != "done":
            raise LeaderboardError(f"{entry.name!r} is {entry.status}: only a scored entry can be exported.")
        out.write_bytes(records.encode(database, entry))
