"""Checking against a file's answers. A real model solves; nothing here depends on its being right."""

import csv
import json
from fractions import Fraction

import pytest
from openpyxl import load_workbook

from solver import Solver
from solver.tables import ReadOptions
from solver.worksheet.results import RESULT_KEYS, save_results
from solver.worksheet.solving import CHUNK, Tally, agrees, open_worksheet, solve_worksheet
from tests.tables.samples import EGGS, ROPE, SHELLS, csv_text, save
from tests.ui.solutions import solution


@pytest.fixture(scope="module")
def solver(tiny_checkpoint):
    return Solver.from_pretrained(tiny_checkpoint)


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


def test_a_refused_problem_counts_as_wrong_and_an_unreadable_answer_not_at_all(worksheet, solver):
    tally = Tally()
    for outcome in solve_worksheet(worksheet, solver):
        tally.add(outcome)
    assert (tally.rows, tally.refused, tally.checked, tally.agreeing, tally.unreadable) == (6, 2, 3, 1, 1)
    assert "33.3% (1 of 3" in tally.summary()[1].en


def test_json_lines_hold_the_solution_and_the_users_columns(worksheet, solver, tmp_path):
    lines = saved(worksheet, solver, tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    assert [row["agrees"] for row in rows] == [True, False, False, None, None, None]
    assert [row["input_value"] for row in rows] == list("abcdef")
    assert (rows[0]["text"], rows[0]["Pupil"], rows[0]["answer"]) == (SHELLS, "=Ann", rows[0]["expected"])
    assert set(rows[2]) == {"text", "error", "expected", "agrees", "input_value", "Pupil"}
    assert "date" in rows[3]["answer_error"]


def test_no_key_of_a_solution_can_overwrite_a_users_column(solver):
    assert set(solver.solve(SHELLS).to_dict()) <= RESULT_KEYS


def test_csv_and_xlsx_add_columns_to_the_users_own(worksheet, solver, tmp_path):
    with saved(worksheet, solver, tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    header, *cells = load_workbook(saved(worksheet, solver, tmp_path / "out.xlsx")).active.values
    assert list(rows[0]) == list(header)
    assert header[:5] == ("Question", "Answer", "value", "Pupil", "solver_answer")
    assert [row["solver_agrees"] for row in rows] == ["True", "False", "False", "", "", ""]
    assert [row[header.index("solver_agrees")] for row in cells[:4]] == [True, False, False, None]
    assert (rows[0]["Pupil"], cells[0][3], cells[1][3]) == ("'=Ann", "=Ann", "小红")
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


@pytest.mark.parametrize(
    ("text", "expression", "right", "wrong"),
    [
        ("Share 7 cakes among 2 children. How many each?", "n0/n1", ["3.5", "3.50001"], ["3.51", "4", "350"]),
        ("17 of 20 pupils passed. What percent passed?", "n0/n1", ["0.85", "85"], ["8.5"]),
        ("17 of 20 pupils passed. What percent passed?", "n0/n1*100", ["0.85", "85"], ["8.5"]),
        ("Cut 10 m into 3 parts. How long is each, to the nearest tenth?", "n0/n1", ["10/3", "3.3"], ["3"]),
    ],
)
def test_an_answer_agrees_exactly_or_as_it_is_shown(text, expression, right, wrong):
    solved = solution(text, expression)
    assert [answer for answer in right + wrong if agrees(solved, Fraction(answer))] == right
