"""Each reader on made-up rows in its data set's layout."""

import csv
import io
import json
from fractions import Fraction

import pytest

from solver.corpora.readers import algebra, ape, asdiv, gsm8k, math23k, mathqa, mawps, unbiased_mwp
from solver.corpora.readers.generated import (
    edumath,
    gsm8k_aug,
    mathwell,
    solving_biases,
    tinygsm,
    unbiased_dqgf,
)
from solver.corpora.targets.equations import isolate_unknown
from solver.expression import evaluate, parse


def outcome(row):
    return row.flaw or row.expression


def expected(text):
    """An expression after "=", otherwise a flaw."""
    return parse(text[1:]) if text.startswith("=") else text


@pytest.mark.parametrize(
    ("equation", "solved"),
    [
        ("x = 3 + 4", "3 + 4"),
        ("3 + 4 = total", "3 + 4"),
        ("50 - x = 20", "50 - 20"),
        ("x - 6 = 5", "5 + 6"),
        ("60 / x = 4", "60 / 4"),
        ("8 + 0.5 * x = 20", "(20 - 8) / 0.5"),
        ("(x + 0) / 2 = 9", "9 * 2 - 0"),
        ("x + x = 4", None),
        ("x + y = 4", None),
        ("x ^ 2 = 4", None),
        ("x + 4", None),
    ],
)
def test_an_unknown_that_occurs_once_is_isolated(equation, solved):
    assert isolate_unknown(equation) == (solved and parse(solved))


def test_math23k_is_split_by_id_and_its_english_aligned_by_row(supply):
    records = [
        {"id": "1", "original_text": "7米分6段", "equation": "x=[7]/6", "ans": "1((1)/(6))"},
        {"id": "2", "original_text": "2个5", "equation": "x=2*5", "ans": "10"},
        {"id": "3", "original_text": "3个5", "equation": "x=3*5", "ans": "16"},
        {"id": "4", "original_text": "4个5", "equation": "x=4*5", "ans": "20"},
    ]
    supply(math23k.ALL, "\n".join(json.dumps(record, indent=4) for record in records))
    supply(math23k.TEST, json.dumps(records[1], indent=4))
    supply(math23k.DEV, [records[2]])
    supply(math23k.ENGLISH, ["six parts of 7 m", "2 fives", "3 times 5", "4 times 50"])
    assert [row.answer for row in math23k.read("train")] == [Fraction(7, 6), 20]
    assert [(row.answer, row.expression) for row in math23k.read("dev")] == [(16, None)]
    assert [(row.text, row.flaw) for row in math23k.read_english("train")] == [
        ("six parts of 7 m", ""),
        ("4 times 50", "numbers differ from the Chinese"),
    ]


@pytest.mark.parametrize(
    ("formula", "option", "powers", "result"),
    [
        ("multiply(n0,n1)|divide(#0,const_100)|", "rs . 84", False, "=1200*7/100"),
        ("divide(n0,n1)", "171.43 km / hr", False, "=1200/7"),
        ("subtract(n1,n0)", "- 1,193", False, "=7-1200"),
        ("p_after_gain(n1,n0)", "1284", False, "=1200*(100+7)/100"),
        ("circle_area(n1)", "154", True, "=3.1416*7^2"),
        ("circle_area(n1)", "154", False, "uses a power"),
        ("divide(n0,n1)", "171.5", False, "formula misses the correct option"),
        ("divide(n0,n1)", "1200 / 7", False, "option is a fraction or a ratio"),
        ("divide(n0,n1)", "none", False, "option is not a number"),
        ("gcd(n0,n1)", "1", False, "function outside arithmetic"),
        ("add(n0,n5)", "1", False, "unreadable equation"),
    ],
)
def test_mathqa_is_adapted_to_arithmetic(supply, formula, option, powers, result):
    options = f"a ) 5 , b ) {option} , c ) 1 : 2"
    record = {"Problem": "take 1,200 and 7 %", "options": options, "correct": "b", "linear_formula": formula}
    supply(mathqa.file("dev"), [record])
    assert [outcome(row) for row in mathqa.read("dev", powers)] == [expected(result)]


@pytest.mark.parametrize(
    ("text", "equation", "answer", "flaw"),
    [
        ("短", "x=1(1/2)*3", "4(1/2)", ""),
        ("短", "x=9", "9", "only an answer, no equation"),
        ("短", "x=(3/4)", "(3/4)", "only an answer, no equation"),
        ("长" * 101, "x=1+2", "3", "text over 100 tokens"),
        ("短", "x=1" + "+1" * 10, "11", "equation over 20 tokens"),
    ],
    ids=range(5),
)
def test_only_ape_clean_applies_the_cleaning_rules(supply, text, equation, answer, flaw):
    supply(ape.file("valid"), {"id": "1", "original_text": text, "equation": equation, "ans": answer})
    assert [row.flaw for row in ape.read("valid")] == [flaw]
    assert [row.flaw for row in ape.read("valid", clean=False)] == [""]


@pytest.mark.parametrize(
    ("kind", "formula", "answer", "result"),
    [
        ("Multiplication", "2 (day) * 24 (hour/day) = 48 (hour)", "48 (hours)", "=2*24"),
        ("Sum", "3*4=12; 12+5=17", "17 (figs)", "=3*4+5"),
        ("Ratio", "2:5=8:20", "20 (figs)", "=8/2*5"),
        ("Ratio", "2:5=8:20", "8 (figs)", "=20/5*2"),
        ("Algebra-1", "x:The number; 3x+1=22", "7", "=(22-1)/3"),
        ("Algebra-1", "x:The number; 3x=x+8", "4", "needs algebra"),
        ("Floor-Division", "9/2=4 r1", "4 (bags)", "=floor(9/2)"),
        ("Ceil-Division", "9/2=4 r1", "5 (bags)", "=ceil(9/2)"),
        ("Surplus", "9/4=2 r1; 4-1=3", "3 (figs)", "=4 - 9 mod 4"),
        ("LCM", "LCM[4,6,10]=60", "60 (days)", "=lcm(4, 6, 10)"),
        ("Comparison", "3 > 2", "Ada", "no single numeric answer"),
    ],
)
def test_asdiv_keeps_what_is_arithmetic(supply, kind, formula, answer, result):
    fields = {"Body": "A.", "Question": "B?", "Solution-Type": kind, "Answer": answer, "Formula": formula}
    elements = "".join(f"<{tag}>{text}</{tag}>" for tag, text in fields.items())
    supply(asdiv.FILE, f'<Set><Problem ID="a">{elements}</Problem></Set>')
    assert [(row.text, outcome(row)) for row in asdiv.read()] == [("A. B?", expected(result))]


def test_mawps_gives_each_unusable_row_its_reason(supply):
    rows = [(["9 - X = 4"], ["5"]), ([], [3.0]), (["a+b=3", "a-b=1"], [2.0]), (["a+b=3", "a-b=1"], [2, 1])]
    records = [
        {"iIndex": 0, "sQuestion": "?", "lEquations": left, "lSolutions": right} for left, right in rows
    ]
    supply(mawps.file(), records)
    results = ["=9-4", "no equation", "needs algebra", "no single numeric answer"]
    assert list(map(outcome, mawps.read())) == list(map(expected, results))


@pytest.mark.parametrize(
    ("numbers", "working", "result"),
    [
        ("30 5", "<<30/5=6>>6\n<<6=6>>\n<<30+6=36>>36\n#### 36", "=30+30/5"),
        ("8 2", "<<8//2=4>>\n#### 4", "=8/2"),
        ("8 2 4", "<<8/2=4>>\n<<4+1=5>>\n#### 5", "=8/2+1"),
        ("8 2 4", "<<8/2=4>>\n<<4*4=16>>\n#### 16", "=4*(8/2)"),
        ("8 2 4", "<<8/2=4>>\n<<(4+1)*9-4=41>>\n#### 41", "steps compose in several ways"),
        ("8 2 3", "<<8/2=4>>\n<<8*3=24>>\n#### 24", "a step does not feed the result"),
        ("8 2 3", "8/2 = 4 each\n<<4*3=12>>\n#### 12", "a step is not marked"),
        ("8 2", "<<8/2=4>>, and one more\n#### 5", "equation misses the answer"),
    ],
)
def test_gsm8k_steps_compose_into_one_tree(supply, numbers, working, result):
    supply(gsm8k.PROBLEMS, {"question": f"Take {numbers}.", "answer": working})
    supply(gsm8k.ENGLISH, f"Another.\nTake  {numbers}.\n")
    supply(gsm8k.CHINESE, "别的\n这个\n")
    assert [(row.text, outcome(row)) for row in gsm8k.in_chinese(gsm8k.read())] == [
        ("这个", expected(result))
    ]


@pytest.mark.parametrize(
    ("question", "result"),
    [("How many must he buy?", "=ceil(30/4)*5"), ("What is it?", "a step does not feed the result")],
)
def test_gsm8k_may_round_between_steps(question, result):
    row = gsm8k.worked_row("1", f"Take 30, 4 and 5. {question}", "<<30/4=7.5>>, so 8\n<<8*5=40>>\n#### 40")
    assert outcome(row) == expected(result)


def test_only_mathqas_training_split_takes_whole_number_functions(supply):
    record = {"Problem": "the remainder of 30 by 4 ?", "options": "a ) 2", "correct": "a"}
    for split in ("train", "test"):
        supply(mathqa.file(split), [record | {"linear_formula": "reminder(n0,n1)"}])
    assert [outcome(row) for row in mathqa.read("train")] == [parse("30 mod 4")]
    assert [outcome(row) for row in mathqa.read("test")] == ["function outside arithmetic"]


def table(*records):
    written = io.StringIO()
    csv.writer(written).writerows([records[0].keys(), *(record.values() for record in records)])
    return written.getvalue()


def test_gsm8k_aug_reads_both_layouts(supply):
    supply(gsm8k_aug.MIT_FILE, "Take 8 and 4.||<<8/4=2>> <<2+8=10>> #### 10\n")
    supply(gsm8k_aug.OTHER_FILE, [{"question": "Take 9 and 4.", "steps": ["<<9-4=5>>"], "answer": "5"}])
    assert [(row.key, outcome(row)) for row in gsm8k_aug.read()] == [
        ("mit-0", parse("8/4+8")),
        ("0", parse("9-4")),
    ]


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("return 8 * 3", "=8*3"),
        ("# Assuming one box\nreturn 8 * 3", "program guesses what the text lacks"),
        ("return 8 / 3", "unlikely answer"),
        ("return [8]", "program is not plain arithmetic"),
    ],
)
def test_tinygsm_takes_its_answer_from_a_plausible_program(supply, monkeypatch, body, result):
    monkeypatch.setattr(tinygsm, "FILES", ("tinygsm/a.json",))
    supply("tinygsm/a.json", [{"user": "Student: Take 8 and 3. How much?", "assistant": f"def f():\n{body}"}])
    assert [(row.text, outcome(row)) for row in tinygsm.read()] == [
        ("Take 8 and 3. How much?", expected(result))
    ]


def test_mathwell_keeps_what_people_approved(supply):
    record = {
        "question": "Take 8 and 3.",
        "solution": "def f():\n  return 8 - 3",
        "answer": "5",
        "solvability": "1",
    }
    supply(mathwell.FILE, table(record | {"accuracy": "1.0"}, record | {"accuracy": "0.0"}))
    assert list(map(outcome, mathwell.read())) == [parse("8-3"), "judged unsolvable or wrong"]


@pytest.mark.parametrize(
    ("question", "solution", "result"),
    [
        ("9 at $1,200, less $50?", "9 hats x $1,200 = $10,800\n10,800 - 50 = 10,750|10,750", "=9*1200-50"),
        ("Take 48 and 6.", "So 48 ÷ 6 = 8. To check, 8 x 6 = 48.|8", "=48/6"),
        ("6 m in 3/4 m parts?", "6 ÷ 3/4 = 8|8", "=6/0.75"),
        ("50 by 6. How many are left?", "50 ÷ 6 = 8 with a remainder of 2|2", "=50 mod 6"),
        ("From 9 to 11?", "11 - 9 = 2|11:00 a.m", "no single numeric answer"),
    ],
    ids=range(5),
)
def test_edumath_calculations_are_found_in_prose(supply, question, solution, result):
    solution = solution.replace("|", "\nThe final answer is ") + "."
    supply(edumath.FILE, table({"question": question, "solution": solution, "solvability": 1, "accuracy": 1}))
    assert list(map(outcome, edumath.read())) == [expected(result)]


def test_solving_biases_keeps_an_answer_with_one_explanation(supply, monkeypatch):
    monkeypatch.setattr(solving_biases, "SAMPLED", {"solving-biases/a.csv": 1})
    record = {
        "body": "3 and 4",
        "paraphrase a": "Take 19 and 7.",
        "paraphrase b": "Take 3, 4 and 8.",
        "answer": 12,
    }
    supply("solving-biases/a.csv", table(record))
    assert list(map(outcome, solving_biases.read())) == [
        parse("19-7"),
        "no single short expression gives the answer",
    ]


@pytest.mark.parametrize(
    ("question", "equation", "result"),
    [
        ("梨比桃多多少个？", "90-40", "=90-40"),
        ("梨比桃多多少个？", "90+40", "last step does not fit the question"),
        ("梨比桃多多少个？", "40-90", "a step is negative or zero"),
        ("梨和桃共多少个？", "90*40", "result lacks the question's unit"),
        ("梨比苹果多多少个？", "90-40", "question names other quantities"),
    ],
    ids=range(5),
)
def test_unbiased_dqgf_drops_an_equation_that_misses_its_question(supply, question, equation, result):
    text, answer = f"梨有90个，桃有40个，苹果有25个，{question}", str(evaluate(parse(equation)))
    supply(
        unbiased_dqgf.FILE,
        [{"id": "1", "original_text": text, "output_original": f"x={equation}", "ans": answer}],
    )
    assert list(map(outcome, unbiased_dqgf.read())) == [expected(result)]


def test_hmwp_gets_its_words_back(supply):
    text = "1初 年级 买 了 1 批 书 ， 打 0.8 折 后 少 付 11 元 ， 1 共 多少 元 ？"
    record = {"original_text": text, "equation": "x - 0.8 * x = 11.0", "ans": [55]}
    supply(algebra.HMWP_FILE, [record, record | {"ans": [55, 44]}])
    kept, dropped = algebra.read_hmwp()
    assert (kept.text, kept.expression) == (
        "初一年级买了一批书，打8折后少付11元，一共多少元？",
        parse("11/(1-0.8)"),
    )
    assert dropped.flaw == "asks for several answers"


def test_unbiased_mwp_asks_each_question_of_its_story(supply, monkeypatch):
    table, variants = "unbiased-mwp/train.csv", "unbiased-mwp/questions/1/data_a.json"
    monkeypatch.setattr(unbiased_mwp, "FILES", (variants, table))
    supply(table, "Text,Question,Numbers,Equation,Answer\n长4宽3。圆呢？,圆呢？,4 3,n0 * x3_14,12.56\n")
    questions = {"N0": "长呢？", "N0 * N1": "面积呢？", "N0 + N1": "", "N0 * N2": "别的呢？"}
    supply(variants, [{"context": "长4宽3，", "nums": "4 3 9", "equ_unbias": questions}])
    rows = list(unbiased_mwp.read())
    results = ["=4*3.14", "=4", "=4*3", "uses a number that the text lacks"]
    assert list(map(outcome, rows)) == list(map(expected, results))
    assert [row.kind for row in rows] == ["", "lookup", "", ""]
    assert {row.story for row in rows} == {"长4宽3"}
