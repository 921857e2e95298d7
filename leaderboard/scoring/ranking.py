"""The board: entries in order on one suite."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from leaderboard import suites
from leaderboard.entry import SCORER_VERSION, Entry, Score
from leaderboard.errors import LeaderboardError
from leaderboard.suites import STANDARD, Catalogue


@dataclass(frozen=True)
class View:
    suite: str = "paper"
    unseen_only: bool = False  # count only problems with no twin in the standard training splits
    track: str | None = None
    self_reported: bool = True
    search: str = ""
    # The column to sort by, falling: "rank", "name", "parameters", a mean or "set:NAME"; with "+", rising.
    order: str = ""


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
    outdated: bool  # an earlier scorer marked it, and today's has not yet had the data
    rank: int | None = None

    @property
    def cautions(self) -> list[str]:
        """What a reader must know before trusting its figures."""
        outdated = "earlier scorer: awaits its test data" * self.outdated
        return list(filter(None, ("self-reported" * self.entry.self_reported, outdated, self.unranked)))


MEANS = ("mean", "zh", "en", "unseen", "agreement")


def standings(entries: Iterable[Entry], view: View, catalogue: Catalogue = STANDARD) -> list[Standing]:
    """Ranked entries first. Searching and sorting leave each row its rank."""
    if view.suite not in catalogue.suites:
        raise LeaderboardError(
            f"There is no suite {view.suite[:40]!r}. Choose from {', '.join(catalogue.suites)}."
        )
    rows = [
        _standing(entry, view, catalogue)
        for entry in entries
        if view.track in (None, entry.track) and (view.self_reported or not entry.self_reported)
    ]
    rows.sort(key=lambda row: (bool(row.unranked), -len(row.scores), -_partial_mean(row)))
    first_place: dict[float, int] = {}
    for index, row in enumerate(rows):
        if not row.unranked:
            rows[index] = replace(row, rank=first_place.setdefault(_partial_mean(row), index + 1))
    return _sorted([row for row in rows if _matches(row.entry, view.search)], view.order)


def suite_means(entry: Entry, catalogue: Catalogue) -> dict[str, float]:
    """On each suite that the entry has completed."""
    current = catalogue.current_results(entry)
    return {
        suite: fmean(current[name].score.percent for name in names)
        for suite, names in catalogue.suites.items()
        if current.keys() >= set(names)
    }


def _sorted(rows: list[Standing], order: str) -> list[Standing]:
    """Rows without a value in the column come last, either way."""
    column = order.removeprefix("+")

    def value(row: Standing) -> Any:
        if column in ("rank", *MEANS):
            return getattr(row, column)
        details = {"name": row.entry.name.casefold(), "parameters": row.entry.parameters}
        score = row.scores.get(column.removeprefix("set:"))
        return details.get(column, score and score.percent)

    known = sorted((row for row in rows if value(row) is not None), key=value, reverse=column == order)
    return known + [row for row in rows if value(row) is None]


def _partial_mean(row: Standing) -> float:
    return round(_mean([score.percent for score in row.scores.values()]) or 0, 9)


def _matches(entry: Entry, search: str) -> bool:
    text = " ".join(
        (entry.name, entry.label, entry.submitter, entry.description, entry.hub_id, entry.training_data)
    )
    return all(word in text.casefold() for word in search.casefold().split())


def _mean(values: list[float]) -> float | None:
    return fmean(values) if values else None


def _standing(entry: Entry, view: View, catalogue: Catalogue) -> Standing:
    names, current = catalogue.suites[view.suite], catalogue.current_results(entry)
    results = {name: current[name] for name in names if name in current}
    unseen = {name: result.unseen for name, result in results.items() if result.unseen}
    scores = unseen if view.unseen_only else {name: result.score for name, result in results.items()}

    def mean(of: dict[str, Score], language: str = "") -> float | None:
        wanted = [name for name in names if language in ("", catalogue.language(name))]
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
        zh=mean(scores, "zh"),
        en=mean(scores, "en"),
        unseen=mean(unseen),
        agreement=agreement,
        unranked=_why_unranked(entry, names, set(results), catalogue) or "no unseen problems" * (not scores),
        outdated=any(result.scorer_version < SCORER_VERSION for result in results.values()),
    )


def _why_unranked(entry: Entry, names: tuple[str, ...], scored: set[str], catalogue: Catalogue) -> str:
    if entry.hidden or not entry.results:
        return "hidden" if entry.hidden else entry.status
    if not any(name in entry.results for name in names):
        means = suite_means(entry, catalogue).items()
        others = [f"{suite} {mean:.1f}" for suite, mean in means] or catalogue.in_order(entry.results)
        return f"not run on this suite; scored on {', '.join(others) or 'other sets'}"
    if entry.limit:
        return f"trial: {entry.limit} problems a set"
    families = set(map(suites.family, names))  # to have seen a problem is to have seen its translation
    if seen := [name for name in entry.seen_sets if suites.family(name) in families]:
        return f"has seen {', '.join(seen)}"
    if any(name in entry.results and name not in scored for name in names):
        return "scored with another version of a set or of the scorer"
    return "" if len(scored) == len(names) else f"partial: {len(scored)} of {len(names)} sets"
