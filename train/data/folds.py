"""Five-fold cross-validation over all of Math23K, its dev and test problems included."""

import hashlib
from typing import NamedTuple

from solver.corpora import Problem, Split, load_split, load_test_set
from train.settings import FOLDS

SOURCE = "math23k"
SEEN_TEST_SETS = ("math23k-zh", "math23k-en")
DEV_SIZE = 1000


class Fold(NamedTuple):
    train: Split
    dev: list[Problem]  # from the other four folds, so that the held-out one never picks the checkpoint
    held_out: list[Problem]


def load_fold(number: int) -> Fold:
    """`number` is from 1 to FOLDS. The folds depend on the problems' ids alone."""
    train = load_split(SOURCE, "train")
    problems = [*train.problems, *load_split(SOURCE, "dev").problems, *load_test_set("math23k-zh").problems]
    problems.sort(key=lambda problem: hashlib.sha256(problem.id.rpartition("/")[2].encode()).digest())
    others = [problem for place, problem in enumerate(problems) if place % FOLDS != number - 1]
    training = Split(others[DEV_SIZE:], train.dropped, train.files)
    return Fold(training, others[:DEV_SIZE], problems[number - 1 :: FOLDS])
