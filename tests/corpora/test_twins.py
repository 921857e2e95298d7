import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.corpora.records import Row
from solver.corpora.twins.index import TwinIndex
from solver.corpora.twins.overlap import OverlapIndex
from solver.corpora.twins.placement import hold_out, twin_keys

ENGLISH = (
    "Nora stacked 14 crates in the cellar and carried 5 of them up to her attic. How many crates remain?"
)
CHINESE = "小明在地窖里堆了14个木箱，又把其中5个搬到阁楼上，地窖里还剩多少个木箱？"
UNRELATED = "A ferry sails 14 miles in 5 hours. How many miles does it sail in an hour?"


@pytest.mark.parametrize(
    "text",
    [
        "Omar stacked thirty crates in the cellar and carried 9 of them up to his attic. "
        "How many crates remain?",
        "nora stacked 8 crates in the cellar and carried 2 of them up to her attic . "
        "how many crates remain ?",
        "Nora stacked 9 crates in the cellar and carried 3 of them up to her attic. What fraction was moved?",
        "Of the 14 crates stacked in a cellar, Nora took 5 up to her attic. How many crates are left there?",
        "王老师在地窖里堆了二十个木箱，又把其中８个搬到阁楼上．地窖里还剩多少个木箱．",
        "小红在地窖里堆了30个木箱，又把其中6个搬到阁楼上，被挪走的数量占全部的百分之几？",
    ],
    ids=["names", "tokenised", "question", "reworded", "zh-names", "zh-question"],
)
def test_a_twin_is_found(text):
    assert TwinIndex([ENGLISH, CHINESE]).twins_among(
        [UNRELATED, text, "", "渡船5小时行14千米，每小时行多少？"]
    ) == {1}


def test_a_twin_takes_its_translation_and_its_story_with_it():
    rows = [
        Row("a", "Other words.", translation=CHINESE, story="s"),
        Row("b", "More.", story="s"),
        Row("c", "C."),
    ]
    assert twin_keys(rows, TwinIndex([CHINESE])) == {"a", "b"}


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_dev_split_takes_whole_groups_whatever_the_order(size):
    rows = [Row("a", ENGLISH), Row("b", ENGLISH.replace("14", "9")), Row("c", UNRELATED), Row("d", CHINESE)]
    held = hold_out(rows, size, barred={"d"})
    assert held == hold_out(rows[::-1], size, barred={"d"})
    assert len(held) >= size
    assert held in ({"a", "b"}, {"c"}, {"a", "b", "c"})


SETS = st.lists(st.frozensets(st.sampled_from("abcdefghijkl")), min_size=1, max_size=12)


@given(SETS, SETS, st.sampled_from([0.5, 0.75, 0.8]))
def test_the_fast_search_finds_what_comparing_all_pairs_finds(queries, indexed, threshold):
    assert set(OverlapIndex(indexed, threshold).pairs(queries)) == {
        (row, column)
        for row, one in enumerate(queries)
        for column, other in enumerate(indexed)
        if one and len(one & other) / len(one | other) >= threshold
    }
