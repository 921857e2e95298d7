import json

import pytest

from leaderboard.entry import Prediction
from leaderboard.intake.predictions import read_predictions
from leaderboard.scoring.outputs import cells
from solver.corpora import TEST_SETS, load_test_set
from solver.corpora.files import read_lines
from solver.corpora.readers import ape, cmath, math23k, mgsm, svamp
from solver.errors import SolverError
from solver.tables import write_table
from tests.leaderboard.boards import EN, ZH, answers, write_rows

pytestmark = pytest.mark.usefixtures("jobs_here")

FIRST, SECOND, THIRD = (row["id"] for row in answers(EN)[:3])


def read(path, sets=()):
    """As intake and the job read it together, with the notes of intake."""
    taken = read_predictions(path, sets)
    for name, unread in taken.unread.items():
        taken.predictions[name] |= {key: cells.read_row(*each[1:]) for key, each in unread.items()}
    return taken.predictions, " ".join(note.en for note in taken.notes)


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
        ({"answer": "5((7)/(10))"}, Prediction("57/10")),
        ({"answer": "((7)/(10))"}, Prediction("7/10", "7 ÷ 10")),
        ({"answer": "12-5"}, Prediction("7", "12 − 5")),
        ({"answer": "3,4"}, Prediction("17/5")),
        ({"answer": "1.234,5"}, Prediction("2469/2")),
        ({"answer": "１２"}, Prediction("12")),
        ({"answer": "5²"}, Prediction("25", "5^2")),
        ({"answer": "3.6万"}, Prediction("36000")),
        ({"answer": "2024-01-02"}, Prediction()),
        ({"answer": "(0.125)"}, Prediction()),
        ({"answer": "2-Jan"}, Prediction()),
        ({"answer": "#DIV/0!"}, Prediction()),
        ({"answer": "1e999999999"}, Prediction()),
        ({"expression": "⌊30 ÷ 4⌋"}, Prediction("7", "⌊30 ÷ 4⌋")),
        ({"expression": "ceil(30/4)"}, Prediction("8", "⌈30 ÷ 4⌉")),
        ({"answer": "30 mod 4"}, Prediction("2", "30 mod 4")),
        ({"answer": "gcd(12,180)"}, Prediction("12", "gcd(12, 180)")),
        ({"prediction": "lcm(4, 6)"}, Prediction("12", "lcm(4, 6)")),
        ({"pred": 5, "answer": 9}, Prediction("5")),
        ({"output": "8 × 7 = 56\nSo 56 fit in 8 boxes. \ufffd", "answer": 9}, Prediction("56")),
        ({"response": "The answer is 5.", "answer": 9, "equation": "4+5"}, Prediction("5")),
    ],
)
def test_a_row_gives_its_exact_value(tmp_path, row, expected):
    predictions, _ = read(write_rows(tmp_path / "rows.jsonl", [{"id": FIRST} | row]))
    assert predictions == {EN: {FIRST: expected}}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json", ".jsonl"])
def test_each_format_reads_the_same(tmp_path, suffix):
    write_table(path := tmp_path / f"rows{suffix}", ["ID", "Answer"], [[FIRST, 2.5], [SECOND, "1/3"]])
    assert read(path)[0] == {EN: {FIRST: Prediction("5/2"), SECOND: Prediction("1/3")}}


def test_with_semicolons_a_comma_is_the_decimal_mark_and_the_receipt_says_so(tmp_path):
    text = f"我的结果\r\n\r\n编号;答案\r\n{FIRST};2,5\r\n;\r\n {SECOND} ;1,125\r\n"
    (path := tmp_path / "rows.csv").write_text(text, encoding="utf-8-sig")
    predictions, notes = read(path)
    assert predictions == {EN: {FIRST: Prediction("5/2"), SECOND: Prediction("9/8")}}
    assert "1,125 in row 6 is read as the decimal 1.125" in notes


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
@pytest.mark.parametrize("other", ["3,4", "3.4", "1.234,5", "x"])
def test_one_cell_never_changes_how_another_is_read(tmp_path, suffix, other):
    rows = [[FIRST, "2,783"], [SECOND, other], [THIRD, "1.200"]]
    write_table(path := tmp_path / f"rows{suffix}", ["id", "answer"], rows)
    found = read(path)[0][EN]
    assert (found[FIRST].answer, found[THIRD].answer) == ("2783", "6/5")


def test_beside_the_gold_columns_the_prediction_is_scored_and_named(board):
    rows = [row | {"equation": row["answer"], "prediction": None} for row in answers(EN)]
    rows[0]["prediction"], rows[1]["prediction"] = rows[0]["answer"], -1
    entry = board.scored("A", rows)
    assert entry.results[EN].score.correct == 1
    assert entry.notes[0].en == "The column 'prediction' is scored. The column 'answer' is not read."


def test_a_column_can_be_named(board):
    rows = [row | {"my guess": row["answer"] if n < 3 else -1} for n, row in enumerate(answers(EN))]
    assert board.scored("A", rows, column="my guess").results[EN].score.correct == 3


def test_every_sets_published_answers_score_100(board, public_data):
    def lines(file, field):
        return {str(n): json.loads(line)[field] for n, line in enumerate(read_lines(file))}

    published = {
        "math23k": {record["id"]: record["ans"] for record in math23k._objects(math23k.TEST)},
        "ape": {record["id"]: record["ans"] for record in map(json.loads, read_lines(ape.file("test")))},
        "cmath": lines(cmath.FILE, "golden"),
        "msvamp": lines(svamp.FILE, "response"),
        "mgsm": {str(n): line.rpartition("\t")[2] for n, line in enumerate(read_lines(mgsm.file("en")))},
    }
    rows = []
    for name in TEST_SETS:  # the others publish a float, or in MathQA's case a formula
        written = published.get(name.rpartition("-")[0])
        for problem in load_test_set(name).problems:
            key = problem.id.partition("/")[2]
            rows.append({"id": problem.id, "answer": written[key] if written else float(problem.answer)})
    results = board.scored("Published", rows).results
    assert {name: each.score.percent for name, each in results.items()} == dict.fromkeys(TEST_SETS, 100)


def test_no_expression_is_worked_out_before_the_job(board, monkeypatch):
    slow = "+".join(["(7^350)^.3*0"] * 39)
    with monkeypatch.context() as patch:
        patch.setattr(cells, "parse", None)
        patch.setattr(cells, "read_output", None)
        board.submit_rows("Slow", [{"id": row["id"], "expression": slow} for row in answers(EN)])
    board.work()
    assert {each.answer for each in board.predictions("Slow")[EN].values()} == {"0"}


@pytest.mark.parametrize("nothing", [None, "", "null", "N/A", float("nan")])
def test_a_file_of_nulls_is_refused(board, nothing):
    with pytest.raises(SolverError, match="answers no problem"):
        board.submit_rows("Nulls", [row | {"answer": nothing} for row in answers()])
    assert board.entries() == []


def test_a_file_without_one_readable_value_fails_and_is_not_ranked(board):
    entry = board.scored("Words", [row | {"answer": "no idea"} for row in answers()])
    assert ("no readable answer" in entry.error, board.names()) == (True, [])


@pytest.mark.parametrize("chinese", [[], [{"answer": None}], [{"answer": "不知道"}]])
def test_a_set_that_the_file_never_answered_is_not_ranked_at_zero(board, chinese):
    entry = board.scored("A", answers(EN) + [answers(ZH)[0] | cell for cell in chinese], sets=["everyday"])
    assert (list(entry.results), board.standings()[0].unranked) == ([EN], "partial: 1 of 2 sets")
    assert ZH in entry.missing or any(ZH in note.en for note in entry.notes)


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
        (f"id,guess\n{FIRST},1\n", "no column named prediction"),
        (f'{{"id": "{FIRST}", "answer": 1}}\n{{"id": \n{{"id": "{SECOND}", "answer": 1}}\n', "row 2"),
    ],
)
def test_a_file_that_holds_no_predictions_says_why(tmp_path, content, reason):
    (path := tmp_path / ("rows.jsonl" if content.startswith("{") else "rows.csv")).write_text(content)
    with pytest.raises(SolverError, match=reason):
        read(path)


def test_unreadable_and_absent_rows_are_counted_in_notes(board):
    rows = [
        {"id": FIRST, "answer": "4"},
        {"id": SECOND, "expression": "open('made', 'w')"},
        {"id": THIRD, "expression": "1/0"},
    ]
    _, absent, unreadable = board.scored("A", rows).notes
    assert [each.answer for each in board.predictions("A")[EN].values()][:3] == ["4", "", ""]
    assert unreadable.en.endswith("wrong: 2. The first is row 2.")
    assert absent.en.endswith(f"wrong: {len(answers(EN)) - 3}.")


def test_only_the_chosen_sets_are_read(tmp_path):
    both, english = write_rows(tmp_path / "a.jsonl", answers()), write_rows(tmp_path / "b.jsonl", answers(EN))
    assert list(read(both, [ZH])[0]) == [ZH]
    with pytest.raises(SolverError, match=f"answers no problem of {ZH}"):
        read(english, [ZH])


def test_offline_a_file_for_a_public_set_names_the_missing_data(board, no_public_data):
    with pytest.raises(SolverError, match=r"AddSub.* is missing"):
        board.submit_rows("Offline", [{"id": "addsub-en/1", "answer": 1}])
