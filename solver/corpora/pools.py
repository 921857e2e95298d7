"""The data sets that have no official split: their twins are removed, and a dev split is held out."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial

from solver.corpora.cache import cached
from solver.corpora.files import published_hashes, training_hashes
from solver.corpora.readers import ape, asdiv, gsm8k, math23k, mawps, unbiased_mwp
from solver.corpora.records import Row
from solver.corpora.suites import TEST_FILES
from solver.corpora.twins.index import TwinIndex
from solver.corpora.twins.placement import (
    hold_out,
    index_of_math23k_dev,
    index_of_math23k_training,
    index_of_tests,
    twin_keys,
)

TRAIN, DEV = "train", "dev"
REPEATED = "repeats another row"
TEST_TWIN = "twin of a test problem"
DEV_TWIN = "twin of a dev problem"


@dataclass(frozen=True)
class Pool:
    files: tuple[str, ...]
    read: Callable[[], Iterable[Row]]
    dev_size: int = 0
    rivals: tuple[str, ...] = ()  # pools whose dev problems must have no twin among this one's training rows
    shares_math23k: bool = False  # then dev takes no twin of a Math23K training problem
    mostly_algebra: bool = False  # then dev takes no flawed row, or it would hold little else

    def rows(self) -> list[Row]:
        return _rows_of_version(self, tuple(training_hashes(self.files).values()))


@lru_cache(maxsize=2)  # a pool is read for its places and again for each of its splits
def _rows_of_version(pool: Pool, hashes: tuple[str, ...]) -> list[Row]:
    return list(pool.read())


POOLS = {
    "math23k-en": Pool(math23k.ENGLISH_FILES, partial(math23k.read_english, TRAIN)),
    "ape-train": Pool((ape.file("train"),), partial(ape.read, "train", clean=False), rivals=("ape-valid",)),
    "ape-valid": Pool(
        (ape.file("valid"),), partial(ape.read, "valid", clean=False), 500, shares_math23k=True
    ),
    "unbiased-mwp": Pool(unbiased_mwp.FILES, unbiased_mwp.read, 670, shares_math23k=True),
    "asdiv": Pool((asdiv.FILE,), asdiv.read, 330, rivals=("mawps",)),
    "mawps": Pool((mawps.file(),), mawps.read, 50, rivals=("asdiv",), mostly_algebra=True),
    "gsm8k": Pool(gsm8k.FILES, gsm8k.read, 300),
}


def inputs(name: str) -> dict[str, str]:
    """The hash of every file on which the pool's places depend."""
    pools = [POOLS[name], *(POOLS[rival] for rival in POOLS[name].rivals)]
    return training_hashes(file for pool in pools for file in pool.files) | published_hashes(TEST_FILES)


def places(name: str) -> dict[str, str]:
    """For each row's key: TRAIN, DEV or the reason why it goes to neither."""
    pool, placed = POOLS[name], _own_places(name)
    for rival in pool.rivals:
        held = _own_places(rival)
        index = TwinIndex([row.text for row in POOLS[rival].rows() if held[row.key] == DEV])
        training = [row for row in pool.rows() if placed[row.key] == TRAIN]
        placed |= dict.fromkeys(twin_keys(training, index), DEV_TWIN)
    return placed


def _own_places(name: str) -> dict[str, str]:
    return cached(f"places-{name}", inputs(name), partial(_place, name))


def _place(name: str) -> dict[str, str]:
    pool = POOLS[name]
    rows = pool.rows()
    placed = {row.key: row.flaw if row.answer is None else TRAIN for row in rows}

    def remaining() -> list[Row]:
        return [row for row in rows if placed[row.key] == TRAIN]

    placed |= dict.fromkeys(twin_keys(remaining(), index_of_tests()), TEST_TWIN)
    if name == "math23k-en":  # its Chinese rows all stay in training, twins of dev or not
        return placed
    placed |= dict.fromkeys(_repeats(remaining()), REPEATED)
    placed |= dict.fromkeys(twin_keys(remaining(), index_of_math23k_dev()), DEV_TWIN)
    if pool.dev_size:
        barred = twin_keys(remaining(), index_of_math23k_training()) if pool.shares_math23k else set()
        barred |= {row.key for row in rows if row.flaw and pool.mostly_algebra}
        placed |= dict.fromkeys(hold_out(remaining(), pool.dev_size, barred), DEV)
    return placed


def _repeats(rows: list[Row]) -> set[str]:
    """Of rows with the same text, the first without a flaw stays."""
    first: dict[str, str] = {}
    for row in sorted(rows, key=lambda row: bool(row.flaw)):
        first.setdefault(re.sub(r"\W", "", row.text.lower()), row.key)
    return {row.key for row in rows} - set(first.values())
