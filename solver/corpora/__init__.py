"""Public data sets, read into one kind of record. See docs/data.md."""

from solver.corpora.homework import Homework, load_homework
from solver.corpora.records import Problem, Split, TestSet
from solver.corpora.splits import SOURCES, data_report, load_split
from solver.corpora.suites import (
    EVERYDAY_SUITE,
    PAPER_SUITE,
    TEST_SETS,
    WIDE_SUITE,
    frozen_hash,
    load_test_set,
    unseen_ids,
)
from solver.corpora.targets.fitting import fit_expression
from solver.corpora.twins.placement import remove_twins

__all__ = [
    "EVERYDAY_SUITE",
    "PAPER_SUITE",
    "SOURCES",
    "TEST_SETS",
    "WIDE_SUITE",
    "Homework",
    "Problem",
    "Split",
    "TestSet",
    "data_report",
    "fit_expression",
    "frozen_hash",
    "load_homework",
    "load_split",
    "load_test_set",
    "remove_twins",
    "unseen_ids",
]
