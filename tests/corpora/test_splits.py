"""The real splits: their sizes, their expressions, and that no test problem gets into them."""

import json
import re
import shutil
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.sparse import csr_array

from solver.corpora import (
    SOURCES,
    TEST_SETS,
    data_report,
    load_homework,
    load_split,
    load_test_set,
    remove_twins,
)
from solver.expression import evaluate, is_right
from solver.paths import cache_dir

pytestmark = pytest.mark.usefixtures("public_data")

PUBLISHED_ROWS = {
    "math23k": 22_162,
    "math23k-en": 22_162,
    "ape-clean-small": 5000,
    "unbiased-mwp": 3392 + 12_451,
    "asdiv": 2305,
    "mawps": 3915,
    "gsm8k-en": 7473,
    "gsm8k-zh": 7473,
}
CORE = list(PUBLISHED_ROWS)
EXTRA_ROWS = {
    "gsm8k-aug": 10_500,
    "gsm8k-aug-mit": 3000,
    "tinygsm": 8000,
    "mathwell": 5084,
    "edumath": 3000,
    "solving-biases": 3000,
    "cm17k": 3407,
    "hmwp": 5491,
    "unbiased-dqgf": 7458,
}
PUBLISHED_ROWS |= EXTRA_ROWS
WITH_DEV = [*CORE, "mathqa", "mathwell", "edumath", "cm17k"]
HELD_OUT = [name for name in PUBLISHED_ROWS if not name.startswith("math23k")]

split = cache(load_split)


def texts(name, part):
    return [problem.text for problem in split(name, part).problems]


def held_out_texts(language):
    sets = [load_test_set(name) for name in TEST_SETS if name.endswith(language)]
    homework = [row.text for row in load_homework() if row.language == language]
    return [problem.text for test_set in sets for problem in test_set.problems] + homework


def near_copies(candidates, references):
    """Shares nothing with the product's search: every pair, words or characters, only digits masked."""
    vocabulary = {}

    def columns(text):
        tokens = set(re.findall("[a-z]+|[一-鿿]|0", re.sub(r"\d+", "0", text.lower())))
        return [vocabulary.setdefault(token, len(vocabulary)) for token in tokens]

    def matrix(rows):
        places = [number for number, row in enumerate(rows) for _ in row], np.concatenate(rows)
        return csr_array((np.ones(len(places[0]), np.float32), places), (len(rows), len(vocabulary)))

    ours, theirs = map(matrix, [list(map(columns, candidates)), list(map(columns, references))])
    found = []
    for start in range(0, len(candidates), 200):
        chunk = ours[start : start + 200]
        shared = theirs @ chunk.T.toarray(order="C")
        close = shared >= 0.8 * (theirs.sum(axis=1)[:, None] + chunk.sum(axis=1) - shared)
        found += [candidates[start + position] for position in np.flatnonzero(close.any(axis=0))]
    return found


@pytest.mark.parametrize(("name", "rows"), PUBLISHED_ROWS.items())
def test_every_published_row_is_kept_or_counted(name, rows):
    parts = [split(name, "train"), split(name, "dev")]
    ids = [problem.id for part in parts for problem in part.problems]
    assert len(set(ids)) + sum(sum(part.dropped.values()) for part in parts) == rows


@pytest.mark.parametrize("name", [*PUBLISHED_ROWS, "mathqa"])
def test_every_training_expression_gives_its_answer(name):
    problems = split(name, "train").problems
    assert len(problems) > 200
    assert all(is_right(evaluate(problem.expression), problem.answer) for problem in problems)


def test_the_official_splits_have_the_papers_sizes():
    assert len(texts("math23k", "train")) > 21_150
    assert len(texts("math23k", "dev")) == len(texts("math23k-en", "dev")) == 1000
    assert len(texts("mathqa", "train")) == pytest.approx(15_302, rel=0.05)
    assert len(texts("mathqa", "dev")) == pytest.approx(2263, rel=0.05)
    assert len(texts("mathqa-pow", "dev")) == pytest.approx(2479, rel=0.05)
    assert len(load_test_set("mathqa-en").problems) == pytest.approx(1532, rel=0.05)


def test_the_plain_check_sees_the_test_problems_in_unfiltered_mawps(public_data):
    rows = json.loads((public_data / "mawps" / "questions.json").read_text(encoding="utf-8"))
    assert len(near_copies([row["sQuestion"] for row in rows[:1000]], held_out_texts("en"))) > 300


@pytest.mark.parametrize("name", [*HELD_OUT, "math23k-en"])
def test_no_training_or_dev_row_is_close_to_a_test_problem(name):
    candidates = texts(name, "train") + (texts(name, "dev") if name in HELD_OUT else [])
    assert near_copies(candidates, held_out_texts(SOURCES[name].language)) == []


@pytest.mark.parametrize("name", EXTRA_ROWS)
def test_no_extra_set_trains_on_any_sets_dev_problem(name):
    others = [other for other in WITH_DEV if SOURCES[other].language == SOURCES[name].language]
    assert near_copies(texts(name, "train"), [text for other in others for text in texts(other, "dev")]) == []


def test_only_the_mit_file_is_credited_to_the_permissive_part_of_gsm8k_aug():
    assert list(split("gsm8k-aug-mit", "train").files) == ["gsm8k-aug/middletrain.txt"]
    terms = {name: source.terms for name, source in SOURCES.items()}
    assert [terms[name] for name in ("gsm8k-aug-mit", "gsm8k-aug", "asdiv", "edumath")] == [
        "permissive",
        "none stated",
        "non-commercial",
        "share-alike",
    ]


@pytest.mark.parametrize("name", [name for name in HELD_OUT if name in CORE])
def test_no_training_row_is_close_to_a_dev_problem(name):
    others = ["math23k"] if SOURCES[name].language == "zh" else ["math23k-en"]
    others += ["asdiv", "mawps"] if name in ("asdiv", "mawps") else [name]
    assert near_copies(texts(name, "train"), [text for other in others for text in texts(other, "dev")]) == []


def test_a_translation_stays_on_its_originals_side():
    pairs = {
        part: {problem.pair for name in ("gsm8k-zh", "gsm8k-en") for problem in split(name, part).problems}
        for part in ("train", "dev")
    }
    assert pairs["train"].isdisjoint(pairs["dev"])


def test_remove_twins_drops_both_halves_of_a_pair():
    planted = load_test_set("addsub-en").problems[0]
    clean = split("gsm8k-zh", "train").problems[0]
    problems = [
        replace(planted, text=re.sub(r"\d+", "7", planted.text)),
        replace(clean, pair=planted.pair),
        clean,
    ]
    assert remove_twins(problems) == ([clean], 2)


def test_remove_twins_knows_the_homework_set():
    planted = replace(split("asdiv", "train").problems[0], text=load_homework()[0].text)
    assert remove_twins([planted]) == ([], 1)


def test_the_full_ape_file_is_reported_missing_and_filtered_once_supplied(public_data, tmp_path, monkeypatch):
    held_out = [texts("math23k", "dev")[0], texts("ape-clean-small", "dev")[0], held_out_texts("zh")[0]]
    shutil.copytree(cache_dir() / "splits", tmp_path / "cache" / "splits")
    shutil.copytree(public_data, tmp_path / "cache" / "data", ignore=shutil.ignore_patterns("train.ape.json"))
    monkeypatch.setenv("MWP_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("MWP_DATA_DIR", str(tmp_path))
    report = data_report(["ape-clean"])["ape-clean"]
    assert "train.ape.json is missing" in report["train"]["error"]
    assert report["dev"]["kept"] == 500
    assert report["test"]["kept"] + sum(report["test"]["dropped"].values()) == 5000

    fresh = "灯塔守护人擦亮了3盏铜灯和4盏锡灯，共擦亮几盏？"
    rows = [
        {"id": text, "original_text": text, "equation": "x=3+4", "ans": "7"} for text in [*held_out, fresh]
    ]
    (tmp_path / "ape210k").mkdir()
    (tmp_path / "ape210k" / "train.ape.json").write_text("\n".join(map(json.dumps, rows)))
    training = load_split("ape-clean", "train")
    assert [problem.text for problem in training.problems] == [fresh]
    assert training.dropped == {"twin of a dev problem": 2, "twin of a test problem": 1}
