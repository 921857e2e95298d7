"""EDUMATH (Christ et al. 2025): problems for grades 3 to 5 that a model wrote and teachers judged."""

import re
from collections.abc import Iterator
from fractions import Fraction

from solver.corpora.files import read_table
from solver.corpora.readers.generated.mathwell import REJECTED, is_approved
from solver.corpora.records import Row, checked_row, read_tree, read_value, value_of
from solver.corpora.targets.plausibility import FRACTION, vetted
from solver.corpora.targets.rounding import relabelled
from solver.corpora.targets.steps import compose, with_rounding
from solver.expression import Number, Operation, Tree, leaves

FILE = "edumath/annotations_copy.csv"

_ANSWER = re.compile(r"final answer is \$?(\d[\d,./ ]*)(?:[a-z ]{4,40})?\.?$")
_UNIT = re.compile(r"(?<=\d)(?: (?!x )[A-Za-z/]{1,20}){1,3}(?= [-+x×*÷/=] )")
_ARITHMETIC = re.compile(r"[\d(][-+x×*÷/().,\d ]*(=?)")


def read() -> Iterator[Row]:
    for position, record in enumerate(read_table(FILE)):
        key, text, solution = str(position), record["question"].strip(), record["solution"].strip()
        if not is_approved(record):
            yield Row(key, text, flaw=REJECTED)
            continue
        written = _ANSWER.search(solution)
        answer = read_value(written[1].rstrip(". ")) if written else None
        steps = with_rounding(_calculations(solution, bool(FRACTION.search(text))), answer, text)
        needed = _leading_to(answer, steps)
        tree, flaw = compose(needed, text) if needed else (Number(answer or Fraction(0)), "")
        yield vetted(relabelled(checked_row(key, text, answer, tree, flaw)))


def _calculations(solution: str, has_fractions: bool) -> list[Tree]:
    """What stands before each equals sign. Where the problem has fractions, 3/4 is one number."""
    trees = []
    for match in _ARITHMETIC.finditer(_UNIT.sub("", solution.replace("$", ""))):
        if match[1]:
            written = re.split("[,.] ", match[0][:-1])[-1].replace("x", "*")
            fractions = FRACTION.findall(written) if has_fractions else []
            names: dict[str, Tree] = {_name(f): Number(read_value(f) or Fraction(0)) for f in fractions}
            named = FRACTION.sub(lambda found: _name(found[0]), written) if names else written
            trees.append(read_tree(named, names))
    return [tree for tree in dict.fromkeys(trees) if isinstance(tree, Operation)]


def _name(fraction: str) -> str:
    return "f" + re.sub(r"\D", "_", fraction)


def _leading_to(answer: Fraction | None, steps: list[Tree]) -> list[Tree]:
    """Without the checks and asides. Of the steps with one result, the first counts."""
    first: dict[Fraction | None, Tree] = {}
    for step in steps:
        first.setdefault(value_of(step), step)
    wanted, needed = {answer}, list[Tree]()
    for value, step in reversed(first.items()):
        if value in wanted:
            needed.insert(0, step)
            wanted |= {leaf.value for leaf in leaves(step)}
    return needed
