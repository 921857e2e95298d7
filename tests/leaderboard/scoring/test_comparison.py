import pytest

from leaderboard.errors import LeaderboardError
from leaderboard.scoring import comparison
from leaderboard.storage.database import connect
from leaderboard.ui.compare_tab import comparison_html
from tests.leaderboard.boards import EN, ZH, answers

pytestmark = pytest.mark.usefixtures("jobs_here")


def compare(board, first, second):
    with connect(board.path) as db:
        return comparison.compare(db, board[first], board[second])


def test_each_set_gets_an_exact_paired_test_on_the_problems_that_differ(board):
    board.scored("A", answers(ZH)[:30] + answers(EN)[:20])
    board.scored("B", answers(ZH)[:20] + answers(EN)[2:21])
    chinese, english = compare(board, "A", "B")
    assert [each.problem_id for each in chinese.differences] == [row["id"] for row in answers(ZH)[20:30]]
    assert (chinese.only_first, chinese.only_second, chinese.significant) == (10, 0, True)
    assert (chinese.p_value, chinese.adjusted_p_value) == pytest.approx((2 / 2**10, 4 / 2**10))
    assert (english.only_first, english.only_second, english.p_value, english.significant) == (2, 1, 1, False)


def test_equal_marks_differ_nowhere(board):
    board.scored("A", answers(EN, right=9))
    board.scored("B", answers(EN)[:9])
    [compared] = compare(board, "A", "B")
    assert (compared.differences, compared.p_value) == ([], 1)


def test_holms_adjustment_keeps_the_order_of_the_p_values():
    assert comparison.holm([0.04, 0.01, 0.03, 0.6, 0.7]) == pytest.approx([0.12, 0.05, 0.12, 1, 1])


def test_other_sets_or_other_versions_are_not_compared(board):
    board.scored("Chinese", answers(ZH))
    board.scored("English", answers(EN))
    older = board.scored("Older", answers(EN, right=5))
    with connect(board.path) as db:
        db.table("results").update((older.id, EN), {"scorer_version": 0})
    for other in "Chinese", "Older":
        with pytest.raises(LeaderboardError, match="share no test set"):
            compare(board, "English", other)


def test_the_differing_problems_are_drawn_as_trees_ten_to_a_page(board):
    rows = [{"id": row["id"], "expression": f"{row['answer']} + 0"} for row in answers(EN)[:13]]
    first, second = board.scored("A", rows), board.scored("B", answers(EN, right=1))
    pages = [comparison_html(board.path, first.id, second.id, EN, page) for page in (0, 1, 99)]
    assert [page.count("mwp-tree-frame") for page in pages] == [10, 2, 2]
    assert pages[0].count("self-reported") == 2 + 2 * 10
    assert rows[0]["id"] not in "".join(pages) and rows[12]["id"] in pages[1]
