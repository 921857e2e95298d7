import pytest

from solver.errors import FileError
from solver.tables import read_table
from tests.tables.samples import (
    ANSWERS,
    EGGS,
    HEADER,
    PROBLEMS,
    ROPE,
    ROWS,
    SHELLS,
    column,
    csv_text,
    faults,
    save,
    sheet_of,
)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt", "a"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
def test_the_delimiter_is_found_whatever_the_name(tmp_path, name, delimiter):
    path = save(tmp_path, name, csv_text([HEADER, *ROWS], delimiter=delimiter))
    assert (column(path), column(path, "answer")) == (PROBLEMS, ANSWERS)


@pytest.mark.parametrize(
    "header",
    [
        ["id", "problem", "answer"],
        ["序号", "题目", "答案"],
        ["题号", "问 题：", "参考答案"],
        ["Question No.", " QUESTIONS ", "Answer (units)"],
        ["#", "题目 / Question", "答案 Answer"],
        ["Question", "Problem", "Correct_Answer"],
        ["Question", "Wording", "Answer"],
        ["", "Aufgabe", "Answer"],
    ],
)
def test_headers_as_people_write_them(tmp_path, header):
    path = save(tmp_path, "a.csv", csv_text([header, *ROWS]))
    assert (column(path), column(path, "answer")) == (PROBLEMS, ANSWERS)


@pytest.mark.parametrize(
    "rows",
    [
        [["Grade 3, week 5"], [], HEADER, *ROWS],
        [["Questions", "", ""], ["Name:", "", "Date: 3 May"], HEADER, *ROWS],
        [HEADER, [], ROWS[0], ["", " ", ""], *ROWS[1:], [], []],
        [HEADER, ROWS[0], HEADER, *ROWS[1:]],
        [HEADER, *ROWS, ["Total", "", 1772.5]],
        [["", *row, ""] for row in [HEADER, *ROWS]],
        [["sep=,"], HEADER, *ROWS],
    ],
)
def test_rows_that_are_not_problems_are_passed_over(tmp_path, rows):
    path = save(tmp_path, "a.csv", csv_text(rows))
    assert (column(path), column(path, "answer")) == (PROBLEMS, ANSWERS)


def test_rows_keep_the_numbers_that_a_spreadsheet_shows(tmp_path):
    path = save(tmp_path, "a.csv", csv_text([["Week 5"], HEADER, [1, "Ann has 2.\nHow many?"], [], ROWS[1]]))
    assert [row.row for row in sheet_of(path).problems] == [3, 5]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("kept", [slice(0, 3), slice(0, 2), slice(1, 3), slice(1, 2)])
@pytest.mark.parametrize("title", [[], [["三年级数学练习"]]])
def test_without_a_header_the_problems_are_found_by_content(tmp_path, delimiter, kept, title):
    path = save(tmp_path, "a.csv", csv_text([*title, *(row[kept] for row in ROWS)], delimiter=delimiter))
    assert column(path) == PROBLEMS
    assert [[line.text] for line in sheet_of(path).skipped] == title


@pytest.mark.parametrize("header", [[], ["Question"], ["Aufgabe"]])
def test_commas_in_a_single_unquoted_column_stay_in_their_sentences(tmp_path, header):
    problems = [
        SHELLS,
        EGGS,
        "Today, 2,400 people came and 300 left. How many stayed?",
        "有5个梨,吃了2个,还剩几个?",
    ]
    assert column(save(tmp_path, "a.csv", "\n".join([*header, *problems]))) == problems


def test_a_bad_first_row_is_not_mistaken_for_a_header(tmp_path):
    problems = ["There is no number in this one.", *PROBLEMS]
    assert column(save(tmp_path, "a.csv", csv_text([text] for text in problems))) == problems


@pytest.mark.parametrize("header", [[], [["题目", "Question"]]])
def test_two_columns_of_problems_need_a_choice(tmp_path, header):
    path = save(tmp_path, "a.csv", csv_text([*header, [ROPE, SHELLS], [ROPE, EGGS]]))
    with pytest.raises(FileError, match=r"Several columns could hold the problem: A.*B") as refusal:
        column(path)
    assert refusal.value.option == "columns.problem"
    for choice in ["B", "2", *(["question"] if header else [])]:
        assert column(path, columns={"problem": choice}) == [SHELLS, EGGS]


def test_a_column_that_does_not_exist_lists_those_that_do(tmp_path):
    with pytest.raises(FileError, match=r'no column "Story".*"Question"'):
        column(save(tmp_path, "a.csv", csv_text([HEADER, *ROWS])), columns={"problem": "Story"})


def test_the_key_wins_over_a_pupils_answer(tmp_path):
    path = save(tmp_path, "a.csv", csv_text([["Question", "Answer", "Correct answer"], [SHELLS, 18, 19]]))
    assert column(path, "answer") == ["19"]
    assert column(path, "answer", columns={"answer": "Answer"}) == ["18"]


def test_a_row_with_extra_cells_leaves_the_others_alone(tmp_path):
    lines = ["Question,Answer", f"{ROPE},3.5", f"{SHELLS},19", f'"{EGGS}",1750']
    path = save(tmp_path, "a.csv", "\n".join(lines))
    assert faults(path) == [None, "extra-cells", None]
    with pytest.raises(FileError, match=r"a\.csv, row 3: This row has more cells"):
        list(read_table(path, columns={"text": ["question"]}, required=["text"]))


@pytest.mark.parametrize("last", [f'"{EGGS}",1750', f"{ROPE},3.5"])
def test_a_stray_quotation_mark_never_swallows_rows_in_silence(tmp_path, last):
    lines = ["Question,Answer", '"Never closed: 2 and 3?,5', f"{ROPE},3.5", last]
    with pytest.raises(FileError, match="quotation mark in row 2"):
        column(save(tmp_path, "a.csv", "\n".join(lines)))


def test_another_kind_of_table_names_its_own_columns(tmp_path):
    wanted = {
        "columns": {"id": ["id"], "answer": ["answer"], "expression": ["expression"]},
        "required": ["id"],
    }
    table = read_table(save(tmp_path, "a.csv", "My run\nID;Answer\nset/1;7/2\n"), **wanted)
    assert [row.values for row in table] == [{"id": "set/1", "answer": "7/2"}]
    with pytest.raises(FileError, match='No column is headed "id"; the file has "set/1"'):
        read_table(save(tmp_path, "b.csv", "set/1,7\n"), **wanted)
