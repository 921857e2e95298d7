import zipfile
from datetime import datetime

import pytest

from solver.errors import FileError
from tests.tables.samples import (
    ANSWERS,
    HEADER,
    PROBLEMS,
    ROWS,
    SHELLS,
    column,
    save_workbook,
    sheet_of,
    workbook,
)


def test_a_table_below_a_merged_title_and_off_the_corner(tmp_path):
    book = workbook(Week=[["三年级数学 第5周"], [], *([None, *row] for row in [HEADER, *ROWS])])
    book.active.merge_cells("A1:D1")
    book.active["H900"].number_format = "0.00"
    path = save_workbook(tmp_path, book)
    assert (column(path), column(path, "answer")) == (PROBLEMS, ANSWERS)
    assert [row.row for row in sheet_of(path).problems] == [4, 5, 6]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.85, "0%", "0.85"),
        (85, '0"%"', "85"),
        (0.1 + 0.2, "General", "0.3"),
        (1200, "#,##0", "1200"),
        (1e-7, "General", "0.0000001"),
        (datetime(2026, 1, 2), "d-mmm", "2026-01-02"),
    ],
)
def test_numbers_read_as_the_sheet_means_them(tmp_path, value, number_format, text):
    book = workbook(Week=[HEADER, [1, SHELLS, value]])
    book.active["C2"].number_format = number_format
    assert column(save_workbook(tmp_path, book), "answer") == [text]


def test_the_sheet_with_the_problems_is_found(tmp_path):
    book = workbook(
        Notes=[["Hand this in before 5 May, please."]], Empty=[], Week=[HEADER, *ROWS], Old=[HEADER, *ROWS]
    )
    book["Old"].sheet_state = "hidden"
    path = save_workbook(tmp_path, book)
    assert column(path) == PROBLEMS
    assert sheet_of(path).notes[0].en == 'Only the sheet "Week" was read.'


def test_two_sheets_of_problems_need_a_choice(tmp_path):
    path = save_workbook(tmp_path, workbook(Monday=[HEADER, ROWS[0]], Tuesday=[HEADER, ROWS[1]]))
    with pytest.raises(FileError, match='"Monday", "Tuesday"') as refusal:
        column(path)
    assert refusal.value.option == "sheet"
    assert column(path, sheet="tuesday") == column(path, sheet="2") == PROBLEMS[1:2]
    with pytest.raises(FileError, match='no sheet "Friday"'):
        column(path, sheet="Friday")


def test_a_workbook_is_known_by_its_content(tmp_path):
    path = save_workbook(tmp_path, workbook(Week=[HEADER, *ROWS])).rename(tmp_path / "sheet.csv")
    assert column(path) == PROBLEMS


def test_an_open_document_sheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in [HEADER, *ROWS]
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Week">{rows}</table:table>')
    assert (column(tmp_path / "a.ods"), column(tmp_path / "a.ods", "answer")) == (PROBLEMS, ANSWERS)
