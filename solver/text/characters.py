"""One spelling for characters that keyboards and word processors write in many ways."""

import re
import string
from collections.abc import Sequence

from solver.text.patterns import lazy_pattern

# NFKC is too eager for arithmetic: it turns 1½ into 11⁄2 and 5² into 52. The Chinese comma also stays,
# because 120，150 is two numbers where 120,150 is one.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) != "，"}
for _variants, _plain in (
    ("\u00a0\u1680\u202f\u205f\u3000\t\v\f" + "".join(map(chr, range(0x2000, 0x200B))), " "),
    ("\r\x85\u2028\u2029", "\n"),
    ("‘’‚‛", "'"),
    ("“”„‟", '"'),
    ("‐‑‒–−﹣", "-"),
    ("⁄∕", "/"),
    ("﹪", "%"),
    ("∶﹕", ":"),
    ("﹒", "."),
    ("￥", "¥"),
):
    _PLAIN.update(dict.fromkeys(map(ord, _variants), ord(_plain)))

# str.lower() can change a text's length (İ), which would shift every place after it.
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_FOLDED = {code: _LOWER.get(plain, plain) for code, plain in _PLAIN.items()} | _LOWER
_FOLDED |= str.maketrans("兩萬億點個負塊", "两万亿点个负块")

_SURROGATE = lazy_pattern("[\ud800-\udfff]")
INVISIBLE = lazy_pattern(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\u20e3"
    "\ud800-\udfff\ufe00-\ufe0f\ufeff\ufffd]"
)


def normalize(text: str) -> str:
    """Plain widths, quotes and single spaces, without invisible characters."""
    return " ".join(INVISIBLE.sub("", text).translate(_PLAIN).split())


def plain_characters(text: str) -> str:
    """Plain widths and quotes, with the length unchanged."""
    return text.translate(_PLAIN)


def lowered(text: str) -> str:
    """The lower-case text that the scanners read, with the length unchanged."""
    return text.translate(_FOLDED)


def fold(text: str) -> tuple[str, Sequence[int]]:
    """The text lowered and without invisible characters, and each of its characters' place in `text`."""
    if not INVISIBLE.search(text):
        return lowered(text), range(len(text))
    places = [place for place, character in enumerate(text) if not INVISIBLE.match(character)]
    return lowered(INVISIBLE.sub("", text)), places


def encodable(text: str) -> str:
    """With U+FFFD for each lone surrogate, which no encoding can write."""
    return _SURROGATE.sub("\ufffd", text)


def before(text: str, place: int, width: int = 24) -> str:
    """The few characters before `place`. Context rules read no further, which keeps scanning linear."""
    return text[max(0, place - width) : place]


def blank_out(pattern: re.Pattern[str], text: str) -> str:
    """`text` with every match covered up, and its length unchanged."""
    return pattern.sub(lambda match: "\0" * len(match[0]), text)
