from dataclasses import replace
from fractions import Fraction

import evaluate
import pytest

from leaderboard.entry import SCORER_VERSION, Prediction
from leaderboard.scoring import marking as scoring
from leaderboard.scoring.metric import AnswerAccuracy
from leaderboard.scoring.rule import is_answer
from solver.corpora import TEST_SETS, Problem, TestSet, frozen_hash, load_test_set, unseen_ids
from tests.leaderboard.boards import EN, ZH, answers

pytestmark = pytest.mark.usefixtures("jobs_here")


def test_gold_answers_score_100_on_every_set(board, public_data):
    entry = board.scored("Gold", answers(*TEST_SETS))
    assert {name: result.score.percent for name, result in entry.results.items()} == dict.fromkeys(
        TEST_SETS, 100
    )
    for name, result in entry.results.items():
        assert result.score.total == len(load_test_set(name).problems)
        assert (result.set_hash, result.scorer_version) == (frozen_hash(name), SCORER_VERSION)
    for suite in "paper", "wide", "everyday":
        [row] = board.standings(suite)
        assert (row.rank, row.mean, row.zh, row.en, row.unseen, row.agreement) == (1, *[100] * 5)


def test_the_metric_compares_values_within_the_tolerance(tmp_path):
    cases = [
        ("1.0", "1", True),
        ("7/2", "3.5", True),
        ("50%", "1/2", True),
        ("(2 + 1) × 4", "12", True),
        ("0.3333", "1/3", True),
        ("0.333", "1/3", False),
        ("1000001", "1000000", False),
        ("1000.51", "1000.5", True),
        ("-2", "2", False),
        ("", "0", False),
        ("1/0", "0", False),
        ("9^9^9", "1", False),
        ("len('ab')", "2", False),
    ]
    metric = AnswerAccuracy(keep_in_memory=True, cache_dir=str(tmp_path))
    predictions, references, marks = map(list, zip(*cases, strict=True))
    assert isinstance(metric, evaluate.Metric)
    assert metric.compute(predictions=predictions, references=references)["marks"] == marks


def test_every_answer_plus_one_scores_nothing(board, public_data):
    rows = [row | {"answer": str(Fraction(row["answer"]) + 1)} for row in answers("mgsm-en", "mgsm-zh")]
    assert [each.score.correct for each in board.scored("Off by one", rows).results.values()] == [0, 0]


@pytest.mark.parametrize(
    ("question", "gold", "right", "wrong"),
    [
        ("What percent of them came?", "85", ["85", "0.85"], ["8500", "8.5"]),
        ("What percent of them came?", "0.85", ["0.85", "85"], ["0.0085", "8.5"]),
        ("he sells it at rs . 21 . his gain percent is", "12", ["0.12"], ["1200"]),
        ("Find the rate of interest.", "5", ["0.05"], ["0.5"]),
        ("What is the percentage decrease?", "47.5", ["0.475"], []),
        ("What is 25 % of that number?", "100", ["100"], ["1"]),
        ("The percentage that came is 20. How many came?", "85", [], ["0.85"]),
        ("What part of them came?", "0.85", ["0.85"], ["85"]),
        ("增加了百分之几？", "1.2", ["1.2", "120"], ["12"]),
        ("出勤率是多少．", "0.95", ["95"], []),
        ("合格的占（ ）%。", "85", ["0.85"], []),
        ("出油率是40%，可榨油多少千克？", "80", ["80"], ["0.8"]),
        ("今年产煤多少万吨？", "3.6", ["3.6", "36000"], ["36001", "360"]),
        ("收入是几亿元？", "2", ["200000000"], ["20000"]),
        ("用了3万吨，还剩多少吨？", "36000", ["36000"], ["3.6"]),
        ("这袋米重多少千克？", "25", ["25"], ["25000"]),
        ("How many million people live there?", "2.7", ["2700000"], ["2700"]),
        ("这是打几折？", "0.8", ["0.8", "8"], ["80"]),
    ],
)
def test_the_question_decides_which_forms_of_the_answer_are_right(question, gold, right, wrong):
    assert [each for each in right + wrong if is_answer(Fraction(each), Fraction(gold), question)] == right


def test_in_mathqa_a_small_percentage_is_no_ratio():
    found = [
        is_answer(Fraction(each), Fraction(1, 2), "what percent ?", "mathqa-en") for each in ("0.005", "50")
    ]
    assert found == [True, False]


def test_the_interval_is_wilsons(tmp_path):
    metric = AnswerAccuracy(keep_in_memory=True, cache_dir=str(tmp_path))
    result = metric.compute(predictions=["1"] * 81 + ["2"] * 182, references=["1"] * 263)
    assert (result["low"], result["high"]) == pytest.approx((25.53, 36.62), abs=0.005)


def test_a_missing_answer_is_wrong_and_stays_in_the_total(board):
    everything = answers(EN)
    result = board.scored("Ten", everything[:10]).results[EN]
    assert (result.score.correct, result.score.total) == (10, len(everything))
    stored = board.predictions("Ten")[EN]
    assert [prediction.right for prediction in stored.values()] == [True] * 10 + [False] * (len(stored) - 10)


def test_a_model_that_only_recalls_training_problems_scores_nothing_on_the_unseen(board, public_data):
    unseen = unseen_ids("mathqa-en")
    recalled = [row for row in answers("mathqa-en") if row["id"] not in unseen]
    result = board.scored("Parrot", recalled).results["mathqa-en"]
    assert 65 < result.score.percent < 85
    assert (result.unseen.correct, result.unseen.total) == (0, len(unseen))


def agreement(*pairs):
    """Each pair is (Chinese text, English text, Chinese answer, English answer), with the gold answer 7."""
    test_sets, predictions = {}, {}
    for side, name in enumerate((ZH, EN)):
        problems = [
            Problem(f"{name}/{n}", pair[side], name[-2:], Fraction(7), None, name, pair=str(n))
            for n, pair in enumerate(pairs)
        ]
        test_sets[name] = TestSet(name, name[-2:], problems, "hash")
        predictions[name] = {f"{name}/{n}": Prediction(pair[2 + side]) for n, pair in enumerate(pairs)}
    found = scoring.score(test_sets, predictions)[0][EN].agreement
    return found and (found.correct, found.total)


@pytest.mark.parametrize(
    ("zh", "en", "agrees"), [("7", "7", 1), ("12", "12", 1), ("7", "12", 0), ("7", "", 0), ("", "", 0)]
)
def test_languages_agree_when_both_give_one_answer_right_or_wrong(zh, en, agrees):
    assert agreement(("3个和4个", "4 and 3", zh, en)) == (agrees, 1)


def test_agreement_leaves_out_pairs_whose_numbers_differ():
    same, changed = ("1200减1193", "1,200 less 1,193", "7", "7"), ("2个和5个", "3 and 4", "7", "1")
    assert agreement(same, changed) == (1, 1)
    assert agreement(changed) is None


def test_one_language_alone_has_no_agreement(board):
    assert board.scored("English", answers(EN)).results[EN].agreement is None


def test_the_text_hash_follows_the_questions_and_not_the_answers():
    test_set = load_test_set(EN)

    def hash_with(**change):
        return scoring.text_hash(replace(test_set, problems=[replace(test_set.problems[0], **change)]))

    assert hash_with() == hash_with(answer=Fraction(-1)) != hash_with(text="Another question?")


def test_offline_the_everyday_set_is_scored_and_the_others_say_what_is_missing(
    board, no_public_data, tiny_checkpoint
):
    board.submit("Offline", folder=tiny_checkpoint, sets=["addsub-en", EN])
    board.submit("Nothing", folder=tiny_checkpoint, sets=["mgsm-zh"])
    board.work()
    assert list(board["Offline"].results) == [EN]
    assert "AddSub" in board["Offline"].missing["addsub-en"]
    assert "MWP_DATA_DIR" in board["Offline"].missing["addsub-en"]
    assert board["Nothing"].status == "failed"
    assert "mgsm" in board["Nothing"].error
