"""The test sets as the board groups them: the standard ones, and those that the operator added."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from leaderboard.entry import SCORER_VERSION, Entry, Result
from leaderboard.errors import RefusedSubmission
from solver.corpora import (
    EVERYDAY_SUITE,
    PAPER_SUITE,
    TEST_SETS,
    WIDE_SUITE,
    TestSet,
    frozen_hash,
    load_test_set,
)
from solver.errors import DataError

SUITES: dict[str, tuple[str, ...]] = {"paper": PAPER_SUITE, "wide": WIDE_SUITE, "everyday": EVERYDAY_SUITE}


class OwnSet(NamedTuple):
    hash: str
    language: str  # empty if it has both
    public: bool  # the page may show its answers
    load: Callable[[], TestSet]


@dataclasses.dataclass(frozen=True)
class Catalogue:
    """One board's test sets. Each added set is a suite of its own."""

    own: Mapping[str, OwnSet] = dataclasses.field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        return (*TEST_SETS, *self.own)

    @property
    def suites(self) -> dict[str, tuple[str, ...]]:
        return SUITES | {name: (name,) for name in self.own}

    def expand(self, names: Iterable[str]) -> list[str]:
        """Names of sets or suites to names of sets, each once and in the standard order."""
        chosen: set[str] = set()
        for name in names:
            if name not in (*SUITES, *self.names):
                raise RefusedSubmission(
                    "unknown-set",
                    f"There is no test set {name[:40]!r}. Choose from {', '.join(self.names)}, "
                    f"or the suites {', '.join(SUITES)}.",
                    f"没有名为 {name[:40]!r} 的测试集。",
                )
            chosen.update(SUITES.get(name, [name]))
        return self.in_order(chosen)

    def in_order(self, names: Iterable[str]) -> list[str]:
        """Without those that are not on this board."""
        given = set(names)
        return [name for name in self.names if name in given]

    def language(self, name: str) -> str:
        return self.own[name].language if name in self.own else name.rpartition("-")[2]

    def shows_answers(self, name: str) -> bool:
        return name in TEST_SETS or (name in self.own and self.own[name].public)

    def current_results(self, entry: Entry) -> dict[str, Result]:
        """Those on today's sets. An earlier scorer's result stands until it can be marked again."""
        return {
            name: result
            for name, result in entry.results.items()
            if result.set_hash == self._hash(name) and 1 <= result.scorer_version <= SCORER_VERSION
        }

    def _hash(self, name: str) -> str | None:
        return self.own[name].hash if name in self.own else frozen_hash(name) if name in TEST_SETS else None

    def load(self, name: str) -> TestSet:
        """Raises DataError."""
        return self.own[name].load() if name in self.own else load_test_set(name)

    def load_available(self, names: Iterable[str]) -> tuple[dict[str, TestSet], dict[str, str]]:
        """The sets that can be had, and for each of the others what is missing."""
        loaded, missing = {}, {}
        for name in names:
            try:
                loaded[name] = self.load(name)
            except DataError as error:
                missing[name] = str(error)
        return loaded, missing


STANDARD = Catalogue()


def family(name: str) -> str:
    """The name that a set shares with its translation."""
    return name.rpartition("-")[0] if name in TEST_SETS else name


def as_asked(test_sets: Mapping[str, TestSet], entry: Entry) -> dict[str, TestSet]:
    """A trial has only the first problems of each set."""
    return {
        name: dataclasses.replace(each, problems=each.problems[: entry.limit or None])
        for name, each in test_sets.items()
    }


def problem_rows(test_sets: Iterable[TestSet]) -> Iterable[dict[str, str]]:
    """What a system is given: no answers."""
    return (
        {"id": each.id, "set": test_set.name, "text": each.text}
        for test_set in test_sets
        for each in test_set.problems
    )
