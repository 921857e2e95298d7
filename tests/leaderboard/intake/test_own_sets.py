"""The operator's own test sets."""

import json

import pytest

from leaderboard.intake.own_sets import read_set
from leaderboard.ui.compare_tab import comparison_html
from solver.errors import SolverError
from solver.tables import write_table

PROBLEMS = [
    ["Ann has 3 bags of 400 beads. How many beads?", "1,200"],
    ["一根绳子长1米，用去一半，还剩多少米？", "1/2米"],
]


def test_predictions_and_models_are_scored_on_an_added_set_as_its_own_suite(
    command, board, own_set, tiny_checkpoint
):
    printed = list(map(json.loads, command("problems", "--sets", "mine")[1].splitlines()))
    assert [(row["id"], list(row)) for row in printed] == [
        (row["id"], ["id", "set", "text"]) for row in own_set
    ]
    board.scored("File", own_set)
    assert command("submit", tiny_checkpoint, "--name", "Model", "--sets", "mine")[0] == 0
    shown = {row["name"]: row for row in json.loads(command("show", "--suite", "mine", "--json")[1])}
    assert (shown["File"]["mean"], shown["Model"]["scores"]["mine"]["total"]) == (66.667, 3)
    assert shown["File"]["rank"] and shown["Model"]["rank"]
    assert json.loads(command("compare", "File", "Model", "--json")[1])[0]["set"] == "mine"
    assert command("rescore")[0] == 0 and board["File"].results["mine"].score.correct == 2


def test_the_page_compares_on_a_private_set_without_its_answers(board, own_set):
    first, second = board.scored("A", own_set), board.scored("B", [own_set[0] | {"prediction": 560024}])
    html = comparison_html(board.path, first.id, second.id)
    assert "answers are private" in html and "560024" not in html


def test_a_name_keeps_its_problems_and_results_count_only_for_those(command, board, own_set, tmp_path):
    board.scored("A", own_set)
    write_table(other := tmp_path / "other.csv", ["text", "answer"], PROBLEMS)
    assert "another test set named 'mine'" in command("add-set", other, "--name", "Mine")[2]
    for path, rank in (other, None), (tmp_path / "mine.csv", 1):
        command("remove-set", "mine")
        command("add-set", path, "--name", "mine")
        assert board.standings("mine")[0].rank == rank


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json", ".jsonl"])
def test_each_format_gives_the_same_set(tmp_path, suffix):
    write_table(path := tmp_path / f"set{suffix}", ["题目", "Answer"], PROBLEMS)
    found = [(each.id, each.text, each.language, str(each.answer)) for each in read_set(path, "s")[0]]
    assert found == [("s/1", PROBLEMS[0][0], "en", "1200"), ("s/2", PROBLEMS[1][0], "zh", "1/2")]


@pytest.mark.parametrize("answer", ["1,200", "1.200"])
def test_with_semicolons_an_answer_that_has_two_readings_is_refused(tmp_path, answer):
    (path := tmp_path / "set.csv").write_text(f"text;answer\nHow many?;{answer}\n")
    with pytest.raises(SolverError, match="two ways"):
        read_set(path, "s")


def test_a_worked_answer_with_a_marked_end_is_read(tmp_path):
    write_table(
        path := tmp_path / "set.jsonl",
        ["question", "answer"],
        [[PROBLEMS[0][0], "3 * 400 = 1200\n#### 1,200"]],
    )
    assert read_set(path, "s")[0][0].answer == 1200


@pytest.mark.parametrize(
    ("name", "row", "reason"),
    [
        ("s", ["b", "How many?", ""], "row 3: the answer '' is not one number"),
        ("s", ["b", "How many?", "yes"], "row 3: the answer 'yes' is not one number"),
        ("s", ["b", "How many?", "12个；15个"], "is not one number"),
        ("s", ["b", "How many?", "2-Jan"], "is not one number"),
        ("s", ["b", "", "4"], "row 3: the id or the text is empty"),
        ("s", ["a", "How many?", "4"], "row 3: the id 'a' is repeated"),
        ("Paper", ["b", "How many?", "4"], "standard set or suite"),
        ("a/b", ["b", "How many?", "4"], "letters, digits"),
    ],
)
def test_a_bad_row_or_name_is_refused(tmp_path, name, row, reason):
    write_table(path := tmp_path / "set.csv", ["id", "text", "answer"], [["a", *PROBLEMS[0]], row])
    with pytest.raises(SolverError, match=reason):
        read_set(path, name)
