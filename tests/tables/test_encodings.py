import pytest

from solver.errors import FileError
from tests.tables.samples import HEADER, PROBLEMS, ROPE, ROWS, SHELLS, column, csv_text, faults, save


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    text = csv_text([HEADER, *ROWS], lineterminator=line_end)
    assert column(save(tmp_path, "a.csv", text, encoding)) == PROBLEMS


SHORT_FILES = [
    (ROPE, "gbk"),
    (ROPE, "utf-16-le"),
    (ROPE, "utf-16-be"),
    ("一根繩子長7米，平均剪成2段，每段長多少米？", "gbk"),
    ("一根繩子長7米，平均剪成2段，每段長多少米？", "big5"),
    ("甲数是30，乙数比甲数大4，求乙数。", "gbk"),
    ("Leo’s jar holds 9 coins and Ada’s holds 4. How many in all?", "cp1252"),
    ("Leo’s jar holds 9 coins and Ada’s holds 4. How many in all?", "gbk"),
    ("A café sells ½ a pie for £3. What do 4 pies cost?", "cp1252"),
    ("12×3=", "utf-8"),
    ("求15和20的差，再算36÷4＝", "gbk"),
    ("5的3倍是多少？", "big5"),
    ("一盒有6顆糖，4盒有幾顆？", "big5"),
]


@pytest.mark.parametrize(("text", "encoding"), SHORT_FILES)
def test_one_line_is_enough_to_tell_the_encoding(tmp_path, text, encoding):
    assert column(save(tmp_path, "a.txt", text, encoding)) == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "cp1252"])
def test_a_page_of_sums_has_no_words_to_tell_its_encoding_by(tmp_path, encoding):
    sums = [f"{number}{sign}{number % 7 + 2}=" for number in range(20, 26) for sign in "×÷+"]
    assert column(save(tmp_path, "a.txt", "\n".join(sums), encoding)) == sums


def test_chinese_that_starts_late_in_a_file_still_decides(tmp_path):
    assert column(save(tmp_path, "a.txt", f"{SHELLS}\n" * 2000 + ROPE, "gbk"))[-1] == ROPE


def test_a_damaged_byte_costs_only_its_row_once_the_encoding_is_named(tmp_path):
    content = f"{ROPE}\n".encode() + b"Tom has 1\xff2 pens. How many?\n" + ROPE.encode()
    assert faults(save(tmp_path, "a.txt", content), encoding="utf-8") == [None, "damaged-text", None]


def test_an_unknown_encoding_is_refused_until_it_is_named(tmp_path):
    text = "У Маши было 12 яблок, она съела 5. Сколько осталось?"
    path = save(tmp_path, "a.txt", text, "cp1251")
    with pytest.raises(FileError, match="encoding") as refusal:
        column(path)
    assert refusal.value.option == "encoding"
    assert column(path, encoding="cp1251") == [text]


@pytest.mark.parametrize("name", ["klingon", "zlib"])
def test_a_wrong_encoding_name_is_explained(tmp_path, name):
    with pytest.raises(FileError, match=f"cannot be read as '{name}'"):
        column(save(tmp_path, "a.txt", SHELLS), encoding=name)


def test_what_copying_leaves_behind_is_dropped(tmp_path):
    text = f"```text\n\x1b[32m{SHELLS}\x1b[0m\x00\n\ufeff{ROPE}\n```\n\x1a"
    assert column(save(tmp_path, "a.txt", text)) == [SHELLS, ROPE]
