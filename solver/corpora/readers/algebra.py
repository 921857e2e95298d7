"""CM17K (Qin et al. 2021) and HMWP (Qin et al. 2020): Chinese school exercises, solved by equations."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from solver.corpora.files import read_text
from solver.corpora.records import Row, checked_row, read_value
from solver.corpora.targets.linear import solve_linear
from solver.corpora.targets.plausibility import SEVERAL_ANSWERS, asks_for_several

CM17K_FILES = ("cm17k/valid.json", "cm17k/test.json")
HMWP_FILE = "hmwp/hmwp.json"
NOT_LINEAR = "not linear in one unknown"

_RESTORED = {  # HMWP writes numerals as digits even inside words
    r"(?<!\d) | (?!\d)": "",
    r"(?<![\d.])([123])(初|高)(?![速出于])": lambda found: found[2] + "一二三"[int(found[1]) - 1],
    r"(?<![\d.])1同(?=[地时条个种])": "同一",
    r"(?<![\d./])1(?=[共样些般定直起批种段家项条辆艘商个件块列部份半次位名根张本])": "一",
    r"(?<![\d./])2(?=[种地车队者端城家数])": "两",
    r"(?<![\d.])100(?=分[率比数之]|货)": "百",
    r"(?<![\d.])3(?=角形)": "三",
    r"(?<![\d.])4(?=边形|周)": "四",
    r"(?<!\d)0\.(\d)(\d?)折": lambda found: f"{found[1]}.{found[2]}".rstrip(".") + "折",
}


def read_cm17k() -> Iterator[Row]:
    for name in CM17K_FILES:
        for position, record in enumerate(json.loads(read_text(name))):
            yield _row(f"{PurePosixPath(name).stem}-{position}", record["raw_text"].strip(), record)


def read_hmwp() -> Iterator[Row]:
    for position, record in enumerate(json.loads(read_text(HMWP_FILE))):  # its ids repeat
        text = " ".join(record["original_text"].split())
        for pattern, restored in _RESTORED.items():
            text = re.sub(pattern, restored, text)  # type: ignore[call-overload]
        yield _row(str(position), text, record)


def _row(key: str, text: str, record: dict[str, Any]) -> Row:
    if len(record["ans"]) != 1 or asks_for_several(text):
        return Row(key, text, flaw=SEVERAL_ANSWERS)
    tree = solve_linear(record["equation"])
    return checked_row(key, text, read_value(str(record["ans"][0])), tree, NOT_LINEAR)
