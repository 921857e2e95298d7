import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import load_workbook

from leaderboard.cli import cli
from leaderboard.queue import jobs, worker
from leaderboard.scoring.export import short_count
from leaderboard.storage.database import connect
from solver.corpora import load_test_set
from tests.leaderboard.boards import EN, ZH, answers, made_up, write_rows, zipped

TOTAL = len(answers(EN))


def test_problems_are_printed_as_published_and_without_answers(command):
    status, output, _ = command("problems", "--sets", ZH)
    assert status == 0
    assert list(map(json.loads, output.splitlines())) == [
        {"id": problem.id, "set": ZH, "text": problem.text} for problem in load_test_set(ZH).problems
    ]


def test_offline_the_everyday_problems_are_printed_and_the_rest_are_named(command, no_public_data):
    status, output, errors = command("problems")
    assert (status, len(output.splitlines())) == (0, 2 * TOTAL)
    assert "Warning: addsub-en is left out" in errors


def test_predictions_are_scored_and_shown_as_self_reported(command, tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", answers(right=30))
    status, output, errors = command(
        "submit", "--predictions", rows, "--name", "Mine", "--parameters", 7_000_000
    )
    assert (status, output.count(f"30/{TOTAL}")) == (0, 2)
    assert "The column 'answer' is scored." in errors and "See `show --suite everyday`" in errors
    [entry] = json.loads(command("show", "--json", "--suite", "everyday")[1])
    assert (entry["name"], entry["rank"], entry["self_reported"]) == ("Mine", 1, True)
    score = entry["scores"][EN]
    assert (score["correct"], score["total"]) == (30, TOTAL)
    assert score["low"] < 100 * 30 / TOTAL < score["high"]
    assert re.search(
        r"Mine .* 7M .* self-reported; not run on this suite; scored on everyday 30.0", command("show")[1]
    )


@pytest.mark.parametrize("form", ["folder", "zip", "hub"])
def test_a_model_is_a_folder_a_zip_or_a_hub_id(command, board, hub, tiny_checkpoint, tmp_path, form):
    hub.add_repo("visitor/tiny", tiny_checkpoint, branch="v1")
    model = {
        "folder": tiny_checkpoint,
        "zip": zipped(tiny_checkpoint, tmp_path / "m.zip"),
        "hub": "visitor/tiny@v1",
    }
    status, output, _ = command("submit", model[form], "--name", "Tiny", "--sets", EN)
    assert (status, board["Tiny"].kind) == (0, "solver")
    assert f"/{TOTAL}" in output


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("submit --name A", "either MODEL or --predictions"),
        ("submit ./nothing --name A", "no folder or zip here"),
        ("submit --predictions nothing.csv --name A", "nothing.csv"),
        ("problems --sets addsub-fr", "no test set 'addsub-fr'"),
        ("problems --sets addsub-en", "is missing"),
        ("submit --predictions a.csv --name A --log out.jsonl", "are for a model"),
        ("show --suite nothing", "no suite 'nothing'"),
        ("errors nobody", "No entry has the name"),
        ("remove-set everyday", "No test set named"),
        ("hide nobody", "No entry has the name"),
        ("compare nobody else", "No entry has the name"),
        ("export nobody --out record.txt", "ends in .json.gz"),
        ("show --out board.pdf", "must end in .csv"),
    ],
)
def test_bad_input_gets_one_clear_line(command, no_public_data, arguments, reason):
    status, output, errors = command(*arguments.split())
    assert status != 0 and output == ""
    assert len(errors.splitlines()) == 1 and reason in errors


def test_the_name_bundled_submits_the_bundled_model(command):
    status, output, _ = command("submit", "bundled", "--name", "Again", "--sets", EN, "--limit", 3)
    assert status == 0 and "/3" in output


def test_a_failed_job_fails_the_command_with_its_reason(command, tiny_checkpoint, no_public_data):
    status, _, errors = command("submit", tiny_checkpoint, "--name", "A", "--sets", "mgsm-en")
    assert status == 1 and "Error: No test set can be scored" in errors
    assert "No test set can be scored" in command("show", "--all")[1]


def test_hiding_takes_an_entry_off_the_board_or_out_of_the_queue_until_undone(command, board):
    board.scored("Scored", answers())
    board.submit_rows("Queued", answers(right=1))
    for name in "scored", board["Queued"].id:
        command("hide", name)
    assert (board.names(), board.waiting()) == ([], [])
    assert command("show", "--all")[1].count("hidden") == 2
    for name in "Scored", "Queued":
        command("hide", name, "--undo")
    assert (board.names(), board.waiting()) == (["Scored"], ["Queued"])


def test_rescoring_ranks_old_results_again_unless_the_questions_changed(command, board):
    board.scored("Kept", answers(right=9))
    reworded = board.scored("Reworded", answers(right=8))
    with connect(board.path) as db:
        db.execute("update results set set_hash = 'other answers'")
        db.table("results").update((reworded.id, EN), {"text_hash": "other questions"})
    assert [row.rank for row in board.standings()] == [None, None]
    status, _, errors = command("rescore")
    assert status == 0 and f"The problems of {EN} have changed" in errors
    assert [(row.entry.name, row.rank) for row in board.standings()] == [("Kept", 1), ("Reworded", None)]
    assert board["Kept"].results[EN].score.correct == 9


def test_rescoring_runs_a_hub_model_again_and_a_failure_keeps_its_results(
    command, board, hub, tiny_checkpoint
):
    hub.add_repo("visitor/tiny", tiny_checkpoint)
    command("submit", "visitor/tiny", "--name", "Tiny", "--sets", EN)
    results = board["Tiny"].results
    del hub.repos["model", "visitor/tiny"]
    status, _, errors = command("rescore")
    assert status == 1 and "keep their earlier results: Tiny" in errors
    assert board.standings()[0].entry.results == results
    assert command("rescore", "--stored")[0] == 0
    assert (board["Tiny"].status, board["Tiny"].results) == ("done", results)


def test_rescoring_takes_up_an_entry_that_an_interrupted_rescoring_left_waiting(command, board):
    entry = board.scored("A", answers())
    with connect(board.path) as db:
        jobs.enqueue_again(db, entry.id, run_models=False)
    assert command("rescore")[:2] == (0, "A: scored again\n")
    assert board.waiting() == []


def test_two_entries_are_compared(command, board):
    board.scored("A", answers(EN, right=20))
    board.scored("B", answers(EN, right=10))
    [row] = json.loads(command("compare", "A", "B", "--json")[1])
    assert (row["set"], row["only_first"], row["only_second"], row["significant"]) == (EN, 10, 0, True)
    assert row["first_self_reported"] and row["second_self_reported"]
    assert re.search(r"0.00195.*\nA is self-reported", command("compare", "A", "B")[1])


def test_a_submitter_withdraws_only_their_own_entry_and_the_operator_deletes_any(command, board):
    board.scored("Scored", answers(), submitter="ann")
    board.submit_rows("Queued", answers(right=1), submitter="bo")
    for others in [], ["--submitter", "bo"]:
        assert "not yours to withdraw" in command("withdraw", "Scored", *others)[2]
    assert command("withdraw", "Scored", "--submitter", "ann")[0] == command("delete", "Queued")[0] == 0
    with connect(board.path) as db:
        assert (board.entries(), db.table("predictions").count, db.table("results").count) == ([], 0, 0)
    assert not list(board.path.parent.glob("*.files/**/*.json"))
    assert board.scored("Scored", answers(), submitter="ann").status == "done"


def test_ctrl_c_while_sets_are_added_keeps_the_earlier_results(command, board, tiny_checkpoint, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    command("submit", tiny_checkpoint, "--name", "Tiny", "--sets", EN, "--limit", 2)
    monkeypatch.setattr(worker._Job, "_run_process", interrupt)
    assert command("submit", tiny_checkpoint, "--name", "Tiny", "--sets", ZH, "--limit", 2)[0] == 130
    assert (board["Tiny"].status, list(board["Tiny"].results)) == ("done", [EN])


def test_the_unseen_view_reaches_the_json(command, board):
    board.add(made_up("A", 50))
    for options, figure in ([], 50), (["--unseen"], 25):
        [row] = json.loads(command("show", "--json", *options)[1])
        assert (row["mean"], row["scores"]["addsub-en"]["accuracy"], row["unseen_only"]) == (
            figure,
            figure,
            bool(options),
        )


def test_errors_are_listed_grouped_and_exported(command, board, own_set, tmp_path):
    board.scored("A", own_set + [{"id": row["id"], "prediction": row["answer"]} for row in answers(EN)])
    report = json.loads(command("errors", "A", "--sets", "mine", "--json")[1])
    [wrong] = report["errors"]
    assert (wrong["id"], wrong["gold"], wrong["prediction"]) == ("mine/1", "560024", "70011")
    assert (wrong["gold_expression"], wrong["expression"], wrong["tree"]) == (
        "8 × 70003",
        "8 + 70003",
        "(+ 70003 8)",
    )
    assert {
        by: {name: each["accuracy"] for name, each in groups.items()}
        for by, groups in report["accuracy"].items()
    } == {
        "language": {"en": 50, "zh": 100},
        "steps": {"1": 50, "not stated": 100},
        "kind": {"minus": 100, "percent": 100, "times": 0},
    }
    listed = command("errors", "A")[1]
    assert "gold        560024 = 8 × 70003" in listed and re.search(
        rf"language +en +{TOTAL + 1}/{TOTAL + 2}", listed
    )
    command("errors", "A", "--out", tmp_path / "errors.csv")
    [row] = csv.DictReader((tmp_path / "errors.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["gold"], row["prediction"], row["steps"]) == ("560024", "70011", "1")


def test_names_stay_text_in_exported_spreadsheets(command, board, tmp_path):
    board.add(made_up("=1+1", 50, description="@SUM(A1) 中文"))
    for name in "board.csv", "board.xlsx":
        assert command("show", "--out", tmp_path / name) == (0, "", "")
    [row] = csv.DictReader((tmp_path / "board.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["name"], row["description"]) == ("'=1+1", "'@SUM(A1) 中文")
    assert (row["rank"], row["mean"], row["addsub-en"], row["addsub-en low"]) == ("1", "50.0", "50.0", "45.0")
    cell = load_workbook(tmp_path / "board.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@pytest.mark.parametrize(
    ("count", "text"), [(None, "–"), (12, "12"), (999_700, "1M"), (76_961_152, "77M"), (1.75e11, "175B")]
)
def test_sizes_are_shortened(count, text):
    assert short_count(count) == text


def test_showing_the_board_imports_no_heavy_library():
    script = (
        "import sys, leaderboard.service; from leaderboard.commands import operating, reading, submitting"
    )
    script += "; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "transformers", "gradio", "evaluate", "datasets", "scipy"} & set(loaded.split())


def test_the_manual_names_every_command_and_option():
    manual = (Path(__file__).parents[2] / "docs" / "leaderboard.md").read_text(encoding="utf-8")
    options = [name for each in cli.commands.values() for option in each.params for name in option.opts]
    words = [f"`{name}" for name in cli.commands] + [name for name in options if name.startswith("--")]
    assert [word for word in words if word not in manual] == []
