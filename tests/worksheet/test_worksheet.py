"""Checking against a file's answers. A real model solves; nothing here depends on its being right."""

import csv
import json
from dataclasses import replace

import pytest
from openpyxl import load_workbook

from solver import Solution, Solver
from solver.tables import ReadOptions
from solver.worksheet.reading import open_worksheet
from solver.worksheet.results import RESULT_KEYS, save_results
from solver.worksheet.solving import CHUNK, Tally, solve_worksheet
from tests.tables.samples import EGGS, ROPE, SHELLS, csv_text, save


@pytest.fixture(scope="module")
def solver(tiny_checkpoint):
    """The tiny model is never sure, and only a sure answer can differ."""
    solver = Solver.from_pretrained(tiny_checkpoint)
    solve_batch = solver.solve_batch
    solver.solve_batch = lambda texts, **options: [
        replace(result, sure=True) if isinstance(result, Solution) else result
        for result in solve_batch(texts, **options)
    ]
    return solver


@pytest.fixture
def worksheet(tmp_path, solver):
    rows = [
        ["Question", "Answer", "value", "Pupil"],
        [SHELLS, str(solver.solve(SHELLS).answer), "a", "=Ann"],
        [ROPE, str(solver.solve(ROPE).answer * 2 + 1000), "b", "小红"],
        ["这道题里没有数。", "4", "c", ""],
        [EGGS, "2-Jan", "d", ""],
        [EGGS, "", "e", ""],
        ["", "9", "f", ""],
    ]
    return open_worksheet(save(tmp_path, "a.csv", csv_text(rows)), ReadOptions())


def saved(worksheet, solver, path):
    assert len(list(save_results(worksheet, solve_worksheet(worksheet, solver), path))) == 6
    return path


def test_only_checked_answers_count_in_the_accuracy(worksheet, solver):
    tally = Tally()
    for outcome in solve_worksheet(worksheet, solver):
        tally.add(outcome)
    assert (tally.rows, tally.refused, tally.verdicts["could not check"]) == (6, 2, 3)
    assert "50.0% (1 of 2" in tally.summary()[1].en


def test_json_lines_hold_the_solution_and_the_users_columns(worksheet, solver, tmp_path):
    lines = saved(worksheet, solver, tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    assert [row["agrees"] for row in rows] == [True, False, None, None, None, None]
    assert [row["input_value"] for row in rows] == list("abcdef")
    assert (rows[0]["text"], rows[0]["Pupil"], rows[0]["answer"]) == (SHELLS, "=Ann", rows[0]["expected"])
    assert set(rows[2]) == {"text", "error", "expected", "agrees", "check", "input_value", "Pupil"}
    assert "date" in rows[3]["answer_error"]


def test_no_key_of_a_solution_can_overwrite_a_users_column(solver):
    assert set(solver.solve(SHELLS).to_dict()) <= RESULT_KEYS


def test_csv_and_xlsx_add_columns_to_the_users_own(worksheet, solver, tmp_path):
    with saved(worksheet, solver, tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    header, *cells = load_workbook(saved(worksheet, solver, tmp_path / "out.xlsx")).active.values
    assert list(rows[0]) == list(header)
    assert header[:5] == ("Question", "Answer", "value", "Pupil", "solver_answer")
    assert [row["solver_agrees"] for row in rows] == ["True", "False", "", "", "", ""]
    assert [row[header.index("solver_agrees")] for row in cells[:4]] == [True, False, None, None]
    assert (rows[0]["Pupil"], cells[0][3], cells[1][3]) == ("'=Ann", "=Ann", "小红")
    assert header[-3:] == ("solver_unit", "solver_answers", "solver_check")
    assert [row["solver_check"] for row in rows[:3]] == ["agrees", "differs", "could not check"]
    assert not rows[2]["solver_error"].isascii()  # in the problem's language
    assert "date" in rows[3]["solver_warnings"]


def test_rows_are_solved_as_they_are_asked_for(tmp_path, solver, monkeypatch):
    sizes, solve_batch = [], solver.solve_batch
    monkeypatch.setattr(solver, "solve_batch", lambda texts: sizes.append(len(texts)) or solve_batch(texts))
    worksheet = open_worksheet(save(tmp_path, "a.txt", f"{SHELLS}\n" * 500), ReadOptions())
    saving = save_results(worksheet, solve_worksheet(worksheet, solver), tmp_path / "out.xlsx")
    next(saving)
    saving.close()
    assert sizes == [CHUNK]
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]
