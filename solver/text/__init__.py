"""Reading a problem: its quantities, its language and the constants that it takes for granted."""

from solver.text.characters import normalize
from solver.text.cleaning import Cleaned, clean
from solver.text.language import detect_language
from solver.text.numbers.quantities import find_quantities
from solver.text.prompts import Prompt, PromptTable, default_prompt_table
from solver.text.quantity import FORMS, Quantity
from solver.text.reading import MAX_CHARACTERS, MAX_QUANTITIES, Reading, read_problem

__all__ = [
    "FORMS",
    "MAX_CHARACTERS",
    "MAX_QUANTITIES",
    "Cleaned",
    "Prompt",
    "PromptTable",
    "Quantity",
    "Reading",
    "clean",
    "default_prompt_table",
    "detect_language",
    "find_quantities",
    "normalize",
    "read_problem",
]
