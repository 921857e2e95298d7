import json
import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.errors import FileError
from tests.tables.samples import (
    HEADER,
    ROWS,
    SHELLS,
    column,
    csv_text,
    save,
    save_workbook,
    sheet_of,
    workbook,
)


def test_a_file_over_20_mb(tmp_path):
    path = save(tmp_path, "a.txt", SHELLS)
    with path.open("ab") as file:
        file.truncate(20 * 2**20 + 1)
    with pytest.raises(FileError, match="larger than 20 MB"):
        column(path)


def test_10_000_problems_are_read_and_one_more_is_not(tmp_path):
    text = "Question,Answer\n" + "2 + 3?,5\n" * 10_000
    assert len(column(save(tmp_path, "a.csv", text))) == 10_000
    with pytest.raises(FileError, match="more than 10,000 rows"):
        column(save(tmp_path, "a.csv", text + "2 + 3?\n"))


@pytest.mark.parametrize("count", [6, 100])
def test_the_row_limit_holds_in_every_format(tmp_path, count):
    paths = [
        save(tmp_path, "a.txt", f"{SHELLS}\n" * count),
        save(tmp_path, "a.json", json.dumps([SHELLS] * count)),
        save(tmp_path, "a.jsonl", (json.dumps({"text": SHELLS}) + "\n") * count),
        save_workbook(tmp_path, workbook(Week=[HEADER, *[ROWS[0]] * count])),
    ]
    for path in paths:
        with pytest.raises(FileError, match="more than 5 rows"):
            sheet_of(path, max_rows=5)


def test_a_small_workbook_that_expands_too_far(tmp_path):
    book = workbook(Week=[HEADER, *ROWS])
    book.active["XFD1048576"] = 1  # the library would set aside memory for every cell up to this one
    with pytest.raises(FileError, match="expands past"):
        column(save_workbook(tmp_path, book))


@pytest.mark.parametrize(("name", "text"), [("a.csv", ","), ("a.json", "[],"), ("a.txt", "\n")])
def test_millions_of_empty_cells(tmp_path, name, text):
    with pytest.raises(FileError, match="cells, counting empty ones"):
        column(save(tmp_path, name, text * 2_200_000))


def test_a_missing_library_is_named(tmp_path, monkeypatch):
    path = save_workbook(tmp_path, workbook(Week=[HEADER, *ROWS]))
    monkeypatch.setattr("solver.tables.records.find_spec", lambda _: None)
    assert column(save(tmp_path, "a.csv", SHELLS)) == [SHELLS]
    with pytest.raises(FileError, match="pip install python-calamine"):
        column(path)


def test_a_workbook_cut_short(tmp_path):
    whole = save_workbook(tmp_path, workbook(Week=[HEADER, *ROWS])).read_bytes()
    with pytest.raises(FileError, match="damaged"):
        column(save(tmp_path, "a.xlsx", whole[:2000]))


def test_a_damaged_word_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", "<document/>")
    with pytest.raises(FileError, match="damaged"):
        column(tmp_path / "a.docx")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"", "empty"),
        ("empty.xlsx", b"", "empty"),
        ("header.csv", b"Question,Answer\n,\n", "nothing under its header"),
        ("old.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "XLS"),
        ("a.pdf", b"%PDF-1.7", "PDF"),
        ("noise.txt", random.Random(0).randbytes(5000), "not text"),
        ("marks.csv", b"Name,Mark\nAnn,7\n", 'No column is headed "question"'),
        ("wide.csv", csv_text([HEADER, ROWS[0] + [1] * 300]), "more than 256 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_the_message_names_the_file_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(FileError, match=f"{name}: .*{cause}"):
        column(save(tmp_path, name, content))


def test_a_missing_file_or_a_folder(tmp_path):
    for path in tmp_path / "absent.csv", tmp_path:
        with pytest.raises(FileError, match="Cannot read"):
            column(path)


PIECES = [*'\n\n\n,,;\t"[]{}:\x00①', "Question", "Answer", "1. ", "2.5", "sep=", '"text"', "Answer: ", SHELLS]
PIECES += ["(1)", "A. ", "B. ", "3+5=", "  ", "答案", "解：", "一、", "# ", "Answer key\n", "2. ", "?", "7"]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["a.csv", "a.txt", "a.json"]))
def test_any_text_is_read_or_refused(tmp_path_factory, pieces, name):
    try:
        sheet = sheet_of(save(tmp_path_factory.getbasetemp(), name, "".join(pieces)))
    except FileError:
        return
    assert {len(problem.cells) for problem in sheet.problems} == {len(sheet.header)}
