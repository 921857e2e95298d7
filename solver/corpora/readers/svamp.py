"""MSVAMP (Chen et al. 2023), and SVAMP (Patel et al. 2021), from which it was made."""

import json
from collections.abc import Iterator

from solver.corpora.files import read_lines, read_text
from solver.corpora.records import Row, read_value

FILE, ORIGINAL = "msvamp/test_Chinese.json", "svamp/SVAMP.json"


def read(language: str) -> Iterator[Row]:
    for position, record in enumerate(map(json.loads, read_lines(FILE))):
        text = record["m_query" if language == "zh" else "query"]
        yield Row(str(position), text, read_value(record["response"]))


def original_texts() -> list[str]:
    return [
        f"{record['Body'].rstrip('.')}. {record['Question']}" for record in json.loads(read_text(ORIGINAL))
    ]
