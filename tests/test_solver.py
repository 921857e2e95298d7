from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from solver import Solution, Solver, SolverError
from solver.checkpoint.folder import BUNDLED
from solver.expression import evaluate, parse

SCHOOL_PROBLEMS = {
    "书架上有36本书，借走了14本，还剩多少本？": "22",
    "一件外套原价200元，打八折出售，现价多少元？": "160",
    "一个长方形长9米，宽4米，它的面积是多少平方米？": "36",
    "A baker packs 48 buns equally into 6 trays. How many buns are on each tray?": "8",
    "A train goes 90 km each hour. How far does it go in 3 hours?": "270",
    "Mia had forty-two stamps and gave 15 to her cousin. How many stamps does she have left?": "27",
}


@pytest.fixture(scope="module")
def solver():
    return Solver.from_pretrained()


def test_the_bundled_folder_is_at_most_40_mb():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 40_000_000


@pytest.mark.parametrize(("text", "answer"), SCHOOL_PROBLEMS.items())
def test_the_bundled_model_solves_plain_problems(solver, text, answer):
    solution = solver.solve(text)
    assert solution.answer == Fraction(answer) == evaluate(parse(solution.expression))
    values = [solution.answer, *(other.answer for other in solution.alternatives)]
    assert len(set(values)) == len(values)
    assert solution.confidence + sum(other.confidence for other in solution.alternatives) <= 1.001


def test_a_problem_gets_the_same_answer_alone_in_a_batch_and_in_a_thread(solver):
    with ThreadPoolExecutor(3) as pool:
        alone = list(pool.map(solver.solve, SCHOOL_PROBLEMS))
    for single, batched in zip(alone, solver.solve_batch(SCHOOL_PROBLEMS), strict=True):
        assert batched.expression == single.expression
        assert batched.confidence == pytest.approx(single.confidence, abs=1e-3)


def test_a_refused_text_keeps_its_place_in_a_batch(solver):
    results = solver.solve_batch(["", "3 pens and 4 pens make how many?", "no numbers", None, "x 1" * 700])
    assert [isinstance(result, Solution) for result in results] == [False, True, False, False, False]
    assert all(isinstance(result, Solution | SolverError) for result in results)
    assert solver.solve_batch([]) == []


def test_one_text_is_not_mistaken_for_a_batch(solver):
    with pytest.raises(SolverError, match="call solve"):
        solver.solve_batch("3 pens and 4 pens")


def test_a_text_longer_than_the_encoder_is_read_to_its_end(tiny_checkpoint):
    solver = Solver.from_pretrained(tiny_checkpoint)
    first, second = (solver.solve("has pens " * 200 + ending) for ending in ("5 apples", "5 boxes and 9"))
    assert [quantity.value for quantity in second.reading.quantities] == [5, 9]
    assert first.confidence != second.confidence


def test_unknown_words_give_a_warning_and_no_certainty(tiny_checkpoint):
    solution = Solver.from_pretrained(tiny_checkpoint).solve("鹦鹉螺栖息于珊瑚礁3处")
    assert "unknown_words" in [warning.code for warning in solution.warnings]
    assert not solution.sure


RUG = "**3.** A rug is 4 m by 3 m. (a) What is its area? (b) What is its perimeter? (2 marks)"


def test_each_question_is_a_part_whose_numbers_point_into_the_text_as_given(solver):
    solution = solver.solve(RUG)
    assert [(part.answer, part.unit) for part in solution.parts] == [(12, "m²"), (14, "m")]
    assert (solution.answer, solution.question, solution.method) == (12, "What is its area?", "model")
    for part in solution.parts:
        assert (part.text, part.parts) == (RUG, (part,))
        places = {source.quantity.start for source in part.sources if source.quantity}
        assert places == {RUG.index("4 m"), RUG.index("3 m")}
    described = solution.to_dict()
    assert [part["unit"] for part in described["parts"]] == ["m²", "m"]
    assert all(part.keys() == described.keys() - {"parts"} for part in described["parts"])


def test_a_calculation_is_exact_and_sure(solver):
    solution = solver.solve("47÷5=□……□")
    assert [(part.answer, part.method, part.sure) for part in solution.parts] == [
        (9, "calculation", True),
        (2, "calculation", True),
    ]
    assert [source.quantity.text for source in solution.sources] == ["47", "5"]
    with pytest.raises(SolverError, match=r"zero|0"):
        solver.solve("12÷0")


def test_a_declined_question_is_named_and_the_others_are_answered(solver):
    solution = solver.solve("Ann has 3 pens and Tom has 4. Who has more? How many pens do they have in all?")
    [part], [warning] = solution.parts, solution.warnings
    assert (part.answer, solution.sure, warning.code) == (7, False, "which_or_who")
    assert "Who has more?" in warning.en


def test_the_model_alone_answers_any_text_as_one_question(solver):
    texts = [RUG, "36+64=", "Ann has 3 pens and Tom has 4. Who has more?"]
    results = solver.solve_batch(texts, model_only=True)
    assert [(result.method, len(result.parts)) for result in results] == [("model", 1)] * 3
    with pytest.raises(SolverError, match="which"):
        solver.solve(texts[2])


def test_too_many_questions_are_refused(solver):
    with pytest.raises(SolverError, match="more than 12 questions"):
        solver.solve("Ann has 3 pens and 4 pads. " + "How many has she? " * 13)


def test_questions_past_what_the_model_reads_at_once_are_declined_and_the_first_answered(solver):
    story = "小明有12个苹果，吃了5个。" + "他又走到那里看，" * 140
    solution = solver.solve(story + "还剩多少个？原来有多少个？吃了多少个？一共多少个？")
    assert len(solution.parts) == 2
    assert [warning.code for warning in solution.warnings].count("too_much_to_read") == 2


def test_a_text_that_the_tokenizer_expands_past_the_limit_is_refused(solver):
    with pytest.raises(SolverError, match="cannot read this much"):
        solver.solve("小明有12个苹果，吃了5个。" + "㍿㈱" * 950 + "还剩多少个？")
