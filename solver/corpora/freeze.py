"""Makes the frozen member lists anew: `python -m solver.corpora.freeze`.

Changing a list makes earlier scores incomparable, so a test fails when the lists and this script disagree.
"""

import json
from collections import Counter
from typing import Any

from solver.corpora.files import published_hashes
from solver.corpora.readers import math23k
from solver.corpora.records import Row
from solver.corpora.splits import load_split
from solver.corpora.suites import FROZEN, ORIGINS, TEST_FILES, assemble
from solver.corpora.twins.placement import index_of_math23k_training
from solver.corpora.twins.sketch import number_masked

FILTERED = ("mathqa-en", "ape-zh")  # defined by their papers' filters; every other set keeps its flawed rows
WITHOUT_TRAINING_TWINS = ("ape-zh", "cmath-zh")


def member_lists() -> dict[str, Any]:
    published_hashes(TEST_FILES)
    mathqa_texts = [problem.text for problem in load_split("mathqa", "train").problems]
    training = math23k.chinese_texts("train") + math23k.english_texts("train") + mathqa_texts
    seen, index = set(map(number_masked, training)), index_of_math23k_training()
    lists = {}
    for name, origin in ORIGINS.items():
        rows = list(origin.read())
        twins = index.twins_among([row.text for row in rows]) if name in WITHOUT_TRAINING_TWINS else set()
        reasons = [_reason_to_drop(name, row, position in twins) for position, row in enumerate(rows)]
        members = [row for row, reason in zip(rows, reasons, strict=True) if not reason]
        repeats = [row for row in members if seen & {number_masked(row.text), number_masked(row.translation)}]
        lists[name] = {
            "hash": assemble(name, [row.key for row in members]).hash,
            "members": " ".join(row.key for row in members),
            "seen": " ".join(row.key for row in repeats),
            "dropped": dict(Counter(filter(None, reasons)).most_common()),
        }
    return lists


def _reason_to_drop(name: str, row: Row, is_twin: bool) -> str:
    if name in FILTERED and row.flaw:
        return row.flaw
    return "twin of a Math23K training problem" if is_twin else ""


if __name__ == "__main__":
    FROZEN.write_text(json.dumps(member_lists(), indent=1) + "\n", encoding="utf-8")
