import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver.inputs.wording import SLOT, with_slots
from solver.text import clean, find_quantities, read_problem

EN, ZH = "Ben has 14 pens and loses 5. How many are left?", "每盒有8支笔，6盒有多少支?"


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        (r"$\frac{3}{4} \times 8 \div 2$", "(3/4) × 8 ÷ 2"),
        (r"\(\dfrac{1+2}{\sqrt{9}}=\square\)", "((1+2)/(√(9)))=□"),
        (r"$$2^{10} - 3^{1+1} + \frac12$$", "2^10 - 3^(1+1) + (1/2)"),
        (r"$15\%$ of $\$40$ and $45\,\text{m}^{2}$", "15% of $40 and 45 m^2"),
        (r"$\left(3+4\right)\cdot 2=\underline{\quad}$", "(3+4)× 2=□"),
        ("She has $ 14 $ stamps", "She has 14 stamps"),
        ("Ben has **14** pens and *loses* `5`. __How many are left?__", EN),
        ("> - Ben has 14 pens and loses 5.", "Ben has 14 pens and loses 5."),
        ("<p>Ben has <b>14</b>&nbsp;pens and<br/>loses 5. How many are left?</p>", EN),
        ("4<sup>2</sup> &lt; 2<sup>1</sup>&frasl;<sub>2</sub>", "4^2 < 2 1/2"),
        ("Ben has 14\r\npens and lo-\nses 5. How many\nare left?", EN),
        ("每盒有8支\n笔，6盒有多\n少支？", ZH),
        ("仓库有12\n50袋米", "仓库有1250袋米"),
        ("It costs $1,\n200 or $3.\n50", "It costs $1,200 or $3.50"),
        (f"**3.** {EN} (2 marks)", EN),
        (f"Question 4 (3 points)\n{EN} [3]", EN),
        (f"Name: Amy Lee   Date: 3/5/2024\nGrade 3 Math Worksheet\n7) {EN}\nAnswer: ____", EN),
        (f"Name: ______ Class: 4B Date: ______ {EN}", EN),
        (f"三年级数学第2单元练习\n姓名：____ 班级：三(2)班\n12．（本题5分）{ZH}", ZH),
        (f"[14:32] Mum: {EN}", EN),
        (f"3/11/25, 7:05 pm - Mr Li: {EN}", EN),
        (f"王老师 昨天 20:15\n{ZH}", ZH),
        (f"{EN}\nA. 9\nB. 19\nC. 70\nD. none of these", EN),
        (f"{EN} (a) 9 (b) 19 (c) 70", EN),
        (f"{ZH}A．14支 B．48支 C．2支", ZH),
        (f"(1) {EN}", EN),
        ("Ben has 14 pens and loses\n5. How many are left?", EN),
        (f"Page 42, Question 7: {EN}", EN),
        (f"Exercise 2.3 {EN}", EN),
        (f"4a) {EN}", EN),
        (f"P35 第4题：{ZH}（ ）", ZH),
        (f"（2023·北京期末）{ZH}", ZH),
        (f"\ud83d{EN}", EN),
    ],
)
def test_pasted_text_becomes_the_plain_problem(pasted, plain):
    assert clean(pasted).text == plain


@pytest.mark.parametrize(
    "text",
    [
        "6**2 + 3**2",
        "3*4*5",
        "3 * 4 * 5",
        "___-26=47, 5+___=___",
        "有__个，还剩__个",
        "(12)×3",
        "- 84 x 29 + 365 = ?",
        "Al has 9 pens\n1. How many if he loses 4?\n2. And 5?",
        "2×{3+[4-1]}",
        "A pen is $5 and a pad is $6, or $5-$10.",
        "A pen is $ 5 and a pad is $ 6 .",
        "If 4 <a and b> 15, add 6",
        "A touchdown (6 points) and a kick (3 points) make how many?",
        "(1) What is 3+4? (2) What is 5+6?",
        "A rug is 4 m by 3 m.\na) Find its area.\nb) Find its perimeter.",
        "Work out: a) 3+4 b) 5+6 c) 7+8",
        "有5个。①吃了2个还剩几个?②再买3个呢?",
        "A、B、C三地相距30千米",
        "Three shops sell pens. A: 12 B: 15 C: 18",
        "2.5个小时行了100千米",
    ],
)
def test_what_only_looks_like_noise_stays(text):
    assert clean(text).text == text


@pytest.mark.parametrize("labels", [("(1)", "(2)"), ("1)", "2)"), ("a)", "b)"), ("①", "②"), ("1.", "2.")])
def test_labels_are_neither_quantities_nor_read_by_the_model(labels):
    text = "**Al** has 9 pens: {} How many if he loses 4? {} And 5? [2 marks]".format(*labels)
    reading = read_problem(text)
    assert reading.text == text
    assert [text[quantity.start : quantity.end] for quantity in reading.quantities] == ["9", "4", "5"]
    slotted = with_slots(text, reading.quantities).replace(SLOT, "N")
    assert slotted == "Al has N pens: How many if he loses N? And N"


def test_a_lone_surrogate_can_be_written_out():
    reading = read_problem("Al \ud83d has 1\udc002 pens")
    assert [quantity.value for quantity in reading.quantities] == [12]
    assert json.dumps([reading.text, reading.quantities[0].text], ensure_ascii=False).encode()


PIECES = [
    *"${}\\*_^\n 125.,:()元角米\ud800",
    *(
        r"\frac",
        r"\frac{",
        r"\sqrt{",
        "}{",
        "<b>",
        "<sup>",
        "&frac12;",
        "&#0;",
        "A.",
        "B.",
        "cm",
        " h ",
        " min",
    ),
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_markup_keeps_places_in_order_and_one_slot_for_each_quantity(text):
    cleaned, quantities = clean(text), find_quantities(text)
    assert len(cleaned.places) == len(cleaned.text)
    assert list(cleaned.places) == sorted(cleaned.places)
    assert with_slots(text, quantities).count(SLOT) == len(quantities)
