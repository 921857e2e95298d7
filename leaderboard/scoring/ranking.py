"""The board: entries in order on one suite."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean

from leaderboard import suites
from leaderboard.entry import Entry, Score


@dataclass(frozen=True)
class View:
    suite: str = "paper"
    unseen_only: bool = False  # count only problems with no twin in the standard training splits
    track: str | None = None
    self_reported: bool = True
    search: str = ""


@dataclass(frozen=True)
class Standing:
    """A mean is in percent, weighs its sets the same, and exists only if all of them were scored."""

    entry: Entry
    scores: dict[str, Score]
    mean: float | None
    zh: float | None
    en: float | None
    unseen: float | None
    agreement: float | None
    unranked: str  # why it has no rank; empty if it has one
    rank: int | None = None


def standings(entries: Iterable[Entry], view: View) -> list[Standing]:
    """Ranked entries first. Searching only picks rows: it leaves each its rank."""
    rows = [
        _standing(entry, view)
        for entry in entries
        if view.track in (None, entry.track) and (view.self_reported or entry.kind != "predictions")
    ]
    rows.sort(key=lambda row: (bool(row.unranked), -len(row.scores), -_partial_mean(row)))
    first_place: dict[float, int] = {}
    for index, row in enumerate(rows):
        if not row.unranked:
            rows[index] = replace(row, rank=first_place.setdefault(_partial_mean(row), index + 1))
    return [row for row in rows if _matches(row.entry, view.search)]


def _partial_mean(row: Standing) -> float:
    return round(_mean([score.percent for score in row.scores.values()]) or 0, 9)


def _matches(entry: Entry, search: str) -> bool:
    text = " ".join(
        (entry.name, entry.label, entry.submitter, entry.description, entry.hub_id, entry.training_data)
    )
    return all(word in text.casefold() for word in search.casefold().split())


def _mean(values: list[float]) -> float | None:
    return fmean(values) if values else None


def _standing(entry: Entry, view: View) -> Standing:
    names, current = suites.SUITES[view.suite], suites.current_results(entry)
    results = {name: current[name] for name in names if name in current}
    unseen = {name: result.unseen for name, result in results.items() if result.unseen}
    scores = unseen if view.unseen_only else {name: result.score for name, result in results.items()}

    def mean(of: dict[str, Score], ending: str = "") -> float | None:
        wanted = [name for name in names if name.endswith(ending)]
        complete = all(name in results for name in wanted)
        return _mean([of[name].percent for name in wanted if name in of]) if complete else None

    # Only pairs within the suite, so that all its ranked entries are judged on the same ones.
    pairs = [
        result.agreement
        for name, result in results.items()
        if result.agreement and f"{suites.family(name)}-zh" in results
    ]
    agreement = (
        100 * sum(pair.correct for pair in pairs) / sum(pair.total for pair in pairs) if pairs else None
    )
    return Standing(
        entry,
        scores,
        mean=mean(scores),
        zh=mean(scores, "-zh"),
        en=mean(scores, "-en"),
        unseen=mean(unseen),
        agreement=agreement,
        unranked=_why_unranked(entry, names, set(results)),
    )


def _why_unranked(entry: Entry, names: tuple[str, ...], scored: set[str]) -> str:
    if entry.hidden or not entry.results:
        return "hidden" if entry.hidden else entry.status
    families = set(map(suites.family, names))  # to have seen a problem is to have seen its translation
    if seen := [name for name in entry.seen_sets if suites.family(name) in families]:
        return f"has seen {', '.join(seen)}"
    if any(name in entry.results and name not in scored for name in names):
        return "scored with another version of a set or of the scorer"
    return "" if len(scored) == len(names) else f"partial: {len(scored)} of {len(names)} sets"
