import json
import shutil

import pytest
from huggingface_hub import ModelCard

from solver.corpora.files import blob_hash
from tests.train.samples import config_of, record_of
from train.output.card import card_for


@pytest.fixture
def card_with(trained, tmp_path):
    def make(**changes):
        config = config_of(trained)
        config["training"] |= changes
        folder = shutil.copytree(trained, tmp_path / "model")
        (folder / "config.json").write_text(json.dumps(config))
        return card_for(folder)

    return make


def test_the_card_gives_results_data_hashes_and_settings(trained, kit):
    card = ModelCard.load(trained / "README.md")
    assert card.data.language == ["zh", "en"] and card.data.library_name == "mwp-solver"
    assert "| class.csv | dev | 12 | 12 | 100.0 |" in card.text
    assert f"| class.csv | {blob_hash(kit.problems.read_bytes())} |" in card.text
    assert "| learning_rate | 0.01 |" in card.text
    assert "class.csv could not be checked for twins" in card.text
    assert "zero-shot" not in card.text and "non-commercial" not in card.text


def test_no_local_path_is_published(trained, kit):
    for name in "README.md", "config.json", "tokenizer.json":
        assert kit.folder.name not in (trained / name).read_text(encoding="utf-8")


def test_the_card_command_needs_only_the_checkpoint(command, trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "copy", ignore=shutil.ignore_patterns("run", "README.md"))
    assert command("card", folder).status == 0
    assert (folder / "README.md").read_bytes() == (trained / "README.md").read_bytes()


def test_school_data_brings_its_credit_and_its_warnings(card_with):
    sets = {"asdiv": {"rows": 1200, "dropped": {"twin of a test problem": 3}, "files": {"asdiv.xml": "ab"}}}
    card = ModelCard(card_with(data=["asdiv"], sets=sets, dev={"asdiv": {"correct": 1, "total": 3}}))
    assert "| asdiv | ASDiv: Miao, Liang and Su 2020 | CC BY-NC 4.0 | 1,200 | twin" in card.text
    assert "held-out scores, not the zero-shot setting" in card.text and "non-commercial" in card.text
    assert (card.data.license, card.data.language, card.data.datasets) == ("cc-by-nc-4.0", ["en"], ["asdiv"])
    assert [(r.dataset_split, r.metric_value) for r in card.data.eval_results] == [("validation", 33.3)]


@pytest.mark.parametrize(
    ("data", "licence", "said"),
    [
        (
            ["mathqa", "stories", "earlier-steps"],
            "apache-2.0",
            "All of its training data allows commercial use",
        ),
        (["stories", "distractors"], "cc-by-nc-4.0", "non-commercial use only: asdiv"),
        (["mathqa", "math23k"], None, "state no licence"),
        (["edumath"], None, "share-alike"),
        (["mathqa", "mine.csv"], None, "not recorded: mine.csv"),
    ],
)
def test_the_card_says_what_its_data_allows(card_with, data, licence, said):
    card = ModelCard(card_with(data=data, settings={"encoder": "google-bert/bert-base-multilingual-cased"}))
    assert card.data.license == licence and said in card.text
    assert ("allows commercial use" in card.text) == (licence == "apache-2.0")


def test_a_files_name_stays_text(card_with, trained):
    sets = {"a|<b>[c](d).csv": record_of(trained)["sets"]["class.csv"]}
    assert r"| a\|\<b>[c]\(d).csv |" in card_with(sets=sets)


def test_a_checkpoint_without_a_record_still_gets_a_card(tiny_checkpoint):
    assert "tree decoder" in ModelCard(card_for(tiny_checkpoint)).text
