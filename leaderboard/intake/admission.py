"""Whether a submission may join the queue, given what the board already holds."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlite_utils import Database

from leaderboard import suites
from leaderboard.entry import Entry
from leaderboard.errors import RefusedSubmission
from leaderboard.queue import jobs
from leaderboard.settings import Settings
from leaderboard.storage import store


def check_limits(db: Database, entry: Entry, settings: Settings, by_operator: bool) -> None:
    if len(jobs.waiting(db)) >= settings.max_queue:
        raise RefusedSubmission(f"The queue is full ({settings.max_queue:g} submissions). Try again later.")
    if by_operator:
        return
    since = (datetime.now(UTC) - timedelta(days=1)).isoformat()
    recent = "submitter = ? collate nocase and submitted_at > ? and not shipped"
    if db.table("entries").count_where(recent, [entry.submitter, since]) >= settings.max_daily_submissions:
        raise RefusedSubmission(
            f"{entry.submitter or 'This submitter'} has reached the limit of "
            f"{settings.max_daily_submissions:g} submissions in 24 hours."
        )


def admit(db: Database, entry: Entry, by_operator: bool) -> Entry:
    """The entry to queue: this one, or its submitter's earlier one if this resumes or extends it."""
    others = [
        other
        for other in store.entries(
            db, "name = ? collate nocase or content_hash = ?", [entry.name, entry.content_hash]
        )
        # The operator may repeat a shipped run, to check it or to replace it.
        if (other.results or other.waiting) and not (by_operator and (other.shipped or other.hidden))
    ]
    if namesake := next((other for other in others if other.name.casefold() == entry.name.casefold()), None):
        entry = _continued(namesake, entry)
    for other in others:
        # Two systems may well give the same answers, so equal predictions are no duplicate.
        if other is not namesake and entry.kind != "predictions" and _repeats(other, entry):
            raise _duplicate(other)
    return entry


def _repeats(earlier: Entry, entry: Entry) -> bool:
    """It adds nothing, or the two would share a ranking. Someone's partial run keeps no full one out."""
    shared = set(entry.sets).intersection(
        earlier.sets if earlier.waiting else suites.current_results(earlier)
    )
    return _same_system(earlier, entry) and (
        not _new_sets(earlier, entry) or any(map(shared.issuperset, suites.SUITES.values()))
    )


def _continued(earlier: Entry, entry: Entry) -> Entry:
    if (
        not _same_system(earlier, entry)
        or earlier.submitter != entry.submitter
        or earlier.hidden
        or earlier.shipped
    ):
        raise RefusedSubmission(f"The name {entry.name!r} is taken: choose another.")
    # A set that could not be had last time is worth another try, under the same name.
    if not _new_sets(earlier, entry) and (earlier.waiting or not earlier.missing.keys() & entry.sets):
        if earlier.waiting:
            return earlier
        raise _duplicate(earlier)
    if earlier.waiting:
        raise RefusedSubmission(f"{earlier.name!r} is still being scored: add more sets when it is done.")
    return replace(
        earlier,
        sets=suites.expand([*earlier.results, *earlier.missing, *entry.sets]),
        kept_sets=list(suites.current_results(earlier)),
        seen_sets=suites.expand(earlier.seen_sets + entry.seen_sets),
        hub_id=entry.hub_id,
        hub_commit=entry.hub_commit,
        run_model=entry.run_model,
    )


def _same_system(first: Entry, second: Entry) -> bool:
    return all(
        getattr(first, name) == getattr(second, name) for name in ("content_hash", "prompt", "max_new_tokens")
    )


def _new_sets(earlier: Entry, entry: Entry) -> set[str]:
    tried = earlier.sets if earlier.waiting else [*suites.current_results(earlier), *earlier.missing]
    return set(entry.sets).difference(tried)


def _duplicate(earlier: Entry) -> RefusedSubmission:
    what = "These predictions were" if earlier.kind == "predictions" else "This checkpoint was"
    return RefusedSubmission(f"{what} already submitted as {earlier.name!r}, on {earlier.submitted_at[:10]}.")
