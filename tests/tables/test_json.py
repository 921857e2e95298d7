import json

import pytest

from solver.errors import FileError
from tests.tables.samples import ANSWERS, HEADER, PROBLEMS, ROWS, column, faults, save

OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = [json.dumps(item, ensure_ascii=False) for item in OBJECTS]
SHAPES = {
    "array": json.dumps(OBJECTS),
    "indented": json.dumps(OBJECTS, indent=2),
    "an object a line": "[\n" + ",\n".join(LINES) + "\n]",
    "lines": "\n\n".join(LINES),
    "objects in a row": "\n".join(json.dumps(item, indent=2) for item in OBJECTS),
    "wrapped": json.dumps({"title": "Week 5", "tags": ["a"], "problems": OBJECTS}, indent=1),
    "by id": json.dumps({f"p{n}": item for n, item in enumerate(OBJECTS)}),
    "rows": json.dumps([HEADER, *ROWS]),
    "typed by hand": "// week 5\n[\n" + ",\n".join(LINES) + ",\n]",
    "last commas": "\n".join(line[:-1] + ",}" for line in LINES),
    "keys in two cases": "\n".join([LINES[0].replace("Question", "question"), *LINES[1:]]),
}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_usual_shape(tmp_path, name, shape):
    path = save(tmp_path, name, SHAPES[shape])
    assert (column(path), column(path, "answer")) == (PROBLEMS, ANSWERS)


@pytest.mark.parametrize("text", [json.dumps(PROBLEMS, indent=2), "\n".join(map(json.dumps, PROBLEMS))])
def test_bare_strings_are_problems(tmp_path, text):
    assert column(save(tmp_path, "a.json", text)) == PROBLEMS


def test_a_single_object_is_one_row(tmp_path):
    assert column(save(tmp_path, "a.json", json.dumps(OBJECTS[0] | {"tags": ["a"]}))) == PROBLEMS[:1]


def test_a_bad_line_costs_only_its_row(tmp_path):
    lines = ['{"Question": "cut sho', LINES[0], "42", '{"Question": "\\ud800 3?"}', LINES[1]]
    assert faults(save(tmp_path, "a.jsonl", "\n".join(lines))) == [
        "not-json",
        None,
        "not-json",
        "not-json",
        None,
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SHAPES["indented"][:-20], r"Line 1\d is not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        (json.dumps({"train": OBJECTS, "test": OBJECTS}), 'several lists: "train", "test"'),
        ("[]", "empty"),
    ],
    ids=["cut short", "deep", "two lists", "empty"],
)
def test_a_document_that_cannot_be_read_says_why(tmp_path, text, cause):
    with pytest.raises(FileError, match=cause):
        column(save(tmp_path, "a.json", text))
