from solver import Solver
from solver.corpora import Problem
from solver.expression import evaluate, parse
from solver.inputs.encoding import collate
from solver.network.storage import load_checkpoint
from tests.train.samples import problem_rows, record_of, write_csv
from train.data.batches import collate_examples
from train.data.examples import build_examples
from train.loop.likeliest import likeliest_targets
from train.settings import Recipe


def test_of_the_expressions_that_give_the_answer_the_models_likeliest_is_taken(offline, trained):
    model, inputs = load_checkpoint(trained)
    texts = ["6个苹果，吃了3个，剩？", "4个苹果，吃了2个，剩？", "4支笔平均分给2人，每人？"]
    problems = [
        Problem(text, text, "zh", answer, None, "test") for text, answer in zip(texts, (3, 2, 2), strict=True)
    ]
    rows, _ = build_examples(problems, inputs, Recipe())
    batch = collate_examples([rows[n] for n in range(3)], collate)
    assert batch["targets"].shape == (3, 1)  # the shortest explanation is a bare number
    chosen = likeliest_targets(model, **batch)
    assert [model.config.operators[operator] for operator in chosen[:, 0]] == ["-", "-", "/"]


def test_a_file_of_answers_alone_trains_a_solver(train_tiny, tmp_path):
    rows = [(text, evaluate(parse(expression))) for text, expression in problem_rows(96)]
    folder = train_tiny(data=write_csv(tmp_path / "answers.csv", rows, ("question", "answer"))).folder
    assert record_of(folder)["dev"]["answers.csv"]["correct"] >= 11
    assert Solver.from_pretrained(folder).solve("90个苹果，吃了7个，剩？").expression == "90 − 7"
