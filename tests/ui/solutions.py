"""Solutions made from a text and an expression, so that no test of wording depends on a model."""

from solver.expression import Number, evaluate_flagged, format_number, parse
from solver.solution import Candidate, Solution
from solver.text import PromptTable, default_prompt_table, read_problem
from solver.text.questions import asked_unit, split_questions

PROMPTS = PromptTable(default_prompt_table())


def solution(text, expression, *, confidence=0.93, sure=True, alternatives=()):
    """In `expression`, n0 is the text's first number and p60 a prompt's 60. A bare number is a constant."""
    reading = read_problem(text, PROMPTS)
    names = {
        f"n{index}": Number(quantity.value, _label(quantity), "text", index)
        for index, quantity in enumerate(reading.quantities)
    }
    for index, prompt in enumerate(reading.prompts):
        for quantity in prompt.quantities:
            names.setdefault(f"p{quantity.value}", Number(quantity.value, "", "prompt", index))

    def candidate(expression, confidence):
        tree = parse(expression, names)
        value, approximate = evaluate_flagged(tree)
        return {"tree": tree, "answer": value, "confidence": confidence, "approximate": approximate}

    others = tuple(Candidate(**candidate(*other)) for other in alternatives)
    unit = asked_unit(split_questions(text)[-1], reading)
    best = candidate(expression, confidence)
    return Solution(**best, sure=sure, reading=reading, alternatives=others, unit=unit)


def _label(quantity):
    if quantity.form in ("percent", "discount"):
        return f"{format_number(quantity.value * 100)}%"
    return str(quantity.value) if quantity.form == "fraction" else ""
