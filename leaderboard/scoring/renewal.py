"""Marking stored predictions again, where an earlier scorer marked them."""

from dataclasses import replace

from sqlite_utils import Database

from leaderboard import suites
from leaderboard.entry import SCORER_VERSION
from leaderboard.scoring import marking
from leaderboard.storage import own_sets, store
from leaderboard.storage.database import transaction


def renew(db: Database) -> int:
    """Gives the number of entries that changed. A set that cannot be had now waits for the next call."""
    outdated = "id in (select entry_id from results where scorer_version < ?)"
    entries = store.entries(db, outdated, [SCORER_VERSION])
    catalogue = own_sets.catalogue(db)
    available, _ = catalogue.load_available(
        catalogue.in_order(name for each in entries for name in each.results)
    )
    renewed = 0
    for entry in entries:
        test_sets = suites.as_asked(
            {name: available[name] for name in entry.results if name in available}, entry
        )
        if all(entry.results[name].scorer_version >= SCORER_VERSION for name in test_sets):
            continue
        stored = store.predictions(db, entry.id)
        reasons = marking.not_markable(entry, test_sets, stored)
        results, marked = marking.score(
            {n: each for n, each in test_sets.items() if n not in reasons}, stored
        )
        unanswered = {n: why for n, why in reasons.items() if marking.is_unanswered(entry, stored.get(n, {}))}
        results = {name: each for name, each in (entry.results | results).items() if name not in unanswered}
        if results == entry.results:
            continue
        with transaction(db):
            present = store.get(db, entry.id)
            if present and present.results == entry.results:  # or a job has been here meanwhile
                # A shipped entry keeps its revision, so that the next release's record replaces it.
                revision, missing = present.revision + (not present.shipped), present.missing | unanswered
                store.save(db, replace(present, results=results, missing=missing, revision=revision), marked)
                renewed += 1
    return renewed
