import json
from fractions import Fraction

import pytest

from solver.corpora import (
    EVERYDAY_SUITE,
    PAPER_SUITE,
    TEST_SETS,
    frozen_hash,
    load_homework,
    load_test_set,
    unseen_ids,
)
from solver.corpora.freeze import member_lists
from solver.corpora.suites import FROZEN
from solver.text import detect_language

WHOLE = {"math23k": 1000, "addsub": 395, "singleop": 562, "multiarith": 600, "msvamp": 1000, "mgsm": 250}


@pytest.mark.parametrize("name", EVERYDAY_SUITE)
def test_the_everyday_sets_need_no_data(supply, name):
    problems = load_test_set(name).problems
    assert len(problems) == 100
    assert len({problem.kind for problem in problems}) == 10
    assert all(problem.expression for problem in problems)


def test_the_homework_set_needs_no_data_and_is_not_on_the_leaderboard(supply):
    rows = load_homework()
    assert [sum(row.language == language for row in rows) for language in ("zh", "en")] == [120, 120]
    assert len({row.kind for row in rows}) == 11
    assert {type(answer) for row in rows for answer in row.answers} == {Fraction}
    assert not any(name.startswith("homework") for name in TEST_SETS)


@pytest.mark.parametrize(("family", "size"), WHOLE.items())
def test_both_languages_hold_every_published_problem_in_pairs(public_data, family, size):
    chinese, english = (load_test_set(f"{family}-{language}").problems for language in ("zh", "en"))
    assert len({problem.pair for problem in chinese}) == size
    assert [(one.pair, one.answer) for one in chinese] == [(one.pair, one.answer) for one in english]


def test_ids_are_unique_and_sets_are_as_frozen(public_data):
    sets = [load_test_set(name) for name in TEST_SETS]
    ids = [problem.id for test_set in sets for problem in test_set.problems]
    assert len(set(ids)) == len(ids)
    assert len(PAPER_SUITE) == 8
    for test_set in sets:
        assert test_set.hash == frozen_hash(test_set.name)
        assert detect_language(test_set.problems[0].text) == test_set.language
        assert unseen_ids(test_set.name) <= {problem.id for problem in test_set.problems}


def test_most_of_mathqa_but_little_of_math23k_repeats_training(public_data):
    assert 0.2 < len(unseen_ids("mathqa-en")) / len(load_test_set("mathqa-en").problems) < 0.3
    assert 900 < len(unseen_ids("math23k-zh")) < 950


def test_the_frozen_lists_are_what_the_script_makes(public_data):
    made, shipped = member_lists(), json.loads(FROZEN.read_text(encoding="utf-8"))
    # A fuller copy of MathQA's training file may repeat a few more test problems.
    seen_now, seen_then = (set(lists["mathqa-en"].pop("seen").split()) for lists in (made, shipped))
    assert len(seen_now ^ seen_then) < 20
    assert made == shipped
