"""A submitter's commands."""

import shutil
from pathlib import Path
from typing import Any

from leaderboard.commands.shared import opened, print_table, say, scored, warn_of_missing
from leaderboard.errors import LeaderboardError
from leaderboard.intake import submission
from leaderboard.scoring import ranking
from leaderboard.scoring.export import percent
from leaderboard.settings import database_path
from leaderboard.storage import files, own_sets, store
from solver.checkpoint.folder import BUNDLED
from solver.paths import replacing


def submit(
    model: str | None,
    db: Path | None,
    submitter: str | None,
    limit: int | None,
    log: Path | None,
    **declared: Any,
) -> None:
    if log and not log.parent.is_dir():
        raise LeaderboardError(f"Cannot write {log}: the folder {log.parent} does not exist.")
    asked = submission.Submission(
        **_source(model), **declared, submitter=submitter or None, limit=limit or 0, keep_outputs=bool(log)
    )
    with opened(db, changes=True) as database:
        entry = submission.submit(db, asked, say)
        try:
            entry = scored(database, db, entry)
        finally:
            if log:
                _hand_over(files.log_file(database_path(db), entry.id), log)
        catalogue = own_sets.catalogue(database)
    for note in entry.notes:
        say(note)
    if entry.status != "done":
        raise LeaderboardError(entry.error or f"{entry.name!r} was taken out of the queue.")
    warn_of_missing(entry.missing)
    scores = [(name, entry.results[name].score) for name in catalogue.in_order(entry.results)]
    rows = [
        (name, f"{score.correct}/{score.total}", percent(score.percent), f"{score.low:.1f}–{score.high:.1f}")
        for name, score in scores
    ]
    print_table(["set", "right", "accuracy", "95% interval"], rows)
    for suite, mean in ranking.suite_means(entry, catalogue).items():
        trial = ", in a trial that is not ranked" * bool(entry.limit)
        say(f"Its mean on {suite} is {mean:.1f}{trial}. See `show --suite {suite}`.")


def _source(model: str | None) -> dict[str, Any]:
    if not model:
        return {}
    path = BUNDLED if model == "bundled" else Path(model).expanduser()
    if path.exists():
        return {"folder" if path.is_dir() else "archive": path}
    if model.startswith((".", "/", "~")) or model.endswith(".zip") or "/" not in model:
        raise LeaderboardError(f"{model} is no folder or zip here, and no Hub id of the form user/name.")
    return {"hub_id": model}


def _hand_over(kept: Path, log: Path) -> None:
    """Whoever ran the job wrote the outputs beside the database, where they do not stay."""
    if kept.exists() and kept.stat().st_size:
        with replacing(log) as partial:
            shutil.copyfile(kept, partial)
    else:
        say(f"No output was kept, so {log} is not written.")
    kept.unlink(missing_ok=True)


def withdraw(name: str, submitter: str, db: Path | None) -> None:
    with opened(db, changes=True) as database:
        entry = store.find(database, name)
        if entry.shipped or entry.submitter.casefold() != submitter.strip().casefold():
            raise LeaderboardError(
                f"{entry.name!r} is not yours to withdraw. Give the --submitter that it was sent with; "
                "the operator can `delete` any entry."
            )
        store.erase(database, entry.id)
    say(f"{entry.name} ({entry.id}) is withdrawn.")
