"""Math23K (Wang, Liu and Shi 2017) and its English version."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from solver.corpora.files import read_text
from solver.corpora.records import Row, checked_row, read_tree, read_value
from solver.corpora.twins.numerals import digit_numbers, mentioned_numbers

ALL, TEST, DEV = "math23k/Math_23K.json", "math23k/math23k_test.json", "math23k/valid23k_processed.json"
ENGLISH = "math23k-en/mwp.json"
FILES = (ALL, TEST, DEV)
ENGLISH_FILES = (*FILES, ENGLISH)


def read(split: str) -> Iterator[Row]:
    return (_row(record) for _, record in _records(split))


def read_english(split: str) -> Iterator[Row]:
    texts = json.loads(read_text(ENGLISH))
    for position, record in _records(split):
        chinese = _row(record)
        row = replace(chinese, text=texts[position], translation=chinese.text)
        numbers_match = digit_numbers(chinese.text) <= mentioned_numbers(row.text)
        yield row if numbers_match else row.flawed("numbers differ from the Chinese")


def chinese_texts(split: str) -> list[str]:
    return [record["original_text"] for _, record in _records(split)]


def english_texts(split: str) -> list[str]:
    texts = json.loads(read_text(ENGLISH))
    return [texts[position] for position, _ in _records(split)]


def _row(record: dict[str, str]) -> Row:
    answer = read_value(re.sub(r"\((\d+)\)", r"\1", record["ans"]))  # 1((5)/(6)) is 1(5/6)
    tree = read_tree(record["equation"].removeprefix("x="))
    return checked_row(record["id"], record["original_text"], answer, tree)


def _records(split: str) -> Iterator[tuple[int, dict[str, str]]]:
    """With each record's position in the whole file, which is its position in the English one."""
    splits = {record["id"]: "dev" for record in json.loads(read_text(DEV))}
    splits |= {record["id"]: "test" for record in _objects(TEST)}
    for position, record in enumerate(_objects(ALL)):
        if splits.get(record["id"], "train") == split:
            yield position, record


def _objects(name: str) -> list[dict[str, str]]:
    """The file is JSON objects back to back."""
    return json.loads("[" + re.sub(r"\}\s*\n\s*\{", "},{", read_text(name)) + "]")
