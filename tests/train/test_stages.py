import json
import shutil

import pytest

from solver import Solver
from tests.train.samples import config_of, problem_rows, record_of, weights_of, write_csv
from train.recipe import Plan, RecipeError


@pytest.fixture
def staged(kit, tmp_path):
    def write(*tables):
        path = tmp_path / "staged.toml"
        path.write_text(kit.recipe.read_text() + "".join(f"[[stages]]\n{table}\n" for table in tables))
        return str(path)

    return write


def test_stages_run_in_turn_and_stop_resume_or_join_late_to_the_same_end(train_tiny, staged, tmp_path):
    later = json.dumps(str(write_csv(tmp_path / "later.csv", problem_rows(30))))
    recipe = staged("epochs = 0.4\ndropout = 0.3", f"epochs = 0.5\ndata = {{ {later} = 1 }}")
    whole = train_tiny(recipe=recipe, out=tmp_path / "whole").folder
    record = record_of(whole)
    assert record["finished"] and list(record["sets"]) == ["later.csv"] and config_of(whole)["dropout"] == 0.1
    assert [stage["steps"] for stage in record["earlier_stages"]] == [2]
    assert "Earlier stage 1" in (whole / "README.md").read_text(encoding="utf-8")

    train_tiny("--max-minutes", 0, recipe=recipe)
    between = train_tiny("--resume", "--max-minutes", 0, recipe=recipe)
    assert '"finished": false' in between.out and not (between.folder / "stage-2").exists()
    assert Solver.from_pretrained(between.folder).config.training["steps"] == 2
    assert '"finished": false' in train_tiny("--resume", "--max-minutes", 0, recipe=recipe).out
    moved = shutil.move(between.folder, tmp_path / "moved")
    assert '"finished": true' in train_tiny("--resume", recipe=recipe, out=moved).out

    joined = train_tiny(recipe=recipe, first_stage=2, start_from=whole / "stage-1").folder
    assert weights_of(moved) == weights_of(joined) == weights_of(whole)
    assert "began with stages" in train_tiny("--resume", out=whole).error
    assert "already holds a run" in train_tiny(recipe=recipe).error


def test_a_stage_may_follow_the_mlm_stage_or_put_a_new_decoder_on_the_encoder(train_tiny, staged):
    recipe = staged('objective = "mlm"', "", 'decoder = "step"')
    folder = train_tiny(recipe=recipe, epochs=0.2).folder
    record = record_of(folder)
    assert record["earlier_stages"][1]["settings"]["encoder"] == "stage-1"
    assert record["settings"]["encoder_from"] == "stage-2" and config_of(folder)["decoder_type"] == "step"


def test_a_change_reaches_every_stage_or_the_one_that_it_names(staged):
    plan = Plan(
        staged("data = { asdiv = 1, mawps = 1 }", "epochs = 2"),
        ["seed=5", "stages.1.epochs=7", "data.asdiv=0"],
    )
    assert [(stage.seed, stage.epochs) for stage in plan.stages] == [(5, 7), (5, 2)]
    assert plan.stages[0].data == {"mawps": 1}


@pytest.mark.parametrize(
    ("second", "change", "cause"),
    [
        ("epoch = 2", "seed=1", "Did you mean 'epochs'"),
        ('encoder = "a/b"', "seed=1", "Only the first stage may set encoder"),
        ("", "first_stage=3", "the last stage is 2"),
        ("", "first_stage=2", "result of stage 1 with --set start_from"),
        ("", "stages.3.epochs=1", "from 1 to 2"),
    ],
)
def test_a_fault_in_any_stage_is_found_before_the_first_runs(staged, second, change, cause):
    with pytest.raises(RecipeError, match=cause):
        Plan(staged("", second), [change])
