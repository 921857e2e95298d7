import dataclasses
import functools
import json

import pytest

from solver.corpora import Split, load_split, load_test_set
from tests.train.samples import record_of
from train.data import corpus, folds
from train.data.own_problems import read_problems
from train.settings import Recipe


def ids(problems):
    return {problem.id for problem in problems}


def test_the_five_folds_part_all_of_math23k(public_data, monkeypatch):
    monkeypatch.setattr(folds, "load_split", functools.cache(load_split))
    parts = [folds.load_fold(number) for number in range(1, 6)]
    everything = ids(problem for part in parts for problem in part.held_out)
    assert len(everything) == sum(len(part.held_out) for part in parts) > 23_100
    assert everything > ids(load_test_set("math23k-zh").problems)
    for training, dev, held_out in parts:
        assert ids([*training.problems, *dev, *held_out]) == everything
        assert len(training.problems) + len(dev) + len(held_out) == len(everything)


@pytest.fixture
def small_math23k(monkeypatch, kit):
    """Forty-eight problems stand in for it, and the same in other words for its translation."""
    problems = [dataclasses.replace(p, pair=p.id) for p in read_problems(str(kit.problems), "m").problems]
    translated = [dataclasses.replace(problem, text="translated") for problem in problems]
    splits = {("math23k", "train"): problems[:40], ("math23k", "dev"): problems[40:44]}
    for module in corpus, folds:
        monkeypatch.setattr(module, "load_split", lambda *key: Split(splits.get(key, translated), {}, {}))
    monkeypatch.setattr(folds, "load_test_set", lambda name: Split(problems[44:], {}, {}))
    monkeypatch.setattr(folds, "DEV_SIZE", 4)


def test_other_sets_lose_the_twins_and_translations_of_a_fold(small_math23k, offline, kit):
    data = {"math23k": 1, "math23k-en": 1, str(kit.problems): 1}
    loaded = corpus.load_corpus(Recipe(data=data, dev=["math23k"], fold=2))
    held_out = loaded.held_out["math23k, fold 2"]
    for split in loaded.train.values():
        assert not {p.text for p in held_out} & {p.text for p in split.problems}
        assert not ids(held_out) & ids(split.problems)
    assert loaded.train["math23k-en"].problems


def test_cross_validation_resumes_scores_each_fold_and_marks_its_models(
    small_math23k, command, kit, tmp_path
):
    start = ("cross-validate", kit.recipe, "--out", tmp_path)
    assert command(*start, "--set", "data=math23k", "--set", "epochs=1", "--max-minutes", 0).out == ""
    result = json.loads(command(*start, "--resume").out)
    records = [record_of(tmp_path / f"fold-{number}") for number in range(1, 6)]
    scores = [score for record in records for score in record["held_out"].values()]
    assert sum(score["total"] for score in scores) == 96
    assert result["mean"] == pytest.approx(sum(20 * s["correct"] / s["total"] for s in scores), abs=0.01)
    assert all(record["seen_test_sets"] == ["math23k-en", "math23k-zh"] for record in records)
    assert "It has seen problems of math23k" in (tmp_path / "fold-5/README.md").read_text(encoding="utf-8")
