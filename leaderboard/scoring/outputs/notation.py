"""LaTeX, Markdown and the ways to write a number, as plain text with plain arithmetic."""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction

from solver.expression import format_number
from solver.text import find_quantities

# Private-use characters, which `plain` first takes out of the text.
BOX, BOX_END = "\ue000", "\ue001"
STRESS = "\ue002"  # before a number in bold
SPELLED = "\ue003"  # before a number that was written in words

HAN = "\u4e00-\u9fff"
_LENGTH = r"(?:[kcdmh]?m|ft|in|yd|mi|inch(?:es)?|feet|met(?:er|re)s?|units?|s|米)"
_LABEL = r"step|part|method|option|case|problem|question|figure|table|chapter|步骤|方法|解法"
_NAME = r"Class|Grade|Year|Room|Day|Week|Month|Team|Group|Bus|Route|Shop|Store|Box|Tank|Level|Round|Plan|No\."

Rule = tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]


def _rules(*rules: tuple[str, str | Callable[[re.Match[str]], str]]) -> list[Rule]:
    return [(re.compile(pattern, re.MULTILINE), replacement) for pattern, replacement in rules]


def _fraction(match: re.Match[str]) -> str:
    whole, top, bottom = match[1] or "", match[2].strip(), match[3].strip()
    if top.isdigit() and bottom.isdigit():
        return f"{whole} {top}/{bottom}" if whole else f"({top}/{bottom})"
    return f"{whole}{'*' * bool(whole)}(({top})/({bottom}))"


def _ungrouped(match: re.Match[str]) -> str:
    return re.sub(r"\D", "", match[0])


def _scientific(match: re.Match[str]) -> str:
    return format_number(Fraction(match[0])) if len(match[1]) <= 2 else "(1/0)"  # too large to have a value


def _recurring(match: re.Match[str]) -> str:
    start, period = match.groups()
    shift = 10 ** len(start.partition(".")[2])
    return f"({Fraction(start) + Fraction(int(period), shift * (10 ** len(period) - 1))})"


def _bold(match: re.Match[str]) -> str:
    short = len(re.findall(r"\d[\d.,/]*", match[1])) == 1 and not match[1].rstrip().endswith(":")
    return re.sub(r"-?\.?\d", rf"{STRESS}\g<0>", match[1], count=1) if short else match[1]


_CHARACTERS = _rules(
    (r"[\ue000-\ue003\r]|<<[^<>\n]{0,80}>>", ""),  # GSM8K's notes for a calculator
    (r"(?<![=＝\d.，])(\d{1,2})，(?=\d{3}[元个人米千吨])", r"\1"),
    ("，", ", "),  # elsewhere it is no mark within a number
    (r"(?<=[$£€])([\d.]{1,9}) ?(M|B|bn)\b", lambda m: f"{m[1]} {'million' if m[2] == 'M' else 'billion'}"),
    (r"(?<=\d)(?=[¼-¾⅐-⅞])", " "),
    (r"[⁻⁰¹²³⁴-⁹]{1,4}", r"^\g<0>"),
    (r"[①-⑳✓✔✅]", " "),
)
_LATEX_SIGNS = _rules(
    (r"\{,\}|,\\!", ","),
    (r"(?<=\d)\\[,!; ](?=\d{3}(?!\d))", ""),
    (r"\\\\|\\(?:begin|end)\{[a-z*]{1,12}\}", "\n"),
    (r"\\[,;:! ()\[\]]|\\q?quad|\\displaystyle", " "),
    (r"\\(?:left|right)\b|\\?\$|[¥£€₹`]|&(?==)|\^(?:\{\\circ\}|\\circ)|\\(?=%)", ""),
    (r"\\(?:times|cdot)(?![a-z])", "*"),
    (r"\\div", "/"),
    (r"\\approx", "≈"),
    (r"\\pi\b", "π"),
    (r"\\b?mod\b", " mod "),
    (r"\\lfloor", "⌊"),
    (r"\\rfloor", "⌋"),
    (r"\\lceil", "⌈"),
    (r"\\rceil", "⌉"),
    (r"\\(?=gcd|lcm)", ""),
    (r"\\[dtc]?frac ?(\d) ?(\d)", r"\\frac{\1}{\2}"),
    (r"\\[dtc]?frac ?(\d)\{", r"\\frac{\1}{"),
    (r"(\\[dtc]?frac\{\d{1,20}\})(\d)", r"\1{\2}"),
    (r"\\boxed (-?[\d.]{1,30})", r"\\boxed{\1}"),
)
_INSIDE = r"\{([^{}]{0,400})\}"
_LATEX_GROUPS = _rules(  # innermost first, so they are applied several times
    (r"(?<!\d)(\d{1,9}\.\d{0,9})\\(?:overline|bar|dot)\{(\d{1,9})\}", _recurring),
    (rf"(?<=\{{){_INSIDE}(?=\}})|\\(?:text)?color\{{[a-z]+\}}", r"\1"),
    (rf"\\(?:textbf|mathbf|boldsymbol|bm){_INSIDE}", _bold),
    (rf"\\(?:text(?:rm|it|normal)?|math(?:rm|it)|mbox|operatorname|underline){_INSIDE}", r"\1"),
    (rf"(?:(?<![\d.])(\d{{1,20}}) ?)?\\[dtc]?frac ?{_INSIDE} ?{_INSIDE}", _fraction),
    (rf"(?<=\d)(?=\\sqrt{_INSIDE})", "*"),
    (rf"\\sqrt{_INSIDE}", r"(\1)^0.5"),
    (r"\^\{(-?\d{1,4})\}", r"^\1"),
    (rf"\^{_INSIDE}", r"^(\1)"),
    (rf"_{_INSIDE}", ""),
    (rf"\\(?:boxed|fbox) ?{_INSIDE}", rf"{BOX}\1{BOX_END}"),
)
_MAX_NESTING = 5
_PLAIN = _rules(
    (r"\\(?:boxed|fbox)\b", BOX),  # never closed
    (r"[ \t\u2009\u202f]+", " "),
    (r"(?<=[\d)]) ?\*\* ?(?=\d)(?![^\n*]{0,60}\*\*)", "^"),
    (r"(?:\*\*|__|<b>|<strong>)([^\n]{1,200}?)(?:\*\*|__|</b>|</strong>)", _bold),
    (r"(?<![\w)*])\*(\S[^\n*]{0,60})(?<! )\*(?![\w(])", r"\1"),
    (r"~~[^\n~]{1,60}~~|\*\*|</?[a-z]{1,8} ?/?>", ""),
    (
        r"^ ?#{4} ?(?=-?[\d.,/%]+(?: [a-z]+| ?[^\x00-\x7f]{1,3})?[.。]? ?$)|(?<=\S) ?#{4} ?",
        "\nThe answer is ",
    ),
    (r"^ ?(?:#{1,6}|>|[-*•+](?= )) ?", ""),
    (r"^ ?(?:\d{1,2}(?:[.)] |[.、](?=[^\d\s]))|\(\d\) ?)(?=[^\n]{0,200}[^\d\s.])(?![-+*/×÷=])", ""),
    (rf"(?i:(?<![a-z])(?:{_LABEL})) ?#?(?:\d{{1,2}}(?![\d/]|[.,]\d)|[一二三四])", "step"),
    (rf"\b(?:{_NAME}) \d{{1,4}}[A-Z]?\b(?![.,]\d)|\b\d{{1,3}}(?:st|nd|rd|th)\b(?<!/\d..)", "name"),
    (r"第 ?[\d一二三四五六七八九十]{1,4} ?[步天周次组排层]", "名"),
    (r"\(\d\)班|[\d一二三四五六]{1,2}(?:年级|班|月份)|\d{4}年", "名"),
    (rf"(?:(?<![a-zA-Z]){_LENGTH}|米)(?: ?\^ ?[23]|[23])(?![\d.]\d|\d)", "u"),  # the power of a unit
    (r"(?<![a-zA-Z\d])[A-Z]{1,2}\d[A-Z]?\b|(?<=[a-zA-Z])_\d", "name"),
    (r"\b\d{1,2}:\d\d ?[ap]\.?m\b", "time"),
    (r"[−–—‐‑]", "-"),
    (r"(?<=[a-zA-Z])(?<!\d[eE])-(?=[\d(])", " "),
    (r"(?:(?<=\bis )|(?<== ))- (?=\d)", "-"),
    (r"(?<=\d) ?pct\b", "%"),
    (r"[×·]|(?<=[\d)]) ?[xX] ?(?=[\d(])", "*"),
    (r"[÷⁄]", "/"),
    (r"[\[【]", "("),
    (r"[\]】]", ")"),
    (r"(?<![\d.,])\d{1,3}(?:\.\d{3})+(?=,\d)|(?<![\d.,])\d{1,3}(?:\.\d{3}){2,}(?!\d)", _ungrouped),
    (r"(?<![\d.,/])[1-9]\d{0,2}(?:(?:,\d\d){1,3},\d{3}|(?:[,'’_ ]\d{3})+)(?![\d/])", _ungrouped),
    (r"(?<![\d.,(])(\d+),(\d+)(?![\d,]|\.\d| ?[-+*/])", r"\1.\2"),
    (r"(?<![\w.])\d{1,20}(?:\.\d{1,20})?[eE][-+]?0*(\d+)", _scientific),
    (r"(?<![\d.])(\d+)(?: and | ?又 ?)\(?(\d+/\d+)\)?", r"\1 \2"),
    (r"(?<![\d.])(\d+)\((\d+/\d+)\)", r"\1 \2"),
    (r"(?<=\d) (?=%(?! ?\d))|(?<=\d) (?=[万亿])", ""),
    (r"(?<![\d.])(\d+ \d+/\d+|\(\d+/\d+\))%", r"((\1)/100)"),
    (r"(?<=\d) ?\(([万亿][^()]{0,3})\)", r"\1"),
    (r"(?<=\d)k\b", " thousand"),
    (r"(?:(?<![\d)] )\b(?:negative|minus) |零下 ?|(?<![胜欺肩担背正抱])负)(?=\d)", "-"),
)
_LETTER = re.compile(rf"[a-zA-Z{HAN}]")
_COUNTED_FORMS = ("integer", "decimal", "fraction", "percent", "discount")


def plain(output: str) -> str:
    text = _applied(_LATEX_SIGNS, unicodedata.normalize("NFKC", _applied(_CHARACTERS, output)))
    for _ in range(_MAX_NESTING * ("{" in text)):
        text = _applied(_LATEX_GROUPS, text)
    return "\n".join(map(_in_digits, _applied(_PLAIN, text).split("\n")))


def _applied(rules: list[Rule], text: str) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def _in_digits(line: str) -> str:
    """Twelve, 3.6万, 35 percent and 8分之3."""
    for found in reversed(find_quantities(line) if _LETTER.search(line) else []):
        if _LETTER.search(found.text) and (found.form in _COUNTED_FORMS or found.text.endswith("倍")):
            digits = format_number(found.value)
            line = f"{line[: found.start]}{SPELLED * found.spelled}{digits}{line[found.end :]}"
    return line
