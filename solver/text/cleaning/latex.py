"""Rewrites LaTeX as plain arithmetic."""

import re
from collections.abc import Iterator

from solver.text.cleaning.cleaned import Cleaned, Edit
from solver.text.patterns import lazy_pattern

# As in Pandoc, a closing dollar follows no space and precedes no digit, so "$5 and $6" are prices.
_DOLLARS = lazy_pattern(
    r"(?<![\\\d])(\$\$?)(?P<kept>(?:\\.|[^$\\])++)"
    r"\1(?:(?<![\s(]\$)(?!\.?\d)|(?! ?\.?\d))",
)
_PROSE = lazy_pattern(r"(?<![\\a-z{])[a-z]{2,} [a-z]{2,}(?![^{}]{0,40}\})|\d [a-z]{3,}[ .,?]|[?。]")
_SYMBOLS = {
    name: symbol
    for symbol, names in {
        "×": "times cdot ast",
        "÷": "div",
        "□": "square Box blacksquare",
        "○": "bigcirc",
        "△": "triangle bigtriangleup",
        "π": "pi",
        "°": "circ degree",
        "∠": "angle",
        "≈": "approx",
        "≤": "le leq leqslant",
        "≥": "ge geq geqslant",
        "≠": "ne neq",
        "<": "lt",
        ">": "gt",
        "±": "pm",
        ":": "colon",
        "£": "pounds",
        "√": "sqrt",
        "…": "dots ldots cdots",
        " ": "quad qquad , ; : > space",
        "\n": "\\ newline item",
        "": "left right big Big bigl bigr displaystyle textstyle rm bf it ! ( ) [ ]",
    }.items()
    for name in names.split()
}
_NUMBER = r"\ ?\d{1,30}(?:\.\d{1,30})?\ ?"
_TOKEN = lazy_pattern(
    rf"""(?P<plain_fraction>\\[dtc]?frac\ ?(?:\{{(?P<top>{_NUMBER})\}}\ ?\{{(?P<bottom>{_NUMBER})\}}
        |(?P<top_digit>\d)(?P<bottom_digit>\d)))
    | (?P<fraction>\\[dtc]?frac\ ?\{{)
    | (?P<root>\\sqrt\ ?(?P<cube>\[3\])?\{{)
    | (?P<degree>\^\ ?(?:\\circ|\{{\ ?\\circ\ ?\}}))
    | (?P<blank>\\(?:underline|boxed|fbox)\{{(?:[\ ~?]|\\[\ ,;]|\\q?quad
        |\\(?:hspace|phantom)\{{[^{{}}]{{0,20}}\}})*+\}})
    | (?P<layout>\\(?:begin|end|[hv]space)\{{[^{{}}]{{0,20}}\}})
    | (?P<plain_power>\^\{{(?=\w{{1,9}}\}})) | (?P<power>\^\{{)
    | (?P<wrapper>\\(?:text[a-z]{{0,6}}|math[a-z]{{2,4}}|mbox|operatorname|underline|overline|boxed
        |emph)\ ?\{{)
    | (?P<comma>\{{,\}}|(?<=\d)\\,(?=\d{{3}}(?!\d)))
    | \\(?P<name>[A-Za-z]+|[^\w]|_)
    | (?P<open>\{{) | (?P<close>\}}(?P<reopen>\ ?\{{)?) | (?P<tie>~(?=\\|[A-Za-z]))""",
    re.VERBOSE,
)
_BETWEEN = ")/("
# What a token becomes, and what its closing brace becomes.
_OPENERS = {
    "fraction": ("((", _BETWEEN),
    "root": ("√(", ")"),
    "plain_power": ("^", ""),
    "power": ("^(", ")"),
    "wrapper": ("", ""),
    "open": ("{", "}"),  # school arithmetic has braces of its own
}
_FIXED = {"degree": "°", "blank": "□", "layout": " ", "comma": ",", "tie": " "}


def without_latex(cleaned: Cleaned) -> Cleaned:
    cleaned = cleaned.edited(_delimiters(cleaned.text))
    if any(sign in cleaned.text for sign in ("\\", "^{", "{,}")):
        return cleaned.edited(_commands(cleaned.text))
    return cleaned


def _delimiters(text: str) -> Iterator[Edit]:
    place = 0
    while match := _DOLLARS.search(text, place):
        if _PROSE.search(match["kept"]) and len(match[1]) == 1:
            place = match.end("kept")
        else:
            yield from ((*match.span(1), ""), (match.end("kept"), match.end(), ""))
            place = match.end()


def _commands(text: str) -> Iterator[Edit]:
    closers: list[str] = []
    for token in _TOKEN.finditer(text):
        kind, (start, end) = token.lastgroup or "", token.span()
        if kind == "plain_fraction":
            top, bottom = (token.span(name if token[name] else f"{name}_digit") for name in ("top", "bottom"))
            yield start, top[0], "("
            if token["top"]:
                yield from ((top[1], bottom[0], "/"), (bottom[1], end, ")"))
            else:
                yield from ((*top, f"{token['top_digit']}/"), (*bottom, f"{token['bottom_digit']})"))
        elif kind in _OPENERS:
            opener, closer = _OPENERS[kind]
            closers.append(closer)
            yield start, end, "∛(" if token["cube"] else opener
        elif kind == "close":
            closer = closers.pop() if closers else "}"
            if token["reopen"]:
                closers.append("))" if closer == _BETWEEN else "}")
            yield start, end, closer + "{" * bool(token["reopen"] and closer != _BETWEEN)
        elif kind == "name":
            yield start, end, _SYMBOLS.get(token["name"], token["name"])
        else:
            yield start, end, _FIXED[kind]
