"""When a value is the right answer to a problem.

The patterns are the scorer's own and not the solver's: a change to the solver must not move a score.
"""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from solver.expression import is_right

_BLANK = r"(?:多少|几|\( *\)|_+|□|\?)"
_ANYWHERE = re.compile(
    rf"百分之{_BLANK}|{_BLANK} ?(?:%|个?百分点)|(?:用|化成|写成)百分数"
    rf"|(?:(?<![效速功频汇周])率|浓度|百分[比数])[^,。;\d]{{0,6}}"
    rf"(?:{_BLANK}(?![\u4e00-\u9fff])|=? ?[.。]?$)"
    r"|\b(?:what|which|how much|how many|as an?|in|in terms of) (?:per ?cent|%)"
)
_IN_THE_QUESTION = re.compile(
    r"(?<![\d.%] )(?<![\d.%])(?<!\b[b-z] )(?:\bper ?cent(?:age)?s?\b|%)"
    r"|\b(?:rate of (?:\w+ )?(?:interest|growth|return|discount|profit)|concentration"
    r"|(?:interest|pass|attendance|tax|success|survival|growth|discount|germination|defect|profit) rate)\b"
)
_TENTHS = re.compile(rf"{_BLANK} ?(?:折|成(?![\u4e00-\u9fff]))")
_SCALES = {
    **{"万亿": 10**12, "千万": 10**7, "百万": 10**6, "十万": 10**5, "亿": 10**8, "万": 10**4},
    **{"ten thousand": 10**4, "tens of thousand": 10**4, "hundred million": 10**8},
    **{"thousand": 10**3, "million": 10**6, "billion": 10**9},
}
_SCALE = re.compile(rf"(?:{_BLANK} ?|单位:|\b(?:how many|how much|in) )({'|'.join(_SCALES)})(?!th)")
_SENTENCE_END = re.compile(r"[.!?](?= +[a-z\u4e00-\u9fff]{2})")
_MAX_RATIO = 10
_NEVER_RATIOS = ("mathqa-en",)  # 0.5 there is 0.5%


def is_answer(value: Fraction, gold: Fraction, problem: str = "", source: str = "") -> bool:
    """It meets the gold answer, as it stands or in the other form that the question allows."""
    if is_right(value, gold, rounded=False):
        return True
    scales, parts = _asked_in(problem)
    if any(is_right(value, gold * scale, rounded=False) for scale in scales):
        return True
    if not parts:
        return False
    counts_parts = abs(gold) >= 1 or source in _NEVER_RATIOS
    is_ratio = abs(gold) * 100 < _MAX_RATIO * parts and source not in _NEVER_RATIOS
    return (counts_parts and is_right(value * parts, gold, rounded=False)) or (
        is_ratio and is_right(value / parts, gold, rounded=False)
    )


@lru_cache(maxsize=20_000)  # every entry is marked on the same problems
def _asked_in(problem: str) -> tuple[tuple[int, ...], int]:
    """The scales that the answer is asked in, and 100 or 10 if it is asked in percent or in tenths."""
    text = " ".join(unicodedata.normalize("NFKC", problem).lower().split())
    percent = _ANYWHERE.search(text) or _IN_THE_QUESTION.search(_SENTENCE_END.split(text)[-1])
    parts = 10 if _TENTHS.search(text) else 100 if percent else 0
    return tuple(_SCALES[word] for word in _SCALE.findall(text)), parts


def marks(answers: Sequence[str], golds: Sequence[str], problems: Sequence[str], source: str) -> list[bool]:
    """Answers are exact values such as "7/2". An empty one is wrong."""
    return [
        bool(answer) and is_answer(Fraction(answer), Fraction(gold), problem, source)
        for answer, gold, problem in zip(answers, golds, problems, strict=True)
    ]
