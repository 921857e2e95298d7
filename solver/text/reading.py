"""From a user's text to all that the model needs to know of it, or to a refusal."""

from collections.abc import Iterable
from dataclasses import dataclass

from solver.errors import Message, RefusedProblem
from solver.text.characters import encodable, lowered
from solver.text.cleaning import Cleaned, clean
from solver.text.language import detect_language, is_other_language
from solver.text.measures import asking_one_unit, in_simplest_units, two_units
from solver.text.numbers.digits import MAX_DIGITS
from solver.text.numbers.quantities import find_quantities
from solver.text.patterns import lazy_pattern
from solver.text.prompts import Prompt, PromptTable
from solver.text.quantity import Quantity
from solver.text.units import CURRENCY_SIGNS

MAX_CHARACTERS = 2000
MAX_QUANTITIES = 40

_NOT_TEXT = Message("not_text", "The problem must be text.", "题目必须是文字。")
_EMPTY = Message("empty", "The problem is empty: type a word problem.", "题目是空的，请输入一道应用题。")
_NO_NUMBER = Message(
    "no_number",
    "No number was found in the problem, so there is nothing to calculate.",
    "题目里没有找到数字，无法计算。",
)
_NUMBER_TOO_LONG = Message(
    "number_too_long",
    f"The problem has a number of more than {MAX_DIGITS} digits.",
    f"题目里有一个数超过了 {MAX_DIGITS} 位。",
)
_OTHER_LANGUAGE = Message(
    "other_language",
    "This seems to be neither Chinese nor English, so the answer is unreliable.",
    "这道题似乎既不是中文也不是英文，答案不可靠。",
)

_LONG_NUMBER = lazy_pattern(rf"(?<![0-9.])[0-9][0-9.]{{{MAX_DIGITS - 1}}}[0-9.]?[0-9]")


@dataclass(frozen=True)
class Reading:
    """A problem as it was read. `text` is the user's own, and `quantities` index it."""

    text: str
    language: str
    quantities: tuple[Quantity, ...]
    prompts: tuple[Prompt, ...]
    warnings: tuple[Message, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", encodable(self.text))


def check_text(text: object) -> str:
    """The refusals that need no look at the words."""
    if not isinstance(text, str):
        raise RefusedProblem(_NOT_TEXT)
    if len(text) > MAX_CHARACTERS:
        raise RefusedProblem(_too_long(len(text)))
    return text


def read_problem(text: object, prompts: PromptTable | None = None) -> Reading:
    """Read `text`, or raise `RefusedProblem`. Without a table, the reading has no prompts."""
    text = check_text(text)
    plain = " ".join(clean(text).text.split())
    if not plain:
        raise RefusedProblem(_EMPTY)
    if _LONG_NUMBER.search(plain):
        raise RefusedProblem(_NUMBER_TOO_LONG)
    quantities = in_simplest_units(text, find_quantities(text))
    if not quantities:
        raise RefusedProblem(_NO_NUMBER)
    if len(quantities) > MAX_QUANTITIES:
        raise RefusedProblem(_too_many_quantities(len(quantities)))

    language = detect_language(plain)
    warnings = (_OTHER_LANGUAGE,) if is_other_language(plain) else ()
    fired = prompts.match(_as_prompts_see_it(text, quantities), language) if prompts else ()
    return Reading(text, language, quantities, fired, warnings)


def with_stand_ins(text: str, quantities: Iterable[Quantity], stand_in: str) -> Cleaned:
    """The cleaned text with `stand_in` for each of these quantities, and a compound measure's one unit."""
    cleaned = clean(text)
    edits = []
    for quantity in quantities:
        unit = quantity.unit
        written = unit + stand_in if unit in CURRENCY_SIGNS else f"{stand_in} {unit}"
        edits.append((*cleaned.span_of(quantity.start, quantity.end), written))
    edited = cleaned.edited(edits)
    if two_units(lowered(cleaned.text)):
        return asking_one_unit(edited, converts=len(find_quantities(text)) == 1)
    return edited


def _as_prompts_see_it(text: str, quantities: Iterable[Quantity]) -> str:
    """Without the units that a quantity's value has already taken in."""
    converted = (quantity for quantity in quantities if quantity.parts or "打" in quantity.text)
    return with_stand_ins(text, converted, "1").text


def _too_long(characters: int) -> Message:
    return Message(
        "too_long",
        f"The problem has {characters:,} characters, and the limit is {MAX_CHARACTERS:,}.",
        f"题目有 {characters} 个字符，最多只能有 {MAX_CHARACTERS} 个。",
    )


def _too_many_quantities(count: int) -> Message:
    return Message(
        "too_many_quantities",
        f"The problem has {count} numbers, and the limit is {MAX_QUANTITIES}.",
        f"题目里有 {count} 个数，最多只能有 {MAX_QUANTITIES} 个。",
    )
