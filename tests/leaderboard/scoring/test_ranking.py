from dataclasses import replace

import pytest

from leaderboard.scoring.ranking import View, standings
from solver.corpora import PAPER_SUITE
from tests.leaderboard.boards import made_up, score


def ranks(*entries, **view):
    return [(row.entry.name, row.rank) for row in standings(entries, View(**view))]


def with_result(entry, name, **change):
    return replace(entry, results=entry.results | {name: replace(entry.results[name], **change)})


def test_entries_are_ranked_by_their_mean_and_equal_ones_share_a_rank():
    entries = made_up("Low", 20), made_up("High", 80), made_up("Also high", 80), made_up("Top", 90)
    assert ranks(*entries) == [("Top", 1), ("High", 2), ("Also high", 2), ("Low", 4)]


def test_each_set_weighs_the_same_in_a_mean_whatever_its_size():
    entry = made_up("A", {name: 80 if name.endswith("-zh") else 40 for name in PAPER_SUITE})
    [row] = standings([with_result(entry, "math23k-zh", score=score(0, 10_000))], View())
    assert (row.mean, row.zh, row.en) == (50, 60, 40)


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (made_up("Apart", dict.fromkeys(PAPER_SUITE[:7], 99)), "partial: 7 of 8 sets"),
        (made_up("Apart", 99, seen_sets=["addsub-en"]), "has seen addsub-en"),
        (made_up("Apart", 99, seen_sets=["math23k-en"]), "has seen math23k-en"),
        (with_result(made_up("Apart", 99), "addsub-zh", set_hash="older"), "another version"),
        (with_result(made_up("Apart", 99), "addsub-zh", scorer_version=0), "another version"),
    ],
)
def test_a_partial_contaminated_or_outdated_entry_is_shown_below_without_a_rank(entry, reason):
    first, second = standings([entry, made_up("Complete", 10)], View())
    assert (first.entry.name, first.rank, second.entry.name, second.rank) == ("Complete", 1, "Apart", None)
    assert reason in second.unranked


def test_a_partial_run_has_a_mean_only_where_it_is_complete():
    [row] = standings([made_up("A", {name: 50 for name in PAPER_SUITE if name.endswith("-zh")})], View())
    assert (row.mean, row.zh, row.en) == (None, 50, None)


def test_each_suite_ranks_on_its_own_sets():
    paper, wide = made_up("Paper", 50, seen_sets=["mgsm-en"]), made_up("Wide", 40, "wide")
    assert ranks(paper, wide) == [("Paper", 1), ("Wide", None)]
    assert ranks(paper, wide, suite="wide") == [("Wide", 1), ("Paper", None)]


def test_an_entry_that_took_another_suite_says_so_with_its_mean():
    [row] = standings([made_up("A", 45, "everyday")], View())
    assert row.unranked == "not run on this suite; scored on everyday 45.0"


@pytest.mark.parametrize(
    ("order", "names"),
    [
        ("", "baC"),
        ("+name", "abC"),
        ("name", "Cba"),
        ("parameters", "Cba"),
        ("+parameters", "bCa"),
        ("+set:addsub-en", "Cab"),
    ],
)
def test_rows_are_sorted_by_any_column_and_those_without_a_value_come_last(order, names):
    entries = made_up("a", 50), made_up("b", 60, parameters=1), made_up("C", 40, parameters=2)
    assert "".join(name for name, _ in ranks(*entries, order=order)) == names


def test_a_filter_ranks_anew_and_a_search_keeps_each_rank():
    entries = (
        made_up("Claimed", 90, kind="predictions"),
        made_up("Big", 70, description="Trained on 很多 stories"),
        made_up("Strict", 50, track="papers"),
    )
    assert ranks(*entries, track="papers") == [("Strict", 1)]
    assert ranks(*entries, self_reported=False) == [("Big", 1), ("Strict", 2)]
    assert ranks(*entries, search="STORIES 很多") == [("Big", 2)]


def test_counting_only_unseen_problems_can_change_the_order():
    parrot = with_result(made_up("Parrot", 52), "mathqa-en", unseen=score(0))
    assert ranks(parrot, made_up("Honest", 50)) == [("Parrot", 1), ("Honest", 2)]
    assert ranks(parrot, made_up("Honest", 50), unseen_only=True) == [("Honest", 1), ("Parrot", 2)]


def test_agreement_pools_the_pairs_that_lie_within_the_suite():
    entry = made_up("A", 50, "wide")
    for name, pairs in {"mgsm-en": score(10, 10), "msvamp-en": score(20, 90), "math23k-en": score(0)}.items():
        entry = with_result(entry, name, agreement=pairs)
    assert standings([entry], View("wide"))[0].agreement == 30
