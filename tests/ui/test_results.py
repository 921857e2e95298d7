import re

import pytest

from solver.errors import Message, RefusedProblem
from solver.expression import parse
from solver.ui.solve import wording
from solver.ui.solve.agreement import trees_agree
from solver.ui.solve.pane import solution_sections
from solver.ui.solve.results import results_html
from tests.ui.solutions import solution

ZH = "篮子里有20个梨，坏了3个，好梨占百分之几？"
EN = "Of 20 pears 3 are bad. What percent are good?"
REFUSAL = RefusedProblem(Message("no_number", "It has no number.", "题目里没有数。"))


def solution_html(solved, language):
    return "".join(solution_sections(solved, language))


@pytest.mark.parametrize(
    ("first", "second", "agree"),
    [
        ("2*3+4", "4+3*2", True),
        ("2+3+4", "4+(2+3)", True),
        ("2*3*4", "4*3*2", True),
        ("50%*4", "4*0.5", True),
        ("5-3", "3-5", False),
        ("6/3", "3/6", False),
        ("2^4", "4^2", False),
        ("2*(3+4)", "2*3+2*4", False),
        ("2+2", "2*2", False),
    ],
)
def test_trees_agree_up_to_the_order_of_terms_and_factors(first, second, agree):
    assert trees_agree(parse(first), parse(second)) is agree


@pytest.mark.parametrize(
    ("expression", "verdict"),
    [
        ("(n0-n1)/n0", wording.ALL_AGREE),
        ("1-n1/n0", wording.ANSWERS_AGREE),
        ("(n0-n1)/n0*100", wording.ANSWERS_AGREE),
        ("n1/n0", wording.DISAGREE),
    ],
)
def test_two_problems_are_compared_in_both_languages(expression, verdict):
    html = results_html({"zh": solution(ZH, "(n0-n1)/n0"), "en": solution(EN, expression)})
    assert verdict.zh in html
    assert verdict.en in html


@pytest.mark.parametrize("box", wording.LANGUAGES)
def test_one_problem_fills_both_panes_and_is_never_called_a_translation(box):
    head, zh_pane, en_pane = results_html({box: solution(EN, "(n0-n1)/n0")}).split("<article")
    assert wording.ONE_PROBLEM.en in head
    assert "用 20 减去 3" in zh_pane
    assert "Subtract 3 from 20" in en_pane
    assert wording.NOT_TRANSLATED.zh in zh_pane
    assert wording.NOT_TRANSLATED.en not in en_pane


def test_a_refusal_in_one_box_leaves_the_other_solved():
    head, zh_pane, en_pane = results_html({"zh": REFUSAL, "en": solution(EN, "n1/n0")}).split("<article")
    assert wording.NOT_COMPARED.en in head
    assert REFUSAL.message.zh in zh_pane
    assert REFUSAL.message.en in zh_pane
    assert "15%" in en_pane


@pytest.mark.parametrize("language", wording.LANGUAGES)
@pytest.mark.parametrize("sure", [True, False])
def test_doubt_is_said_in_words(language, sure):
    html = solution_html(solution(EN, "n1/n0", sure=sure), language)
    assert (wording.UNSURE_ADVICE.say(language) in html) is not sure


@pytest.mark.parametrize(
    ("text", "expression", "note"),
    [
        ("Of 3 pears 2 are bad. What percent are bad?", "n1/n0", "Exact value 2/3"),
        ("Of 3 pears 2 are bad. What fraction is bad?", "n1/n0", "≈ 0.6667"),
        ("Of 8 pears 1 is bad. What percent are bad?", "n1/n0*100", None),
        ("Share 9 kg among 2 bags. How much is in each?", "n0/n1", None),
        ("3 friends share $10. How much money does each get?", "n1/n0", None),
    ],
)
def test_only_a_rounded_answer_or_a_fraction_has_a_second_form_beside_it(text, expression, note):
    html = solution_html(solution(text, expression), "en")
    assert re.findall('class="mwp-exact">([^<]*)', html) == ([note] if note else [])


def test_probabilities_never_round_to_certainty():
    html = solution_html(solution(EN, "n1/n0", confidence=0.9999, alternatives=[("n0/n1", 0.0001)]), "en")
    assert "&gt;99%" in html
    assert "&lt;1%" in html


def test_numbers_are_marked_as_used_unused_or_supplied():
    html = solution_html(
        solution("😀 Leo, 9, reads for two hours. How many minutes is that?", "n1*p60"), "en"
    )
    assert '<mark class="mwp-unused" title="9: not used">9</mark>' in html
    assert '<mark class="mwp-used" title="2: used">two</mark>' in html
    assert '<span class="mwp-outside">60</span>from a known fact' in html
