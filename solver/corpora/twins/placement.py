"""Decides where a row goes: to training, to dev, or out because it is a twin of a held-out problem."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from solver.corpora.files import published_hashes
from solver.corpora.homework import load_homework
from solver.corpora.readers import math23k, svamp
from solver.corpora.records import Problem, Row
from solver.corpora.suites import TEST_FILES, TEST_SETS, load_test_set
from solver.corpora.twins.index import TwinIndex

MAX_DEV_GROUP = 20  # a larger family of twins would make up too much of a dev split


def remove_twins(problems: Iterable[Problem]) -> tuple[list[Problem], int]:
    """The problems that are no twin of any test problem, and how many went. A zh/en pair goes together."""
    published_hashes(TEST_FILES)
    problems = list(problems)
    rows = [Row(str(position), problem.text, story=problem.pair) for position, problem in enumerate(problems)]
    twins = twin_keys(rows, index_of_tests())
    return [problem for row, problem in zip(rows, problems, strict=True) if row.key not in twins], len(twins)


@cache
def index_of_tests() -> TwinIndex:
    texts = [problem.text for name in TEST_SETS for problem in load_test_set(name).problems]
    return TwinIndex(texts + svamp.original_texts() + [row.text for row in load_homework()])


@cache
def index_of_math23k_dev() -> TwinIndex:
    return TwinIndex(math23k.chinese_texts("dev") + math23k.english_texts("dev"))


@cache
def index_of_math23k_training() -> TwinIndex:
    return TwinIndex(math23k.chinese_texts("train"))


def twin_keys(rows: Sequence[Row], index: TwinIndex) -> set[str]:
    """Rows that have a twin in the index: themselves, by their translation, or by a row of their story."""
    owners, texts = _texts(rows)
    twins = [owners[position] for position in index.twins_among(texts)]
    stories = {row.story for row in twins if row.story}
    return {row.key for row in twins} | {row.key for row in rows if row.story in stories}


def hold_out(rows: Sequence[Row], size: int, barred: Collection[str] = ()) -> set[str]:
    """The keys of about `size` rows, drawn by hash in whole groups of twins, none with a barred key."""
    held: set[str] = set()
    for group in sorted(_groups(rows), key=lambda keys: hashlib.sha256(min(keys).encode()).digest()):
        if len(held) < size and len(group) <= MAX_DEV_GROUP and not any(key in barred for key in group):
            held |= group
    return held


def _groups(rows: Sequence[Row]) -> list[set[str]]:
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    groups = DisjointSet(row.key for row in rows)
    owners, texts = _texts(rows)
    for one, other in TwinIndex(texts).pairs(texts):
        if one != other:
            groups.merge(owners[one].key, owners[other].key)
    first_of_story: dict[str, str] = {}
    for row in rows:
        if row.story:
            groups.merge(row.key, first_of_story.setdefault(row.story, row.key))
    return groups.subsets()


def _texts(rows: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """Every text and translation, with the row that it belongs to."""
    owned = [(row, text) for row in rows for text in (row.text, row.translation) if text]
    return [row for row, _ in owned], [text for _, text in owned]
