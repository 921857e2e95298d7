import csv
import json
import shutil
from fractions import Fraction

import pytest

from solver import Solver
from solver.corpora import load_test_set
from solver.errors import FileError, SolverError
from solver.expression import to_infix
from tests.tiny import save_tiny_checkpoint
from tests.train.samples import config_of, problem_rows, record_of, write_csv
from train.data.corpus import load_corpus
from train.data.own_problems import read_problems
from train.output.history import amend_record
from train.settings import Recipe

HEADER = ("text", "expression", "answer")


def read(path):
    return read_problems(str(path), path.name)


def texts(problems):
    return {problem.text for problem in problems}


def as_json_lines(rows):
    return "".join(json.dumps({"question": text, "equation": written}) + "\n" for text, written in rows)


@pytest.mark.parametrize(
    "written",
    [
        *("3*4", "3 x 4", "3×4", "=3*4", "x = 3*4", "3*4=12", "３＊４＝１２", "x/4=3"),
        *(
            "3×4=12（支）",
            "3×4=12支",
            "3*4 = 12 pens",
            "3×4（支）",
            "x=3*4=12(支)。",
            "3*4=6*2=12",
            "3*4=12 (m²)",
        ),
    ],
)
def test_expressions_are_read_as_people_write_them(tmp_path, written):
    [problem] = read(write_csv(tmp_path / "a.csv", [("3 boxes of 4 pens", written)])).problems
    assert (to_infix(problem.expression), problem.answer, problem.language) == ("3 × 4", 12, "en")


def test_a_spreadsheets_csv_reads_like_json_lines(tmp_path):
    (tmp_path / "a.csv").write_bytes("题目;算式;答案\r\n7个分给2人;7/2;3,5\r\n;;\r\n".encode("gb18030"))
    (tmp_path / "b.jsonl").write_text(as_json_lines([("7个分给2人", "7/2")]))
    for name in "a.csv", "b.jsonl":
        [problem] = read(tmp_path / name).problems
        assert (problem.text, problem.answer, problem.language) == ("7个分给2人", Fraction(7, 2), "zh")


def test_bad_rows_are_counted_and_named(tmp_path, capsys):
    rows = [
        ("3 and 4", "3+4", "7"),
        ("3 and 4", "3+4", ""),
        ("3 and 5", "3+5", "9"),
        ("3 and 6", "3+6=8", ""),
    ]
    rows += [
        ("3 and 7", "__import__('os')", ""),
        ("3 and 0", "3/0", ""),
        ("3 and 8", "", "11"),
        ("", "1+1", ""),
    ]
    split = read(write_csv(tmp_path / "a.csv", rows, HEADER))
    assert texts(split.problems) == {"3 and 4", "3 and 8"} and sum(split.dropped.values()) == 6
    assert (
        "equation misses the answer (rows 4, 5); unreadable expression (rows 6, 7)" in capsys.readouterr().err
    )


@pytest.mark.parametrize(
    ("header", "cause"),
    [(("text", "expression"), "No row of a.csv can be used"), (("text", "notes"), "expression")],
)
def test_a_file_without_a_usable_row_is_refused(tmp_path, header, cause):
    with pytest.raises(FileError, match=cause):
        read(write_csv(tmp_path / "a.csv", [("3 and 4", "add them")], header))


def test_a_hub_data_set_is_read_at_its_revision(hub):
    first = hub.add_repo("tester/sums", {"train.jsonl": as_json_lines(problem_rows(3))}, kind="dataset")
    hub.add_repo("tester/sums", {"train.jsonl": as_json_lines(problem_rows(5))}, kind="dataset")
    assert len(read_problems("hub:tester/sums", "sums").problems) == 5
    assert len(read_problems(f"hub:tester/sums@{first}", "sums").problems) == 3
    with pytest.raises(SolverError, match="Cannot load the Hub data set tester/lost"):
        read_problems("hub:tester/lost", "lost")


def test_a_share_is_held_out_for_dev(offline, kit):
    corpus = load_corpus(Recipe(data={str(kit.problems): 1}, dev_share=0.25))
    training, dev = texts(corpus.train["class.csv"].problems), texts(corpus.dev["class.csv"])
    assert (len(training), len(dev), training & dev) == (72, 24, set())


def test_a_dev_file_needs_only_answers_and_its_rows_are_not_trained_on(offline, kit, tmp_path):
    dev = write_csv(tmp_path / "dev.csv", [(problem_rows(1)[0][0], "26")], ("text", "answer"))
    corpus = load_corpus(Recipe(data={str(kit.problems): 1}, dev=[str(dev)]))
    assert list(corpus.dev) == ["dev.csv"] and corpus.train["class.csv"].dropped == {
        "twin of a dev problem": 1
    }


def test_twins_of_test_problems_go_or_mark_the_model(offline, tmp_path):
    twin = load_test_set("everyday-en").problems[0].text + " Thanks!"
    data = {str(write_csv(tmp_path / "a.csv", [*problem_rows(10), (twin, "1+2")])): 1}
    corpus = load_corpus(Recipe(data=data))
    assert twin not in texts([*corpus.train["a.csv"].problems, *corpus.dev["a.csv"]])
    assert not corpus.seen_test_sets and corpus.unchecked == {"a.csv"}
    assert load_corpus(Recipe(data=data, keep_twins=True)).seen_test_sets == {
        "everyday-zh",
        "everyday-en",
    }


def test_own_problems_mix_with_public_ones_and_meet_every_test_set(public_data, tmp_path):
    twin = load_test_set("math23k-zh").problems[0].text
    path = write_csv(tmp_path / "a.csv", [*problem_rows(10), (twin, "1+2")])
    corpus = load_corpus(Recipe(data={"math23k": 1, str(path): 5}))
    assert list(corpus.train) == list(corpus.dev) == ["math23k", "a.csv"] and not corpus.unchecked
    assert twin not in texts([*corpus.train["a.csv"].problems, *corpus.dev["a.csv"]])


def test_fine_tuning_takes_the_checkpoints_shape_settings_and_history(hub, train_tiny, kit, tmp_path):
    history = {"recipe": "first", "data": ["asdiv"], "seen_test_sets": ["math23k-zh"]}
    start = {"frozen": True, "choose_by": "answer", "answer_weights": {"log_probability": 1.0}}
    start["sure_threshold"] = 0.75  # twelve dev problems are too few to fit another
    hub.add_repo("tester/first", save_tiny_checkpoint(tmp_path / "first", training=history, **start))
    folder = train_tiny(recipe="fine-tune", start_from="tester/first", data=kit.problems, epochs=1).folder
    config, record = config_of(folder), record_of(folder)
    assert {name: config[name] for name in start} == start and config["prompt_table"]
    assert record["settings"]["hidden_size"] == 32 and record["settings"]["start_from"] == "tester/first"
    assert (record["data"], record["seen_test_sets"]) == (["asdiv", "class.csv"], ["math23k-zh"])
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert "Earlier stage 1: first" in card and "non-commercial" in card


def test_an_encoder_is_loaded_at_its_revision(hub, train_tiny, kit):
    first = hub.add_repo("tester/encoder", kit.encoder)
    hub.add_repo("tester/encoder", {"config.json": "{"})
    folder = train_tiny(encoder=f"tester/encoder@{first}", epochs=0.2).folder
    assert "base_model: tester/encoder\n" in (folder / "README.md").read_text(encoding="utf-8")


def test_fine_tuning_keeps_what_was_learned_and_can_switch_prompts_off(train_tiny, trained, kit):
    onward = {"recipe": "fine-tune", "start_from": trained, "data": kit.problems, "epochs": 0.1}
    assert "start_from fixes it" in train_tiny(**onward, hidden_size=64).error
    solver = Solver.from_pretrained(train_tiny(**onward, prompts=False).folder)
    assert solver.solve("90个苹果，吃了7个，剩？").answer == 83
    before, after = (
        s.solve("2小时是多少分钟？", model_only=True) for s in (Solver.from_pretrained(trained), solver)
    )
    assert before.reading.prompts and not after.reading.prompts


def test_the_bundled_model_can_be_trained_onward(train_tiny, kit):
    result = train_tiny("--max-minutes", 0, recipe="fine-tune", data=kit.problems)
    assert Solver.from_pretrained(result.folder).parameter_count == Solver.from_pretrained().parameter_count
    assert record_of(result.folder)["settings"]["start_from"] == "bundled"


def test_fine_tuning_reports_before_and_after_and_lists_what_it_left_out(train_tiny, trained, tmp_path):
    start = shutil.copytree(trained, tmp_path / "start")
    amend_record(start, {"dev": {name: {"total": 1, "correct": 1} for name in ("school-en", "asdiv")}})
    rows = [*problem_rows(30), ("3 pens and 4 more", "3+4=8"), ("6 cats", "6*41"), ("", "=1+1")]
    path = write_csv(tmp_path / "mine.csv", rows)
    dev = write_csv(tmp_path / "dev.csv", problem_rows(4))
    result = train_tiny(recipe="fine-tune", start_from=start, data=path, dev=dev, epochs=0.5, compare_size=5)
    compared = json.loads(result.out)["compared"]
    assert compared["dev.csv"] == {"total": 4, "before": 4, "after": 4}
    assert compared["school-en (old)"]["total"] == 5 and "not measured on asdiv" in result.err
    assert "| dev.csv | 4 | 100.0 | 100.0 |" in (result.folder / "README.md").read_text(encoding="utf-8")
    with (result.folder / "run/left-out.csv").open(encoding="utf-8-sig") as file:
        reasons = {int(row["row"]): row["reason"] for row in csv.DictReader(file)}
    assert reasons == dict.fromkeys(range(2, 6), "twin of a dev problem") | {
        32: "equation misses the answer",
        33: "needs a number that is neither in the text nor a constant",
        34: "no text",
    }


def test_an_encoder_that_does_not_know_the_language_is_warned_of(train_tiny, tmp_path):
    path = write_csv(tmp_path / "mine.csv", [(f"果园种树{n}棵砍掉2棵", f"{n}-2") for n in range(10, 20)])
    assert "of the word pieces in mine.csv" in train_tiny(data=path, epochs=0.1).err
