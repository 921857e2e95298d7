"""Which problems are read from a sheet. No model is needed."""

import json
import re
from pathlib import Path

import pytest

from tests.tables.samples import column, save, save_workbook, sheet_of, workbook

HERE = Path(__file__).parent
PROBLEMS = {
    "A": "Mia has 12 apples. She buys 5 more. How many apples does she have now?",
    "B": "A box holds 6 pens. How many pens are in 4 boxes?",
    "C": "Leo had 20 marbles and lost 7. How many marbles does he have left?",
    "D": "Ann shares 18 sweets equally among 3 friends. How many sweets does each friend get?",
    "E": "树上有15只鸟，飞走了6只，还剩多少只？",
    "F": "每盒有8支铅笔，5盒一共有多少支？",
    "G": "小红有14朵花，又摘了7朵，现在一共有多少朵？",
    "H": "把32个桃子平均分给4只猴子，每只猴子分到多少个？",
}
BY_ANSWER = dict(zip(["17", "24", "13", "6", "9", "40", "21", "8"], PROBLEMS.values(), strict=True))
CASES = json.loads((HERE / "cases/expected.json").read_text(encoding="utf-8"))


def spelled_out(match):
    return ([PROBLEMS[match[1]], *re.split(" (?=How)", PROBLEMS[match[1]])])[int(match[2] or 0)]


def written_sheets():
    text = re.sub(r"<([A-H])([12]?)>", spelled_out, (HERE / "sheets.txt").read_text(encoding="utf-8"))
    for sheet in text.split("\n==== ")[1:]:
        name, content, problems = re.fullmatch(r"(?s)(.*?)\n(.*)\n----\n(.*)", sheet).groups()
        rows = [(*line.split("|"), "")[:3] for line in problems.splitlines()]
        yield pytest.param(Path(name).suffix, content, rows, id=name)


@pytest.mark.parametrize("name", CASES)
def test_each_kind_of_sheet_gives_exactly_its_problems(name):
    read = [
        text.replace("Here is what we know about Mia. She", "Mia") for text in column(HERE / "cases" / name)
    ]
    assert read == [BY_ANSWER[answer] for answer in CASES[name]["answers"]]


@pytest.mark.parametrize(("suffix", "content", "rows"), list(written_sheets()))
def test_numbers_problems_and_answers(tmp_path, suffix, content, rows):
    problems = sheet_of(save(tmp_path, f"a{suffix}", content)).problems
    assert [(problem.number, problem.text, problem.expected) for problem in problems] == rows
    assert not any(problem.fault for problem in problems)


def test_what_is_left_out_is_listed_with_its_line(tmp_path):
    text = f"Week 2\n1. {PROBLEMS['A']}\n\nHand in by 9 May.\nAnswer key\n1. 17\n5. 99"
    assert sheet_of(save(tmp_path, "a.txt", text)).skipped == [
        (1, "Week 2"),
        (4, "Hand in by 9 May."),
        (7, "5. 99"),
    ]


def test_a_key_on_another_sheet(tmp_path):
    book = workbook(
        Week=[["No.", "Question"], [1, PROBLEMS["A"]], [2, PROBLEMS["B"]]],
        Answers=[["No.", "Answer"], [1, 17], [2, 24]],
    )
    assert column(save_workbook(tmp_path, book), "answer") == ["17", "24"]
