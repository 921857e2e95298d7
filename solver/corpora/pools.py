"""The data sets that have no official split: their twins are removed, and a dev split is held out."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial

from solver.corpora.cache import cached
from solver.corpora.files import published_hashes, training_hashes
from solver.corpora.readers import algebra, ape, asdiv, gsm8k, math23k, mathqa, mawps, unbiased_mwp
from solver.corpora.readers.generated import (
    edumath,
    gsm8k_aug,
    mathwell,
    solving_biases,
    tinygsm,
    unbiased_dqgf,
)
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
    sound_dev: bool = False  # dev takes no flawed row, where those are most rows or have doubtful answers
    kin: tuple[str, ...] = ()  # pools of whose rows dev takes no twin

    def rows(self) -> list[Row]:
        return _rows_of_version(self, tuple(training_hashes(self.files).values()))


@lru_cache(maxsize=16)  # a pool is read for its places, for its splits and for other pools' places
def _rows_of_version(pool: Pool, hashes: tuple[str, ...]) -> list[Row]:
    return list(pool.read())


_CORE = {
    "math23k-en": Pool(math23k.ENGLISH_FILES, partial(math23k.read_english, TRAIN)),
    "ape-train": Pool((ape.file("train"),), partial(ape.read, "train", clean=False), rivals=("ape-valid",)),
    "ape-valid": Pool(
        (ape.file("valid"),), partial(ape.read, "valid", clean=False), 500, shares_math23k=True
    ),
    "unbiased-mwp": Pool(unbiased_mwp.FILES, unbiased_mwp.read, 670, shares_math23k=True),
    "asdiv": Pool((asdiv.FILE,), asdiv.read, 330, rivals=("mawps",)),
    "mawps": Pool((mawps.file(),), mawps.read, 50, rivals=("asdiv",), sound_dev=True),
    "gsm8k": Pool(gsm8k.FILES, gsm8k.read, 300),
}
_ENGLISH_KIN, _ENGLISH_RIVALS = ("asdiv", "mawps", "gsm8k"), ("edumath", "mathwell")
# These give way to the core: they lose their twins of its dev problems, so that its splits never move.
_EXTRA = {
    "gsm8k-aug": Pool(gsm8k_aug.FILES, gsm8k_aug.read, rivals=_ENGLISH_RIVALS),
    "tinygsm": Pool(tinygsm.FILES, tinygsm.read, rivals=_ENGLISH_RIVALS),
    "solving-biases": Pool(solving_biases.FILES, solving_biases.read, rivals=_ENGLISH_RIVALS),
    "mathwell": Pool((mathwell.FILE,), mathwell.read, 300, ("edumath",), sound_dev=True, kin=_ENGLISH_KIN),
    "edumath": Pool((edumath.FILE,), edumath.read, 500, ("mathwell",), sound_dev=True, kin=_ENGLISH_KIN),
    "cm17k": Pool(
        algebra.CM17K_FILES,
        algebra.read_cm17k,
        300,
        shares_math23k=True,
        sound_dev=True,
        kin=("ape-valid", "unbiased-mwp"),
    ),
    "hmwp": Pool((algebra.HMWP_FILE,), algebra.read_hmwp, rivals=("cm17k",)),
    "unbiased-dqgf": Pool((unbiased_dqgf.FILE,), unbiased_dqgf.read, rivals=("cm17k",)),
}
POOLS = _CORE | _EXTRA
_CORE_WITH_DEV = tuple(name for name, pool in _CORE.items() if pool.dev_size)


def inputs(name: str) -> dict[str, str]:
    """The hash of every file on which the pool's places depend."""
    files = [file for other in (name, *POOLS[name].rivals) for file in POOLS[other].files]
    return training_hashes(files + (_core_dev_files() if name in _EXTRA else [])) | published_hashes(
        TEST_FILES
    )


def _core_dev_files() -> list[str]:
    return [mathqa.file(DEV), *(file for name in _CORE_WITH_DEV for file in POOLS[name].files)]


def places(name: str) -> dict[str, str]:
    """For each row's key: TRAIN, DEV or the reason why it goes to neither."""
    pool, placed = POOLS[name], _own_places(name)
    for rival in pool.rivals:
        index = TwinIndex([row.text for row in _dev_rows(rival)])
        training = [row for row in pool.rows() if placed[row.key] == TRAIN]
        placed |= dict.fromkeys(twin_keys(training, index), DEV_TWIN)
    return placed


def _dev_rows(name: str) -> list[Row]:
    held = _own_places(name)
    return [row for row in POOLS[name].rows() if held[row.key] == DEV]


@lru_cache(maxsize=1)
def _index_of_core_dev(hashes: tuple[str, ...]) -> TwinIndex:
    rows = [row for name in _CORE_WITH_DEV for row in _dev_rows(name)]
    rows += [row for row in mathqa.read(DEV, powers=True) if not row.flaw]
    return TwinIndex([text for row in rows for text in (row.text, row.translation) if text])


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
    if name in _EXTRA:
        index = _index_of_core_dev(tuple(training_hashes(_core_dev_files()).values()))
        placed |= dict.fromkeys(twin_keys(remaining(), index), DEV_TWIN)
    if pool.dev_size:
        barred = twin_keys(remaining(), index_of_math23k_training()) if pool.shares_math23k else set()
        if pool.kin:
            barred |= twin_keys(
                remaining(), TwinIndex([r.text for kin in pool.kin for r in POOLS[kin].rows()])
            )
        barred |= {row.key for row in rows if row.flaw and pool.sound_dev}
        placed |= dict.fromkeys(hold_out(remaining(), pool.dev_size, barred), DEV)
    return placed


def _repeats(rows: list[Row]) -> set[str]:
    """Of rows with the same text, the first without a flaw stays."""
    first: dict[str, str] = {}
    for row in sorted(rows, key=lambda row: bool(row.flaw)):
        first.setdefault(re.sub(r"\W", "", row.text.lower()), row.key)
    return {row.key for row in rows} - set(first.values())
