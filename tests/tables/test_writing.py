import csv
import json
import subprocess
import sys
from datetime import datetime
from fractions import Fraction

import pytest
from openpyxl import load_workbook

from solver.errors import FileError
from solver.tables import write_table
from tests.tables.samples import (
    HEADER,
    PROBLEMS,
    ROWS,
    SHELLS,
    column,
    save,
    save_workbook,
    sheet_of,
    workbook,
)

SUFFIXES = [".csv", ".xlsx", ".jsonl", ".json"]
FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1+1", "\t=1+1", "＝1+1", "#N/A"]
MARKUP = "<r><t>a</t></r>"


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_what_is_written_reads_back(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    write_table(path, HEADER, iter([*ROWS, [4, "=2+3, how much?", -5]]))
    assert column(path) == [*PROBLEMS, "=2+3, how much?"]
    assert column(path, "answer") == ["19", "3.5", "1750", "-5"]
    assert list(tmp_path.iterdir()) == [path]


def test_csv_has_the_mark_that_excel_needs_and_no_formulas(tmp_path):
    write_table(tmp_path / "out.csv", ["=head"], [[text] for text in [*FORMULAS[:-1], "-3.5"]])
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert csv_rows(tmp_path / "out.csv") == [*([f"'{text}"] for text in ["=head", *FORMULAS[:-1]]), ["-3.5"]]


def test_xlsx_keeps_formulas_as_text(tmp_path):
    write_table(tmp_path / "out.xlsx", ["=head"], [[text] for text in FORMULAS])
    cells = load_workbook(tmp_path / "out.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ["=head", *FORMULAS]]


def test_xlsx_keeps_its_own_markup_as_text(tmp_path):
    write_table(tmp_path / "out.xlsx", ["a"], [[MARKUP]])
    assert load_workbook(tmp_path / "out.xlsx").active["A2"].value.strip() == MARKUP


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_ends_in_one_line(tmp_path, suffix):
    program = f"""
import click, resource
from solver.cli import run
from solver.tables import write_table
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
rows = [[number] for number in range(9000)]
run(click.command()(lambda: write_table({str(tmp_path / f"out{suffix}")!r}, ["a"], rows)))
"""
    ended = subprocess.run([sys.executable, "-B", "-c", program], capture_output=True, text=True)
    assert (ended.returncode, len(ended.stderr.splitlines())) == (1, 1)
    assert "Cannot write" in ended.stderr
    assert not list(tmp_path.iterdir())


def test_a_fraction_is_not_left_looking_like_a_date(tmp_path):
    for suffix in ".csv", ".xlsx":
        write_table(tmp_path / f"out{suffix}", ["a", "b"], [[Fraction(1, 3), Fraction(7, 2)]])
    assert csv_rows(tmp_path / "out.csv")[1] == [" 1/3", "3.5"]
    assert list(load_workbook(tmp_path / "out.xlsx").active.values)[1] == ("1/3", 3.5)


def test_text_that_excel_cannot_hold_is_marked(tmp_path):
    write_table(tmp_path / "out.xlsx", ["a", "b"], [["bell\x07", "x" * 40_000]])
    bell, long = list(load_workbook(tmp_path / "out.xlsx").active.values)[1]
    assert bell == "bell "
    assert long.endswith("too long for a cell]")


def test_numbers_and_dates_keep_their_type(tmp_path):
    book = workbook(Week=[["Question", "Share", "Due"], [SHELLS, 0.85, datetime(2026, 5, 4)]])
    table = sheet_of(save_workbook(tmp_path, book))
    for suffix in ".xlsx", ".jsonl":
        write_table(tmp_path / f"out{suffix}", table.header, (row.cells for row in table.problems))
    _, share, due = load_workbook(tmp_path / "out.xlsx").active[2]
    assert (share.value, due.value) == (0.85, datetime(2026, 5, 4))
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {
        "Question": SHELLS,
        "Share": 0.85,
        "Due": "2026-05-04",
    }


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_interrupted_write_leaves_the_old_file(tmp_path, suffix):
    def rows():
        yield ROWS[0]
        raise KeyboardInterrupt

    path = save(tmp_path, f"out{suffix}", "earlier results")
    with pytest.raises(KeyboardInterrupt):
        write_table(path, HEADER, rows())
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "earlier results"


@pytest.mark.parametrize(
    ("name", "cause"), [("out.pdf", "must end in"), ("absent/out.csv", "does not exist")]
)
def test_a_destination_that_cannot_serve(tmp_path, name, cause):
    with pytest.raises(FileError, match=cause):
        write_table(tmp_path / name, HEADER, ROWS)
