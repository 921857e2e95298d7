import json
import re
from fractions import Fraction

import pytest

from solver.cli import run
from solver.errors import DataError
from solver.expression import evaluate, leaves
from solver.text import find_quantities
from train.data.stories import generate
from train.data.stories.check import check_files
from train.data.stories.generator import story_problems
from train.data.stories.names import NAMES
from train.data.stories.slots import read_slot
from train.data.stories.story import DATA_DIR, load_stories, story_files
from train.data.stories.wording import write_number
from train.stories import main

STORY = {
    "id": "t-1",
    "numbers": {"a": "48", "b": "6", "c": "20", "d": "9"},
    "nouns": {"N": ["梨|pears", "桃|peaches"]},
    "zh": "{P}有{a}个{N}[，{Q}有{c}个]。",
    "en": "{P} has {a} {N}[ and {Q} has {c}].",
    "ask": [
        ["a/b", "她每袋装{b}个，装几袋？", "How many bags of {b} can she fill?"],
        ["a-c-d", "她吃掉{d}个后比他多几个？", "After eating {d} of them, how many more than him has she?"],
    ],
}


@pytest.fixture
def save(tmp_path):
    def save(*changes):
        path = tmp_path / "topic.jsonl"
        lines = [json.dumps(STORY | change, ensure_ascii=False) for change in changes]
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    return save


@pytest.fixture
def draw(save):
    def draw(variants=60, seed=0, **change):
        return story_problems(load_stories(save(change))[0], variants, seed)

    return draw


def values(problem):
    return [leaf.value for leaf in leaves(problem.expression)]


def of_question(problems, index, language="en"):
    return [p for p in problems if p.id.split("/")[2] == str(index) and p.language == language]


def test_the_shipped_stories_have_no_faults():
    stories, faults = check_files(story_files(), variants=1)
    assert faults == []
    assert len(stories) >= 180


def test_the_documented_example_is_a_valid_story(save):
    readme = (DATA_DIR / "README.md").read_text(encoding="utf-8")
    example = json.loads(re.search(r"```json(.*?)```", readme, re.DOTALL)[1])
    assert check_files([save(example)])[1] == []


def test_generated_problems_come_in_pairs_with_positive_answers():
    problems = generate(variants=1, seed=0)
    assert len({p.id for p in problems}) == len(problems)
    assert {p.kind for p in problems} == {path.stem for path in story_files()}
    for zh, en in zip(problems[::2], problems[1::2], strict=True):
        assert (zh.id, en.id) == (f"{zh.pair}/zh", f"{zh.pair}/en")
        assert zh.source == en.source == "stories"
        assert zh.answer == en.answer == evaluate(en.expression) > 0
        assert not re.search(r"[][{}]", zh.text + en.text)


def test_more_variants_change_no_earlier_problem_and_another_seed_does(draw):
    few = {p.id: p.text for p in draw(variants=3)}
    assert few.items() <= {p.id: p.text for p in draw(variants=9)}.items()
    assert few != {p.id: p.text for p in draw(variants=3, seed=1)}


def test_values_vary_but_every_question_stays_whole_and_positive(draw):
    problems = draw()
    assert all(p.answer > 0 and p.answer.denominator == 1 for p in problems)
    assert len({tuple(values(p)) for p in of_question(problems, 1)}) > 40
    assert all(a > c > d for a, c, d in map(values, of_question(problems, 1)))


def test_every_leaf_is_read_back_from_the_text_even_when_spelled(draw):
    spelled = set()
    for problem in draw():
        quantities = find_quantities(problem.text)
        assert set(values(problem)) <= {q.value for q in quantities}
        spelled |= {problem.language for q in quantities if q.spelled}
    assert spelled == {"zh", "en"}


def test_words_that_the_reader_would_miss_go_back_to_digits(draw):
    problems = draw(en="{P} in room {a} has some {N}[ and {Q} has {c}].", variants=100)
    assert all(set(values(p)) <= {q.value for q in find_quantities(p.text)} for p in problems)


def test_a_passage_is_optional_only_where_unused_and_both_languages_agree(draw):
    problems = draw()
    kept = [" and " in p.text for p in of_question(problems, 0)]
    assert set(kept) == {True, False}
    assert kept == [p.text.count("有") == 2 for p in of_question(problems, 0, "zh")]
    assert all(" and " in p.text for p in of_question(problems, 1))


def test_a_passage_stays_when_the_question_names_its_person(draw):
    ask = [["a-b-d", "她给{Q}{b}个，吃{d}个，剩几个？", "She gives {Q} {b}, eats {d}. How many are left?"]]
    assert all(" and " in p.text for p in of_question(draw(ask=ask), 0))


def test_fixed_values_stay_and_parts_of_a_whole_stay_below_one(draw):
    problems = draw(
        numbers={"a": "7!", "b": "1/3", "c": "45%"},
        zh="{?}{a}天里读了{b}，又读了{c}。",
        en="{?}In {a} days I read {b} of it and then {c}.",
        ask=[["(b+c)/a", "平均每天读多少？", "How much a day?"]],
    )
    assert all(a == 7 and b + c < 1 for b, c, a in map(values, problems))
    assert len({p.answer for p in problems}) > 10
    assert all(p.text.startswith("How much a day? In ") for p in of_question(problems, 0))


def test_the_example_is_the_last_resort(draw):
    ask = [["a/b/c/d", "{b}个，{d}个，几个？", "With {b} and {d}, how many?"]]
    problems = draw(numbers={"a": "716539!", "b": "83", "c": "89", "d": "97"}, ask=ask, variants=5)
    assert {tuple(values(p)) for p in problems} == {(716539, 83, 89, 97)}


def test_half_is_one_leaf_and_no_slot_takes_a_literals_value(draw):
    ask = [["a*1/2-b*4-d", "{b}个，{d}个，几个？", "With {b} and {d}, how many?"]]
    for _, half, b, four, _ in map(values, draw(numbers=STORY["numbers"] | {"a": "90"}, ask=ask)):
        assert (half, four) == (Fraction(1, 2), 4)
        assert b != 4


@pytest.mark.parametrize(
    ("number", "language", "before", "after", "written"),
    [
        ("2", "zh", "有", "个梨", "两"),
        ("12", "zh", "有", "本书", "十二"),
        ("2", "zh", "第", "天", "2"),
        ("3", "zh", "重", "千克", "3"),
        ("42", "en", "has ", " pears", "forty-two"),
        ("5", "en", "ran ", " km", "5"),
        ("5", "en", "costs $", " each", "5"),
        ("2.5", "en", "costs $", ".", "2.50"),
        ("4800", "en", "earns $", ".", "4,800"),
    ],
)
def test_numbers_are_spelled_only_where_that_reads_naturally(number, language, before, after, written):
    assert write_number(read_slot(number).example, language, before, after, spelled=True) == written


def test_names_are_many_and_none_is_read_as_a_number():
    for pools in NAMES.values():
        names = [name for pool in pools.values() for name in pool]
        assert len(set(names)) == len(names) > 200
        assert [name for name in names if find_quantities(name)] == []


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"ask": "a+b"}, "a story is an object"),
        ({"noun": {}}, "unknown field noun"),
        ({"numbers": {"a": "many"}}, "'many' is not a number"),
        ({"numbers": STORY["numbers"] | {"e": "3"}}, "e is in no text"),
        ({"numbers": STORY["numbers"] | {"c": "47"}}, "a-c-d is not positive"),
        ({"numbers": STORY["numbers"] | {"b": "0"}}, "Division by zero"),
        ({"nouns": {}}, "slot N is not defined"),
        ({"nouns": {"N": ["pears"]}}, "a noun is written"),
        ({"en": "{P} has {a} {N}."}, "c is in one language only"),
        ({"en": "{P} has {a} {N} and {Q} has {c}."}, "optional passages hold different numbers"),
        ({"en": "{P} has {a} {N}[ and {Q} has {c}."}, "stray or nested '['"),
        ({"en": "{P} has {a} {N}[ and {Q} has {c}][ too]."}, "holds no number"),
        ({"en": "{P} has {a}0 {N}[ and {Q} has {c}]."}, "is not read back"),
        ({"ask": [["a/b", "几个？", "How many?"]]}, "uses b, which its text does not give"),
        ({"ask": [["a+x", "几个？", "How many?"]]}, "Unknown name 'x'"),
        ({"ask": [*STORY["ask"], ["a/b", "{b}个呢？", "And {b}?"]]}, "the same expression"),
    ],
)
def test_the_checker_names_the_line_and_the_fault(save, change, fault):
    (found,) = check_files([save(change)])[1]
    assert found.startswith("topic.jsonl:1: ")
    assert fault in found


def test_the_checker_finds_repeated_ids_and_texts(save):
    faults = check_files(
        [save({}, {"id": "t-2"}, {"zh": "看，" + STORY["zh"], "en": "Look! " + STORY["en"]})]
    )[1]
    assert faults == [
        "topic.jsonl:2: t-2: same en text as topic.jsonl:1",
        "topic.jsonl:2: t-2: same zh text as topic.jsonl:1",
        "topic.jsonl:3: t-1: same id as topic.jsonl:1",
    ]


def test_a_file_saved_on_windows_reads_the_same_and_another_encoding_is_refused(save):
    path = save({}, {"id": "t-2"})
    clean, text = load_stories(path), path.read_text(encoding="utf-8")
    path.write_bytes((text + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_stories(path) == clean
    path.write_bytes(text.encode("gbk"))
    with pytest.raises(DataError, match="UTF-8"):
        load_stories(path)


@pytest.mark.parametrize(("changes", "status"), [([{}], 0), ([{}, {"nouns": {}}], 1)])
def test_the_command_prints_samples_and_fails_on_a_fault(save, capsys, changes, status):
    with pytest.raises(SystemExit) as stop:
        run(main, [str(save(*changes)), "--sample", "1"])
    out = capsys.readouterr().out
    assert stop.value.code == status
    assert out.startswith("t-1: ")
    assert f"1 stories, 2 questions, {status} faults" in out
