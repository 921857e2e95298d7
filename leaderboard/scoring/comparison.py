"""Two entries on the same problems."""

from dataclasses import dataclass

from sqlite_utils import Database

from leaderboard.entry import Entry, Prediction
from leaderboard.errors import LeaderboardError
from leaderboard.storage import own_sets, store

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Difference:
    problem_id: str
    first: Prediction
    second: Prediction


@dataclass(frozen=True)
class SetComparison:
    """Sets are tested one by one, never pooled: a problem and its translation are not independent."""

    name: str
    differences: list[Difference]  # problems that exactly one of the two gets right
    p_value: float  # exact McNemar test, two-sided
    adjusted_p_value: float  # by Holm's method, over the sets compared

    @property
    def only_first(self) -> int:
        return sum(difference.first.right for difference in self.differences)

    @property
    def only_second(self) -> int:
        return len(self.differences) - self.only_first

    @property
    def significant(self) -> bool:
        return self.adjusted_p_value < SIGNIFICANCE


def compare(db: Database, first: Entry, second: Entry) -> list[SetComparison]:
    names = [
        name
        for name in own_sets.catalogue(db).names
        if _version(first, name) and _version(first, name) == _version(second, name)
    ]
    if not names:
        raise LeaderboardError(
            f"{first.name!r} and {second.name!r} share no test set of the same version and size."
        )
    ours, theirs = store.predictions(db, first.id), store.predictions(db, second.id)
    differences = [
        [
            Difference(key, one, theirs[name][key])
            for key, one in ours[name].items()
            if one.right != theirs[name][key].right
        ]
        for name in names
    ]
    p_values = list(map(_mcnemar, differences))
    return list(map(SetComparison, names, differences, p_values, holm(p_values)))


def _version(entry: Entry, name: str) -> tuple[str, int, int] | None:
    result = entry.results.get(name)
    return (result.set_hash, result.scorer_version, result.score.total) if result else None


def _mcnemar(differences: list[Difference]) -> float:
    from scipy.stats import binomtest

    wins = sum(difference.first.right for difference in differences)
    return float(binomtest(wins, len(differences)).pvalue) if differences else 1.0


def holm(p_values: list[float]) -> list[float]:
    adjusted, floor = list(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[index] = min(1.0, max(floor, (len(p_values) - place) * p_values[index]))
    return adjusted
