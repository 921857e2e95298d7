"""How fast problems are read, and how well the constant prompts aim.

Run from the repository root: python -m benchmarks.reading
"""

import re
import statistics
import time
from collections import Counter
from fractions import Fraction

import click

from solver.corpora import Problem, load_split
from solver.errors import RefusedProblem
from solver.expression import leaves
from solver.text import MAX_CHARACTERS, PromptTable, Reading, default_prompt_table, read_problem

ALWAYS_AT_HAND = {Fraction(1), Fraction(2), Fraction("3.14")}
AWKWARD = ("1", "1,", "1/", "½", "十", "1万", "一个", "one hundred and ", "a-", " ", "1 h ", "1元")
AWKWARD += (
    "$",
    "$1 ",
    "*a",
    "**a ",
    "_a ",
    "`",
    "[",
    "<b ",
    "<!--",
    "\\frac{",
    "1\n",
    "A.",
    "(1)",
    "Name: ",
    "Unit 1 ",
    '"A ',
)


def timed_reading(text: str, table: PromptTable) -> tuple[Reading | None, float]:
    """The reading, or None for a refusal, and the milliseconds that it took."""
    start = time.perf_counter()
    try:
        reading = read_problem(text, table)
    except RefusedProblem:
        reading = None
    return reading, (time.perf_counter() - start) * 1000


def absent_constants(problem: Problem, reading: Reading) -> set[Fraction]:
    """Numbers of the equation that the text does not give. 25 and 100 are given by 25%, 3 and 4 by 3/4."""
    given = ALWAYS_AT_HAND | {Fraction(digits) for digits in re.findall(r"[0-9]+(?:\.[0-9]+)?", problem.text)}
    for quantity in reading.quantities:
        given.add(quantity.value)
        if quantity.form == "percent":
            given |= {quantity.value * 100, Fraction(100), Fraction(1, 100)}
        elif quantity.form == "fraction":
            given |= set(map(Fraction, quantity.value.as_integer_ratio()))
    return {leaf.value for leaf in leaves(problem.expression)} - given if problem.expression else set()


def report(name: str, table: PromptTable) -> str:
    counts, times = Counter[str](), []
    for problem in load_split(name, "train").problems:
        reading, milliseconds = timed_reading(problem.text, table)
        times.append(milliseconds)
        if reading is None:
            continue
        absent = absent_constants(problem, reading)
        offers = [{quantity.value for quantity in prompt.quantities} for prompt in reading.prompts]
        counts["absent"] += len(absent)
        counts["supplied"] += len(absent & set().union(*offers))
        counts["fired"] += len(offers)
        counts["needless"] += sum(offer.isdisjoint(absent) for offer in offers)
    return (
        f"{name}: {len(times)} problems, median {statistics.median(times):.2f} ms;"
        f" {counts['supplied']} of {counts['absent']} absent constants supplied;"
        f" {counts['needless']} of {counts['fired']} prompts needless"
    )


@click.command()
@click.argument("data_sets", nargs=-1)
def main(data_sets: tuple[str, ...]) -> None:
    """Read the training splits of DATA_SETS (default: ape210k-small and gsm8k-en)."""
    table = PromptTable(default_prompt_table())
    for name in data_sets or ("ape210k-small", "gsm8k-en"):
        click.echo(report(name, table))
    slowest = max(timed_reading((unit * MAX_CHARACTERS)[:MAX_CHARACTERS], table)[1] for unit in AWKWARD)
    click.echo(f"slowest awkward text of {MAX_CHARACTERS} characters: {slowest:.0f} ms")


if __name__ == "__main__":
    main()
