import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from train.__main__ import cli
from train.data.corpus import check_names
from train.data.made import SCHOOL_DEV
from train.output import licences
from train.recipe import SHAPE, Plan, RecipeError, load_recipe, recipe_descriptions
from train.settings import Recipe

ROOT = Path(__file__).parents[2]
PAGES = ("training.md", "gpus.md")


@pytest.mark.parametrize(
    ("name", "encoder", "data"),
    [
        ("mbert-zh", "multilingual", ["math23k"]),
        ("mbert-en", "multilingual", ["mathqa"]),
        ("mbert-xl", "multilingual", ["math23k", "mathqa"]),
        ("xlmr-xl", "xlm-roberta", ["math23k", "mathqa"]),
    ],
)
def test_the_bilingual_papers_recipes_differ_only_in_encoder_and_data(name, encoder, data):
    recipe = load_recipe(name)
    assert encoder in recipe.encoder and list(recipe.data) == data
    assert (recipe.batch_size, recipe.learning_rate, recipe.epochs, recipe.patience) == (160, 3e-5, 150, 30)
    assert (recipe.decoder, recipe.lstm_layers, recipe.choose_by) == ("copy", 2, "tree")
    assert "^" not in recipe.operators
    own = {key: getattr(recipe, key) for key in ("name", "description", "encoder", "data")}
    assert load_recipe("mbert-zh").model_copy(update=own) == recipe


def test_the_permissive_recipe_is_the_school_model_from_public_weights_and_permissive_data():
    permissive, school = load_recipe("permissive"), Plan("school").stages[-1]
    assert licences.hub_licence(permissive.data, permissive.encoder) == "apache-2.0"
    assert licences.hub_licence(set(permissive.dev) - SCHOOL_DEV.keys(), permissive.encoder) == "apache-2.0"
    assert permissive.encoder == load_recipe("compact").encoder
    assert not permissive.start_from and not permissive.encoder_from
    for name in *SHAPE, "decoder":
        assert getattr(permissive, name) == getattr(school, name)


def test_the_mlm_stage_reads_text_as_mwp_bert_does():
    stage, solver = load_recipe("mwp-bert-mlm"), load_recipe("mwp-bert")
    for name in "encoder", "lowercase", "quantity_token", "prompts":
        assert getattr(stage, name) == getattr(solver, name)


@pytest.mark.parametrize(
    ("change", "value"),
    [
        ("epochs=3", 3.0),
        ("learning_rate=.001", 0.001),
        (" batch_size = 8 ", 8),
        ("prompts=False", False),
        ("encoder=runs/2026-01-02", "runs/2026-01-02"),
        ("quantity_token=8", "8"),
        ("operators=+,-", ["+", "-"]),
        ("constants=[1, 3.14]", ["1", "3.14"]),
        ("data=mathqa,my.csv", {"mathqa": 1.0, "my.csv": 1.0}),
        ("data.my.csv=3", {"math23k": 1.0, "my.csv": 3.0}),
        ("data.math23k=0", {}),
    ],
)
def test_set_takes_values_as_people_type_them(change, value):
    assert getattr(load_recipe("mwp-bert", [change]), re.search(r"\w+", change)[0]) == value


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("epoch=3", "Did you mean 'epochs'"),
        ("epochs", "KEY=VALUE"),
        ("epochs=many", "valid number"),
        ("epochs=0", "cannot be 0"),
        ("epochs=nan", "cannot be nan"),
        ("batch_size=2.5", "valid integer"),
        ("dropout=2", "less than or equal to 0.9"),
        ("fold=6", "less than or equal to 5"),
        ("decoder=lstm", "'tree', 'copy' or 'step'"),
        ("data.math23k=-1", "data.math23k cannot be -1"),
        ("data.math32k=0", "removes nothing. The recipe's sets are: math23k"),
    ],
)
def test_a_bad_setting_is_named(change, cause):
    with pytest.raises(RecipeError, match=cause):
        load_recipe("mwp-bert", [change])


def test_new_data_drops_the_files_dev_sets_unless_they_are_set_too():
    assert load_recipe("compact", ["data=my.csv"]).dev == []
    assert load_recipe("compact", ["dev=asdiv", "data=my.csv"]).dev == ["asdiv"]
    assert load_recipe("compact", ["data.my.csv=2"]).dev == load_recipe("compact").dev


def test_a_removed_set_leaves_dev_too_and_may_be_removed_again_on_resuming():
    recipe = load_recipe("compact", ["data.asdiv=0"] * 2)
    assert "asdiv" not in [*recipe.data, *recipe.dev] and "mawps" in recipe.dev


def test_a_printed_recipe_is_a_recipe_file(command, tmp_path):
    assert {line.split()[0] for line in command("recipes").out.splitlines()} == set(recipe_descriptions())
    (tmp_path / "mwp-bert.toml").write_text(command("recipes", "mwp-bert").out, encoding="utf-8-sig")
    assert load_recipe(str(tmp_path / "mwp-bert.toml")) == load_recipe("mwp-bert")


def test_checks_need_no_slow_library():
    script = "import sys, train.__main__, train.launch, train.output.push; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert not {"torch", "transformers", "datasets"} & set(loaded.stdout.split())


def test_the_manual_has_every_recipe_command_and_flag():
    manual = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in PAGES)
    flags = [
        flag for command in cli.commands.values() for p in command.params for flag in p.opts if "-" in flag
    ]
    wanted = [
        *(f"`{name}`" for name in recipe_descriptions()),
        *flags,
        *(f"train {name}" for name in cli.commands),
    ]
    assert [text for text in wanted if text not in manual] == []


def test_the_manuals_settings_are_those_of_the_schema():
    section = (ROOT / "docs/training.md").read_text(encoding="utf-8").partition("\n## Settings\n")[2]
    expected = [
        f"| `{name}` | `{json.dumps(field.default)}` | {field.description} |"
        for name, field in Recipe.model_fields.items()
        if name != "name"
    ]
    assert sorted(line for line in section.splitlines() if line.startswith("| `")) == sorted(expected)


def test_the_manuals_recipe_in_stages_is_one(tmp_path):
    [text] = re.findall(
        r"```toml\n(.*?)```", (ROOT / "docs/training.md").read_text(encoding="utf-8"), re.DOTALL
    )
    (tmp_path / "mine.toml").write_text(text)
    for stage in Plan(str(tmp_path / "mine.toml"), ["stages.2.epochs=3"]).stages:
        check_names(stage)


def test_the_commands_in_the_docs_name_real_recipes_and_settings():
    text = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in (*PAGES, "papers.md"))
    commands = re.findall(
        r"-m train (?:run|pack|cross-validate) ([a-z][\w-]+) ([^\n`]*)", text.replace("\\\n", "")
    )
    assert len(commands) > 15
    for name, rest in commands:
        load_recipe(name, [c for c in re.findall(r"--set (\S+)", rest) if not c.startswith("start_from")])
