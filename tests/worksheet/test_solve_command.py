import io
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from solver.__main__ import command, plain_report
from solver.cli import run
from solver.expression import evaluate, parse
from solver.ui.worksheet.report import OPTION_LABELS
from solver.worksheet.terminal import FLAGS
from tests.tables.samples import HEADER, PROBLEMS, ROPE, ROWS, SHELLS, column, csv_text, save
from tests.ui.solutions import solution

ROOT = Path(__file__).parents[2]


@pytest.fixture
def solve(capsys, tiny_checkpoint):
    def solve(*args):
        with pytest.raises(SystemExit) as end:
            run(command, ["--model", str(tiny_checkpoint), *map(str, args)])
        return end.value.code, *capsys.readouterr()

    return solve


def pipe_in(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))


@pytest.mark.parametrize("text", [ROPE, "-5 degrees at dawn, then 8 warmer. How warm is it?"])
def test_json_is_all_that_standard_output_holds(solve, text):
    status, out, _ = solve(text, "--json")
    result = json.loads(out)
    assert (status, result["text"]) == (0, text)
    assert evaluate(parse(result["expression"])) == Fraction(result["answer"])


def test_a_problem_without_a_number_reaches_the_solver(solve):
    status, out, _ = solve("How many minutes are in an hour?", "--json")
    assert (status, json.loads(out)["answer"]) == (0, "60")


def test_warnings_go_to_standard_error(solve):
    status, out, err = solve("Ann has 3 pens and Tom has 4. How many in all? Who has more?")
    assert (status, out[:9], err[:8]) == (0, "Question:", "Warning:")


def test_a_sure_answer_is_shown_with_its_working():
    text = "Ann, who is 9, reads for 2 hours, then for 15 minutes. How many minutes is that?"
    lines = plain_report(solution(text, "n1*p60+n2")).splitlines()
    assert lines[:4] == [
        "Answer:      135 minutes",
        "Expression:  2 × 60 + 15",
        "Steps:       2 × 60 = 120",
        "             120 + 15 = 135",
    ]
    assert lines[-2:] == ["Not used:    9", "Confidence:  93%"]


def test_doubt_is_said_plainly_with_the_next_best_answer():
    report = plain_report(
        solution(SHELLS, "n0-n1", confidence=0.4, sure=False, alternatives=[("n0+n1", 0.3)])
    )
    assert "40%  Not sure" in report
    assert "19  from 12 + 7  (30%)" in report


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "Give a problem"),
        ([""], "empty"),
        (["How many?"], "number"),
        (["1 " * 2000], "2,000"),
        (["5 \udcd0\udca1"], "not UTF-8"),
        (["week5.xlsx"], "--file"),
        ([SHELLS, "--file", "a.txt"], "not both"),
        ([SHELLS, "--out", "a.csv"], "--out goes with --file"),
        ([SHELLS, "--model", "./absent"], "absent"),
        (["--file", "absent.txt"], "absent.txt"),
        (["--file", "a.txt", "--out", "a.pdf"], "must end in"),
        (["--jsno"], "--json"),
    ],
)
def test_bad_input_ends_with_one_line(solve, args, cause):
    status, out, err = solve(*args)
    assert status != 0
    assert (out, len(err.splitlines())) == ("", 1)
    assert cause in err


def test_a_file_gives_a_line_a_row_and_a_bad_row_stops_nothing(solve, tmp_path):
    status, out, err = solve("--file", save(tmp_path, "a.txt", f"{SHELLS}\nno number\n{ROPE}", "gbk"))
    first, refused, last = map(json.loads, out.splitlines())
    assert (status, first["text"], last["text"], set(refused)) == (0, SHELLS, ROPE, {"text", "error"})
    assert "Row 2:" in err
    assert "Solved 2 of 3" in err


def test_out_takes_the_results_and_accuracy_is_reported(solve, tmp_path):
    source = save(tmp_path, "a.csv", csv_text([HEADER, *ROWS]))
    status, out, err = solve("--file", source, "--out", tmp_path / "out.xlsx")
    assert (status, out) == (0, "")
    assert "Accuracy:" in err or "Could not check 3" in err
    assert column(tmp_path / "out.xlsx") == PROBLEMS


def test_lines_that_are_set_aside_are_listed_and_numbers_are_kept(solve, tmp_path):
    _, out, err = solve("--file", save(tmp_path, "a.txt", f"Week 2 homework\n7. {SHELLS}\n8. {ROPE}"))
    assert [json.loads(line)["number"] for line in out.splitlines()] == ["7", "8"]
    assert 'Not taken as a problem (line 1): "Week 2 homework"' in err


def test_the_input_is_never_overwritten(solve, tmp_path):
    source = save(tmp_path, "a.csv", SHELLS)
    (tmp_path / "link.csv").symlink_to(source)
    for out in source, tmp_path / "link.csv":
        status, _, err = solve("--file", source, "--out", out)
        assert (status, source.read_text()) == (1, SHELLS)
        assert "input file" in err


def test_an_ambiguous_file_names_the_flag_that_settles_it(solve, tmp_path):
    source = save(tmp_path, "a.csv", csv_text([["题目", "Question"], [ROPE, SHELLS]]))
    assert "--column" in solve("--file", source)[2]
    assert json.loads(solve("--file", source, "--column", "题目")[1])["text"] == ROPE


def test_a_problem_or_a_file_can_be_piped_in(solve, monkeypatch):
    pipe_in(monkeypatch, f"{ROPE}\n".encode())
    assert json.loads(solve("-", "--json")[1])["text"] == ROPE
    pipe_in(monkeypatch, json.dumps({"id": "x/1", "text": ROPE}).encode())
    assert json.loads(solve("--file", "-")[1])["id"] == "x/1"


def test_help_imports_nothing_heavy():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "solver", "-h"], cwd=ROOT, capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "--file" in ran.stdout
    assert not imported & {
        "torch",
        "transformers",
        "gradio",
        "xlsxwriter",
        "charset_normalizer",
        "pyjson5",
    }


def test_every_flag_is_in_the_manual_and_on_the_page():
    manual = (ROOT / "docs/worksheets.md").read_text(encoding="utf-8")
    flags = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")]
    assert [flag for flag in flags if f"`{flag}" not in manual] == []
    assert set(FLAGS) <= set(OPTION_LABELS)
