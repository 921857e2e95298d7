"""Asks a GSM8K story for the result of an earlier step, so that its later numbers go unused.

The question is that step's own sentence in the worked solution, turned round: "Ann sold 48/2 = 24 clips in
May" becomes "How many clips did Ann sell in May?".
"""

import json
import re
from collections.abc import Iterable, Iterator

from solver.corpora import Problem
from solver.corpora.files import read_lines
from solver.corpora.readers import gsm8k

_LEAD = r"(?:(?:So|Thus|Then|Therefore|Hence|And|First|That means|This means|that),? )*"
_STEP = re.compile(
    rf"{_LEAD}(?P<before>[A-Za-z][A-Za-z' ’]*?) (?:a total of )?[$(]*\d[^<]*<<[^>]*>>"
    r"(?P<result>[\d.,]*\d)(?P<after>(?: [A-Za-z'’]+)*)\.?"
)
_NAMED_AMOUNT = re.compile(
    r"([Tt]he (?:[a-z]+ )?(?:cost|price|number|amount|weight|length|area|distance)\b.*) (is|was|are)"
)
_DEED = re.compile(r"([A-Z][a-z]+|[Tt]he [a-z]+|s?he|they|there) (?:(will|can|would|must) )?([a-z]+)")
_THINGS = re.compile(r" ((?:[a-z]+ )??[a-z]+s|people|feet)(?: (of [a-z]+))?\b(.*)")
_PAST = (
    "has:have had:have sold:sell bought:buy made:make spent:spend paid:pay ate:eat got:get read:read ran:run "
    "gave:give caught:catch found:find lost:lose drove:drive took:take used:use baked:bake saved:save "
    "scored:score received:receive"
)
_PLAIN_FORM = dict(pair.split(":") for pair in _PAST.split())
_QUESTION = re.compile(r"(?<=[.!] )\s*(?:How|What|Calculate|Find)[^.?\d]*[.?]?\s*$")


def earlier_questions(problems: Iterable[Problem]) -> Iterator[Problem]:
    """`problems` are of the set gsm8k-en."""
    solutions = {row["question"]: row["answer"] for row in map(json.loads, read_lines(gsm8k.PROBLEMS))}
    for problem in problems:
        if problem.text not in solutions or not (asked := _QUESTION.search(problem.text)):
            continue
        lines = solutions[problem.text].split("\n")[:-2]
        for number, line in enumerate(lines):
            step = _STEP.fullmatch(line.strip())
            question = step and _turned_round(step["before"], step["after"], "$" in line)
            if step and question:
                working = "\n".join([*lines[: number + 1], f"#### {step['result']}"])
                row = gsm8k.worked_row(str(number), problem.text[: asked.start()] + question, working)
                if not row.flaw:
                    yield row.problem(problem.id, "en")


def _turned_round(before: str, after: str, is_money: bool) -> str | None:
    if named := _NAMED_AMOUNT.fullmatch(before):
        return f"What {named[2]} t{named[1][1:]}?"
    deed, things = _DEED.fullmatch(before), _THINGS.fullmatch(after)
    if not deed or not (things or is_money):
        return None
    subject, helper, verb = deed.groups()
    subject = subject.lower() if re.match(r"(?:The|There|They|He|She)\b", subject) else subject
    asked, rest = f"How much{'' if after else ' money'}", after
    if things and not is_money:
        asked, rest = f"How many {' '.join(filter(None, things.groups()[:2]))}", things[3]
    if verb in ("is", "are", "was", "were"):
        return f"{asked} {verb} {subject}{rest}?" if subject == "there" else None
    if not helper:
        helper = "does" if verb.endswith("s") else "did"
        verb = _PLAIN_FORM.get(verb) or re.sub(r"(?:ed|s)$", "", verb)
    return f"{asked} {helper} {subject} {verb}{rest}?"
