"""A problem cut into the clauses that state facts and the clauses that ask."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from solver.text.labels import find_labels
from solver.text.patterns import lazy_pattern
from solver.text.questions.passage import Passage

Role = Literal["fact", "ask", "instruction", "chatter"]

BLANK = r"\( *\)|_{2,}|□(?=[^\W\da-z_]{1,4}\W*$)"
ZH_HOW_MUCH = (
    r"多少|(?:(?<![十百千好茶这那前过近])|(?<=提前|经过|再过))(?<!以下)几(?![乎何]|[年天]前)"
    r"|多[长远重高大久宽深厚快](?=时间|[呢吗啊]?\W*$)"
)
EN_HOW_MUCH = r"\bhow (?:many|much|long|far|old|fast|tall|high|wide|deep|heavy|big|large|often|thick)\b"
EN_COMMAND = r"(?:find|calculate|work out|determine|compute|estimate)\b"

_WORDED_LABEL = lazy_pattern(
    r"(?<![^\s,，;:.。?!])(?:\(?(?:i{1,3}|iv)\)|\([一二三四五]\)|(?<![a-z]\.)[a-d]\.(?= )"
    r"|(?:part|question|q) ?[1-9a-d][:.)](?!\d)|(?:问题[1-9一二三四]|第[1-9一二三四]问):)"
)
_RATIO = lazy_pattern(
    r"(?<![\d.])\d{1,4}(?: ?[:比] ?[1-9]\d{0,3})+(?![\d.]*\d)|(?<=ratio of )\d{1,4}(?: to \d{1,4})+"
    r"|(?<=ratio )\d{1,4}(?: to \d{1,4})+"
)
_ABBREVIATION = (
    r"(?<!\bmr)(?<!\bms)(?<!\bdr)(?<!\bst)(?<!\bsq)(?<!\brs)(?<!\bmrs)(?<!\.[a-z])(?<!\b[d-fi-kn-rt-w])"
)
_END = lazy_pattern(rf"[。?!;\n]+[\"')]?|{_ABBREVIATION}\.(?!\d|[a-z]\b)[\"')]?|，|,(?!\d)")
_NEXT_ASK = lazy_pattern(
    rf" (?=(?:and|then) (?:then )?(?:(?:by )?how|what|if(?=[^?]{{1,200}}\b(?:how|what)\b)|which|who"
    rf"|{EN_COMMAND}))"
)
_UNMARKED_END = lazy_pattern(  # before a question that has a story before it, or at a space after Chinese
    r"(?<!\band)(?<!\bby)(?<!\bout)(?<!\bfind)(?<!\bin)(?<!\bfor)(?<!\bafter) (?=how m(?:any|uch)\b)"
    r"|(?<=\S\S[^\x00-\x7f]) (?=\S{4})"
)
_ZH_NEXT_ASK = lazy_pattern(r"(?:多少|几)[^\W\da-z_]{1,3}?(?=[ \n、]+\D|(?:还剩|还余|还多|余)下?(?:多少|几))")

_ZH_ASKS = lazy_pattern(rf"{ZH_HOW_MUCH}|{BLANK}|= *\??$|(?:^|试|请|分别|:)求")
_ZH_ASKS_OTHERWISE = lazy_pattern(r"[吗谁哪]|呢\W*$|([够能对会是可行])不\1|能否|是否|什么|怎[样么]|何时")
_ZH_ECHO = lazy_pattern(rf"(?:多少.?|{BLANK})\W*$")  # a place for the answer, after the question
_ZH_TELLS = lazy_pattern(
    r"(?<![你们])知道|不知|[无不]论|不管|^(?!请|试).{1,4}问[^:]|(?:多少|几).{0,4}就|几.{0,4}后$|多少不"
)
_EN_ASKS = lazy_pattern(
    rf"^\W*(?:(?:and|then|now|so|please|also|at|after|in|by|for) )*(?:{EN_COMMAND}|{EN_HOW_MUCH}"
    rf"|what\b(?! is left|'s left| remain| s?he | they ))"
)
_EN_TELLS = lazy_pattern(
    r"(?!.*\b(?:how|what|which|who|enough)\b)(?:an?|the|there|he|she|they) .{25}"
)  # despite its "?"
_DRAWS = lazy_pattern(
    r"^(?:请你?|再|先|并|试着?|动手)?(?:[在用][^,，]{0,14})?(?:画一画|画出|画一[个条幅]|画图|涂一涂"
    r"|涂色|涂上|连一连|量一量|圈出|作图)"
    r"|^(?:(?:and|then|now|please) )*(?:draw|sketch|shade|colou?r(?: in)?|plot|construct|circle|measure) "
    r"(?:an?|the|all|in|two|three|\d)"
)
_INSTRUCTION = lazy_pattern(
    r"^\W*(?:(?:得数|结果|答案|百分号前)?(?:保留|精确)|(?:结果)?用.{1,4}表示"
    r"|(?:and )?(?:round|(?:give|express|write|leave) (?:your|the|it|each)\b.{0,12}\b(?:in|as|to)"
    r"|answer in)\b)"
)
_CHATTER = lazy_pattern(
    r"^\W*(?:为什么|请?说明理由|.{0,3}(?:列式|列方程|用方程)"
    r"|(?:小朋友|同学们)?你(?:知道|能[^,，]{0,6}算[^,，]{0,4}|会算)吗|答:"
    r"|(?:please )?(?:why\b|explain|show (?:all )?your|how do you know"
    r"|(?:can|could) (?:you|someone|anyone) help"
    r"(?: \w+){0,3}\W*$))"
)


@dataclass(frozen=True)
class Clause:
    words: Passage  # with its closing punctuation, and without its label
    role: Role
    opens_sentence: bool
    labelled: bool  # the first after a label such as (1) or b)


def clauses_of(problem: Passage, language: str) -> list[Clause]:
    clauses: list[Clause] = []
    for number, item in enumerate(_items(problem)):
        opens = True
        for position, words in enumerate(_cut(item, language)):
            clauses.append(Clause(words, _role(words, language), opens, number > 0 and position == 0))
            opens = bool(re.search(r"[。.?!;][\"')]?$", words.folded))
    return _settle_speech_and_orders((_settle_english if language == "en" else _settle_chinese)(clauses))


def ratio_in(text: str) -> list[int]:
    """The terms of the first ratio, such as 2:3:4."""
    ratio = _RATIO.search(text)
    return [int(term) for term in re.findall(r"\d+", ratio[0])] if ratio else []


def asks_to_draw(words: str) -> bool:
    return bool(_DRAWS.search(words))


def _items(problem: Passage) -> list[Passage]:
    """The stem, then what follows each label. One label alone is more often an exercise's number."""
    labels = find_labels(problem.text)
    if len(labels) < 2:
        labels = [match.span() for match in _WORDED_LABEL.finditer(problem.folded)]
    if len(labels) < 2:
        return [problem]
    edges = [0, *(edge for label in labels for edge in label), len(problem)]
    return [problem[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _cut(item: Passage, language: str) -> list[Passage]:
    ends = {match.end() for match in _END.finditer(item.folded)}
    ends |= {match.end() for match in (_NEXT_ASK if language == "en" else _ZH_NEXT_ASK).finditer(item.folded)}
    if not _END.search(item.folded.rstrip("?。. ")):  # typed without punctuation
        ends |= {match.end() for match in _UNMARKED_END.finditer(item.folded)}
    edges = sorted({0, len(item), *ends})
    pieces = (item[start:end].strip(" \n") for start, end in pairwise(edges))
    return [piece for piece in pieces if piece.strip()]


def _role(words: Passage, language: str) -> Role:
    text, bare = words.folded, words.strip().folded
    if _INSTRUCTION.search(text):
        return "instruction"
    if _CHATTER.search(text) and not re.search(r"\d|(?<!列式[是为])(?:多少|几)", text):
        return "chatter"
    if language == "en":
        asks = _EN_ASKS.search(text) or re.search(BLANK, text) or ("?" in text and not _EN_TELLS.match(text))
        return "ask" if asks else "fact"
    if "?" in text:
        return "ask" if _ZH_ASKS.search(bare) or _ZH_ASKS_OTHERWISE.search(text) else "fact"
    return "ask" if _ZH_ASKS.search(bare) and not _ZH_TELLS.search(bare) else "fact"


def _settle_english(clauses: list[Clause]) -> list[Clause]:
    """A question runs on over its commas: "How long, in hours, does it take?" is one clause."""
    settled: list[Clause] = []
    for clause in clauses:
        text = clause.words.folded
        in_question = settled and settled[-1].role == "ask" and not clause.opens_sentence
        if in_question and not _NEXT_ASK.match(" " + text) and not _EN_ASKS.match(text):
            settled[-1] = replace(settled[-1], words=settled[-1].words + " " + clause.words)
        elif clause.opens_sentence and re.match(r"(?:which|who|whose|does|did|is|are) .*,$", text):
            settled.append(replace(clause, role="ask"))
        elif not in_question and text.startswith("and find"):  # 5 dogs run off and find new homes
            settled.append(replace(clause, role="fact"))
        else:
            settled.append(clause)
    return settled


def _settle_chinese(clauses: list[Clause]) -> list[Clause]:
    """A question runs on to its mark, as in 几小时后，两车相遇？ A 几 amid the facts asks nothing."""
    settled: list[Clause] = []
    for clause in clauses:
        text = clause.words.folded
        asking = settled[-1] if settled and settled[-1].role == "ask" else None
        if asking and clause.role == "ask" and not clause.labelled and _ZH_ECHO.match(text):
            continue
        if asking and not clause.opens_sentence:
            if clause.role == "fact" and ("?" in text or clause is clauses[-1]):
                settled[-1] = replace(asking, words=asking.words + clause.words)
                continue
            amid_facts = clause.role == "fact" and not re.search(
                rf"多少|几.{{0,2}}$|[能可要共还].*几|{BLANK}", asking.words.strip().folded
            )
            if amid_facts or not re.search(rf"{ZH_HOW_MUCH}|{BLANK}|求.*的", asking.words.folded):
                settled[-1] = replace(asking, role="fact")
        settled.append(clause)
    return settled


def _settle_speech_and_orders(clauses: list[Clause]) -> list[Clause]:
    """A question in someone's speech is part of the story. "Draw a…" is not, unless a question follows."""
    last = max((n for n, clause in enumerate(clauses) if clause.role == "ask"), default=-1)
    settled = []
    for n, clause in enumerate(clauses):
        if n < last and clause.role == "ask" and clause.words.folded.endswith('"'):
            clause = replace(clause, role="fact")
        elif clause.role == "fact" and (n > last or clause.labelled) and asks_to_draw(clause.words.folded):
            clause = replace(clause, role="ask")
        settled.append(clause)
    return settled
