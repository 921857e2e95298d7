"""Removes HTML and Markdown, but not the arithmetic that looks like them: 4 < a, 6**2, 3*4*5 and ___."""

import html
import re

from solver.text.cleaning.cleaned import Cleaned
from solver.text.patterns import lazy_pattern

_BLOCKS = "p|div|br|hr|li|ul|ol|h[1-6]|tr|table|tbody|thead|blockquote|pre|section|article|body|html|head"
_INLINE = "span|[biusa]|em|strong|font|small|big|mark|code|su[bp]|img|t[dh]|label|center|meta|o:p"
_TAG = lazy_pattern(
    rf"""</?(?:(?P<block>{_BLOCKS})|(?P<inline>{_INLINE}))"""
    r"""(?:\s{1,9}(?:[\w:-]{1,40}=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++)|hidden|nowrap))*+\s{0,9}/?>""",
    re.IGNORECASE,
)
_HIDDEN = lazy_pattern(r"<!--[^<]{0,2000}?-->|<(script|style)\b[^<]*+</\1>", re.IGNORECASE)
_RAISED = lazy_pattern(r"<sup>(?=-?\d{1,9}</sup>(?![/⁄]|&frasl;))", re.IGNORECASE)
_NUMERATOR = lazy_pattern(r"(?<=\d)<sup>(?=\d)", re.IGNORECASE)
_ENTITY = lazy_pattern(r"&(?:amp;)?(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")

_MAY_BE_MARKDOWN = lazy_pattern(r"[*_`#>|\[•·~+-]")
_EMPHASES = (
    lazy_pattern(r"(?<![A-Za-z0-9*])(?!(?<=\))\*\*\d)(\*{2,3})(?P<kept>[^\s*][^*]*+)(?<!\s)\1(?!\*)"),
    lazy_pattern(r"(?<![A-Za-z0-9*)%□_])\*(?P<kept>[^\s*][^*\n]*+)(?<!\s)\*(?! ?[\d(]|[A-Za-z*])"),
    lazy_pattern(r"(?<!\w)(__?)(?P<kept>[A-Za-z0-9$][^_\n=]*+)(?<=[\w.?%])\1(?!\w)"),
    lazy_pattern(r"(`{1,3})(?P<kept>[^`]++)\1"),
    lazy_pattern(
        r"\[(?P<kept>[^\[\]\n]*+)\]\((?:https?:|www\.|[\w./-]{1,200}\.(?:png|jpe?g|gif))[^()\s]*+\)"
    ),
)
_QUOTED = lazy_pattern(r"^ {0,8}(?:> ?){1,4}", re.MULTILINE)
_LINE_MARK = lazy_pattern(
    r"^ {0,8}(?:#{1,6} |[•·] ?|[-*+] (?=[^\n]{0,40}[^\W\d_]{2})|[-*|: ]{3,}+$|```\w*+$)",
    re.MULTILINE,
)


def without_html(cleaned: Cleaned) -> Cleaned:
    if "<" in cleaned.text:
        cleaned = cleaned.replaced(_HIDDEN).replaced(_RAISED, "^").replaced(_NUMERATOR, " ")
        cleaned = cleaned.replaced(_TAG, _in_place_of_tag)
    return cleaned.replaced(_ENTITY, _character)


def without_markdown(cleaned: Cleaned) -> Cleaned:
    if not _MAY_BE_MARKDOWN.search(cleaned.text):
        return cleaned
    for emphasis in _EMPHASES:
        cleaned = cleaned.unwrapped(emphasis)
    return cleaned.replaced(_QUOTED).replaced(_LINE_MARK)


def _in_place_of_tag(tag: re.Match[str]) -> str:
    return "\n" if tag["block"] else " " if tag["inline"].lower() in ("td", "th") else ""


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(f"&{entity[1]};")
    return character if len(character) <= 1 else entity[0]
