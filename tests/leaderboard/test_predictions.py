import pytest

from leaderboard.entry import Prediction
from leaderboard.intake.predictions import read_predictions
from solver.errors import SolverError
from solver.tables import write_table
from tests.leaderboard.boards import EN, ZH, answers, write_rows

FIRST, SECOND, THIRD = (row["id"] for row in answers(EN)[:3])


def read(path, sets=()):
    warnings = []
    return read_predictions(path, sets, warnings.append), warnings


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"answer": 3.5}, Prediction("7/2")),
        ({"answer": 0}, Prediction("0")),
        ({"answer": 1e-05}, Prediction("1/100000")),
        ({"answer": "-7/2"}, Prediction("-7/2")),
        ({"answer": "+5"}, Prediction("5")),
        ({"answer": "85%"}, Prediction("17/20")),
        ({"answer": "1,200"}, Prediction("1200")),
        ({"answer": "12个"}, Prediction("12")),
        ({"prediction": "(3+4)*2"}, Prediction("14", "(3 + 4) × 2")),
        ({"expression": "x=8*7"}, Prediction("56", "8 × 7")),
        ({"expression": "8*7=50"}, Prediction("56", "8 × 7")),
        ({"answer": "56", "expression": "8*7"}, Prediction("56", "8 × 7")),
        ({"answer": "50", "expression": "8*7"}, Prediction("50")),
        ({"answer": None, "expression": "8*7"}, Prediction("56", "8 × 7")),
        ({"answer": None}, Prediction()),
        ({"answer": float("nan")}, Prediction()),
    ],
)
def test_a_row_gives_its_exact_value(tmp_path, row, expected):
    predictions, _ = read(write_rows(tmp_path / "rows.jsonl", [{"id": FIRST} | row]))
    assert predictions == {EN: {FIRST: expected}}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json", ".jsonl"])
def test_each_format_reads_the_same(tmp_path, suffix):
    write_table(path := tmp_path / f"rows{suffix}", ["ID", "Answer"], [[FIRST, 2.5], [SECOND, "1/3"]])
    assert read(path)[0] == {EN: {FIRST: Prediction("5/2"), SECOND: Prediction("1/3")}}


def test_a_spreadsheet_with_a_title_semicolons_and_decimal_commas_is_read(tmp_path):
    text = f"我的结果\r\n\r\n编号;答案\r\n{FIRST};2,5\r\n;\r\n {SECOND} ;1.200\r\n"
    (path := tmp_path / "rows.csv").write_text(text, encoding="gbk")
    assert read(path)[0] == {EN: {FIRST: Prediction("5/2"), SECOND: Prediction("1200")}}


def test_decimal_commas_in_a_workbooks_text_leave_its_numbers_alone(tmp_path):
    write_table(path := tmp_path / "rows.xlsx", ["id", "answer"], [[FIRST, "2,5"], [SECOND, 1.125]])
    assert read(path)[0] == {EN: {FIRST: Prediction("5/2"), SECOND: Prediction("9/8")}}


@pytest.mark.parametrize(
    ("ids", "reason"),
    [
        ([FIRST, SECOND, FIRST], "row 3: the id .* is repeated from row 1"),
        ([FIRST, f"{EN}/nothing"], "row 2: unknown id"),
        ([FIRST, "17"], "row 2: unknown id '17'"),
        ([FIRST, ""], "row 2: unknown id ''"),
    ],
)
def test_a_repeated_or_unknown_id_is_refused_by_row_and_nothing_is_stored(board, ids, reason):
    with pytest.raises(SolverError, match=reason):
        board.submit_rows("Bad", [{"id": each, "answer": 1} for each in ids])
    assert board.entries() == []


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "empty"),
        (f"id,guess\n{FIRST},1\n", "neither an answer nor an expression"),
        (f'{{"id": "{FIRST}", "answer": 1}}\n{{"id": \n{{"id": "{SECOND}", "answer": 1}}\n', "row 2"),
    ],
)
def test_a_file_that_holds_no_predictions_says_why(tmp_path, content, reason):
    (path := tmp_path / ("rows.jsonl" if content.startswith("{") else "rows.csv")).write_text(content)
    with pytest.raises(SolverError, match=reason):
        read(path)


def test_unreadable_and_absent_rows_are_counted_in_warnings(tmp_path):
    rows = [
        {"id": FIRST, "answer": ""},
        {"id": SECOND, "expression": "open('made', 'w')"},
        {"id": THIRD, "expression": "1/0"},
    ]
    predictions, (unreadable, absent) = read(write_rows(tmp_path / "rows.jsonl", rows))
    assert [each.answer for each in predictions[EN].values()] == ["", "", ""]
    assert "wrong: 3. The first is row 1" in unreadable
    assert absent.endswith(f"wrong: {len(answers(EN)) - 3}.")


def test_the_chosen_sets_are_scored_whether_or_not_the_file_answers_them(tmp_path):
    both, english = write_rows(tmp_path / "a.jsonl", answers()), write_rows(tmp_path / "b.jsonl", answers(EN))
    assert list(read(both, [ZH])[0]) == [ZH]
    assert read(english, [ZH, EN])[0][ZH] == {}
    with pytest.raises(SolverError, match=f"answers no problem of {ZH}"):
        read(english, [ZH])


def test_offline_a_file_for_a_public_set_names_the_missing_data(board, no_public_data):
    with pytest.raises(SolverError, match=r"AddSub.* is missing"):
        board.submit_rows("Offline", [{"id": "addsub-en/1", "answer": 1}])
