"""MGSM (Shi et al. 2022)."""

from collections.abc import Iterator

from solver.corpora.files import read_lines
from solver.corpora.records import Row, read_value


def file(language: str) -> str:
    return f"mgsm/mgsm_{language}.tsv"


def read(language: str) -> Iterator[Row]:
    for position, line in enumerate(read_lines(file(language))):
        text, _, answer = line.rpartition("\t")
        yield Row(str(position), text, read_value(answer))
