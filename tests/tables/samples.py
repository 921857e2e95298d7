"""One small worksheet, and ways to save and read it."""

import csv
import io

from openpyxl import Workbook

from solver.tables import ReadOptions
from solver.worksheet.reading import open_worksheet

SHELLS = "Mia has 12 shells, and finds 7 more. How many shells does she have?"
ROPE = "一根绳子长7米，平均剪成2段，每段长多少米？"
EGGS = "A farm sells 1,500 eggs; it keeps 250. How many eggs were laid?"
PROBLEMS = [SHELLS, ROPE, EGGS]
ANSWERS = ["19", "3.5", "1750"]
HEADER = ["No.", "Question", "Answer"]
ROWS = [[1, SHELLS, 19], [2, ROPE, 3.5], [3, EGGS, 1750]]


def csv_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def save(folder, name, content, encoding="utf-8"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def save_workbook(folder, book):
    book.save(folder / "sheet.xlsx")
    return folder / "sheet.xlsx"


def sheet_of(path, **options):
    return open_worksheet(path, ReadOptions(**options))


def column(path, role="problem", **options):
    return [row.text if role == "problem" else row.expected for row in sheet_of(path, **options).problems]


def faults(path, **options):
    return [row.fault and row.fault.code for row in sheet_of(path, **options).problems]
