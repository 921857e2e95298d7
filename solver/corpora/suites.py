"""The test sets. Their members are frozen lists, so that no change to a reader moves them."""

import hashlib
import json
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, NamedTuple

from solver.corpora.files import SHIPPED, published_hashes
from solver.corpora.readers import ape, cmath, everyday, math23k, mathqa, mawps, mgsm, svamp
from solver.corpora.records import Row, TestSet
from solver.errors import DataError

FROZEN = SHIPPED / "members.json"


class Origin(NamedTuple):
    files: tuple[str, ...]
    read: Callable[[], Iterable[Row]]


def _school(name: str) -> dict[str, Origin]:
    return {
        f"{name.lower()}-zh": Origin((mawps.file(name),), partial(mawps.read_chinese, name)),
        f"{name.lower()}-en": Origin((mawps.file(name),), partial(mawps.read, name)),
    }


_PAPER = {
    "math23k-zh": Origin(math23k.FILES, partial(math23k.read, "test")),
    "mathqa-en": Origin((mathqa.file("test"),), partial(mathqa.read, "test")),
    **_school("AddSub"),
    **_school("SingleOp"),
    **_school("MultiArith"),
}
_WIDE = {
    "math23k-en": Origin(math23k.ENGLISH_FILES, partial(math23k.read_english, "test")),
    "ape-zh": Origin((ape.file("test"),), partial(ape.read, "test")),
    "cmath-zh": Origin((cmath.FILE,), cmath.read),
    "msvamp-zh": Origin((svamp.FILE,), partial(svamp.read, "zh")),
    "msvamp-en": Origin((svamp.FILE,), partial(svamp.read, "en")),
    "mgsm-zh": Origin((mgsm.file("zh"),), partial(mgsm.read, "zh")),
    "mgsm-en": Origin((mgsm.file("en"),), partial(mgsm.read, "en")),
}
_EVERYDAY = {
    f"everyday-{language}": Origin((), partial(everyday.read, language)) for language in ("zh", "en")
}
ORIGINS = _PAPER | _WIDE | _EVERYDAY

PAPER_SUITE = tuple(_PAPER)
WIDE_SUITE = tuple(_WIDE)
EVERYDAY_SUITE = tuple(_EVERYDAY)
TEST_SETS = tuple(ORIGINS)
TEST_FILES = (*dict.fromkeys(name for origin in ORIGINS.values() for name in origin.files), svamp.ORIGINAL)


def load_test_set(name: str) -> TestSet:
    """Raises DataError if the name is unknown, or a file is missing or is not the published one."""
    members = frozen(name)["members"].split()
    published_hashes(ORIGINS[name].files)
    return assemble(name, members)


def assemble(name: str, members: Iterable[str]) -> TestSet:
    rows = _rows(name)
    family, _, language = name.rpartition("-")
    pairs = family if {f"{family}-zh", f"{family}-en"} <= ORIGINS.keys() else ""
    problems = [rows[key].problem(name, language, pairs) for key in members]
    content = json.dumps([(problem.id, problem.text, str(problem.answer)) for problem in problems])
    return TestSet(name, language, problems, hashlib.sha256(content.encode()).hexdigest())


def frozen_hash(name: str) -> str:
    """The test set's hash, without reading its files."""
    return frozen(name)["hash"]


def unseen_ids(name: str) -> frozenset[str]:
    """The problems that equal none in Math23K's or MathQA's training split once numbers are masked."""
    lists = frozen(name)
    return frozenset(f"{name}/{key}" for key in set(lists["members"].split()) - set(lists["seen"].split()))


def frozen(name: str) -> dict[str, Any]:
    """`members` and `seen` are keys joined by spaces; `dropped` counts the rows left out, by reason."""
    if name not in ORIGINS:
        raise DataError(f"There is no test set {name!r}. Choose from {', '.join(TEST_SETS)}.")
    return _frozen_lists()[name]


@cache
def _frozen_lists() -> dict[str, Any]:
    return json.loads(FROZEN.read_text(encoding="utf-8"))


@cache
def _rows(name: str) -> dict[str, Row]:
    return {row.key: row for row in ORIGINS[name].read()}
