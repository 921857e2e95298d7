"""The test sets as the board groups them."""

from collections.abc import Iterable

from leaderboard.entry import SCORER_VERSION, Entry, Result
from leaderboard.errors import LeaderboardError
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


def expand(names: Iterable[str]) -> list[str]:
    """Names of sets or suites to names of sets, each once and in the standard order."""
    chosen: set[str] = set()
    for name in names:
        if name not in (*SUITES, *TEST_SETS):
            raise LeaderboardError(
                f"There is no test set {name[:40]!r}. Choose from {', '.join(TEST_SETS)}, "
                f"or the suites {', '.join(SUITES)}."
            )
        chosen.update(SUITES.get(name, [name]))
    return [name for name in TEST_SETS if name in chosen]


def family(name: str) -> str:
    return name.rpartition("-")[0]


def current_results(entry: Entry) -> dict[str, Result]:
    """Those that today's sets and scorer gave. No other result is ranked."""
    return {
        name: result
        for name, result in entry.results.items()
        if name in TEST_SETS
        and (result.set_hash, result.scorer_version) == (frozen_hash(name), SCORER_VERSION)
    }


def load_available(names: Iterable[str]) -> tuple[dict[str, TestSet], dict[str, str]]:
    """The sets that can be had, and for each of the others what is missing."""
    loaded, missing = {}, {}
    for name in names:
        try:
            loaded[name] = load_test_set(name)
        except DataError as error:
            missing[name] = str(error)
    return loaded, missing


def problem_rows(test_sets: Iterable[TestSet]) -> Iterable[dict[str, str]]:
    """What a system is given: no answers."""
    return (
        {"id": each.id, "set": test_set.name, "text": each.text}
        for test_set in test_sets
        for each in test_set.problems
    )
