"""The commands that only read the board."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from leaderboard import suites
from leaderboard.commands.shared import opened, print_json, print_table, say, warn_of_missing
from leaderboard.errors import LeaderboardError
from leaderboard.scoring import comparison, mistakes, ranking
from leaderboard.scoring.export import as_json as board_as_json
from leaderboard.scoring.export import as_table, percent, short_count
from leaderboard.settings import database_path
from leaderboard.storage import own_sets, records, store
from leaderboard.storage.database import connect
from solver.errors import DataError
from solver.expression import format_number
from solver.paths import write_atomically
from solver.tables import write_table


def problems(sets: list[str], db: Path | None) -> None:
    with connect(database_path(db), say) as database:
        catalogue = own_sets.catalogue(database)
        loaded, missing = catalogue.load_available(catalogue.expand(sets) or catalogue.names)
    if sets and missing:
        raise DataError(next(iter(missing.values())))
    warn_of_missing(missing)
    for row in suites.problem_rows(loaded.values()):
        click.echo(json.dumps(row, ensure_ascii=False))


def show(
    suite: str,
    track: str | None,
    unseen: bool,
    everything: bool,
    as_json: bool,
    out: Path | None,
    db: Path | None,
) -> None:
    with opened(db) as database:
        view, catalogue = ranking.View(suite, unseen, track), own_sets.catalogue(database)
        rows = ranking.standings(
            store.entries(database) if everything else store.visible(database), view, catalogue
        )
    if out:
        write_table(out, *as_table(rows, catalogue.suites[suite]))
    if as_json:
        print_json(board_as_json(rows, view))
    elif not out:
        print_table(
            ["#", "name", "mean", "zh", "en", "unseen", "zh=en", "size", "track", "note"],
            list(map(_line, rows)),
        )


def _line(row: ranking.Standing) -> list[str]:
    entry = row.entry
    notes = (entry.label, *row.cautions, entry.error)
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
    with opened(db) as database:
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
            "first_self_reported": one.self_reported,
            "second_self_reported": other.self_reported,
        }
        for each in compared
    ]
    if as_json:
        print_json(rows)
        return
    shown = [name for name in rows[0] if not name.endswith("self_reported")]
    print_table((name.replace("_", " ") for name in shown), ([row[name] for name in shown] for row in rows))
    for entry in one, other:
        if entry.self_reported:
            click.echo(f"{entry.name} is self-reported.")


def errors(name: str, sets: list[str], as_json: bool, out: Path | None, db: Path | None) -> None:
    with opened(db) as database:
        analysis = mistakes.analyse(database, store.find(database, name), sets)
    warn_of_missing(analysis.missing)
    rows = [mistake.row() for mistake in analysis.mistakes]
    wrong = [dict(zip(mistakes.COLUMNS, row, strict=True)) for row in rows]
    if out:
        write_table(out, mistakes.COLUMNS, rows)
    if as_json:
        accuracy = {
            by: {
                group: asdict(score) | {"accuracy": round(score.percent, 3)}
                for group, score in groups.items()
            }
            for by, groups in analysis.accuracy.items()
        }
        print_json({"accuracy": accuracy, "errors": wrong})
        return
    for row in [] if out else wrong:
        click.echo(f"{row['id']}: {''.join(filter(str.isprintable, ' '.join(row['text'].split())))}")
        for title, value, working in (
            ("gold", row["gold"], row["gold_expression"]),
            ("prediction", row["prediction"], row["expression"]),
        ):
            shown = "no answer" if value is None else format_number(value)
            click.echo(f"  {title:<12}{shown}{f' = {working}' * bool(working)}")
        click.echo(f"  {'tree':<12}{row['tree']}\n" * bool(row["tree"]))
    print_table(
        ["by", "group", "right", "accuracy"],
        (
            (by, group, f"{score.correct}/{score.total}", percent(score.percent))
            for by, groups in analysis.accuracy.items()
            for group, score in groups.items()
        ),
    )


def export(name: str, out: Path, db: Path | None) -> None:
    if not out.name.endswith(records.SUFFIX):
        raise LeaderboardError(f"A record's file name ends in {records.SUFFIX}, and {out.name} does not.")
    with opened(db) as database:
        entry = store.find(database, name)
        if entry.status != "done":
            raise LeaderboardError(f"{entry.name!r} is {entry.status}: only a scored entry can be exported.")
        write_atomically(out, records.encode(database, entry))
