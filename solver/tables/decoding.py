"""Bytes to lines of text, in the encodings that Chinese and English files are saved in."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from solver.tables.records import RefusedFile

DAMAGE = "\ufffd"  # stands for bytes that could not be decoded; the row that holds it gets an error
_SAMPLE_BYTES = 1 << 16
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark begins the same way
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_COMMON_CHINESE = frozenset("，。？、的一有是了多少共每个個几幾元米小人还還题題目问問答案序号號年级級")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_DEBRIS = re.compile(r"[\x00\x1a\ufeff]+|\x1b\[[\d;]*m")
_CODE_FENCE = re.compile(r"\ufeff?```\w*\s*")
_NOT_ASCII = re.compile("[^\x00-\x7f]+")


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    with path.open(encoding=encoding, errors="replace") as file:
        for line in file:
            yield "\n" if _CODE_FENCE.fullmatch(line) else without_debris(line)


def without_debris(text: str) -> str:
    """Drops padding, Ctrl-Z, the marks of files joined end to end, and colour codes, which hold digits."""
    return _DEBRIS.sub("", text)


def choose_encoding(path: Path, asked: str | None) -> str:
    with path.open("rb") as file:
        head = file.read(_SAMPLE_BYTES)
    marked = next((name for mark, name in _MARKS if head.startswith(mark)), None)
    encoding = asked or marked or _unmarked_utf16(head) or _eight_bit(_first_not_ascii(path))
    try:
        text = codecs.getincrementaldecoder(encoding)("replace").decode(head) if "\n".encode(encoding) else ""
    except (LookupError, ValueError):
        raise RefusedFile(
            "wrong-encoding",
            f"The file cannot be read as {encoding!r}. Usual encodings are utf-8, gbk, big5 and utf-16-le.",
            f"无法按 {encoding!r} 读取文件。常用编码有 utf-8、gbk、big5 和 utf-16-le。",
            "encoding",
        ) from None
    if _is_binary(text):
        raise _unknown_encoding()
    return encoding


def _is_binary(text: str) -> bool:
    return len(_CONTROL.findall(text.rstrip("\x00"))) > 1 + len(text) / 50


def _unmarked_utf16(head: bytes) -> str | None:
    """Digits and line ends have a zero byte in UTF-16, and its side gives the byte order."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if head.rstrip(b"\x00").count(0) <= len(head) / 200 or even == odd:
        return None
    readings = {name: head.decode(name, "replace") for name in ("utf-16-le", "utf-16-be")}
    familiar = {
        name: sum(char.isascii() or char in _COMMON_CHINESE for char in text) / len(text)
        for name, text in readings.items()
    }
    best = max(familiar, key=familiar.__getitem__)
    return best if familiar[best] > 0.2 else None


def _first_not_ascii(path: Path) -> bytes:
    """Only these lines tell encodings apart, and the first may come late in the file."""
    sample = bytearray()
    with path.open("rb") as file:
        for line in file:
            if not line.isascii():
                sample += line
                if len(sample) > _SAMPLE_BYTES:
                    break
    return bytes(sample[: 4 * _SAMPLE_BYTES])


def _eight_bit(sample: bytes) -> str:
    """Decoding without an error proves little: "Tom’s" in Windows-1252 is valid GBK too."""

    def beyond_ascii(encoding: str) -> str:
        return "".join(_NOT_ASCII.findall(sample.decode(encoding, "replace")))

    as_utf8 = beyond_ascii("utf-8")
    if DAMAGE.encode() in sample or as_utf8.count(DAMAGE) <= len(as_utf8) / 5:
        return "utf-8"
    common = {
        name: sum(char in _COMMON_CHINESE for char in beyond_ascii(name)) for name in ("gb18030", "cp950")
    }
    chinese = max(common, key=common.__getitem__)
    if common[chinese] > len(beyond_ascii(chinese)) / 12:
        return chinese
    if b"?" not in beyond_ascii("gb18030").encode("gb2312", "replace"):
        return "gb18030"  # English with a few names or curly quotes, saved on Chinese Windows
    western = beyond_ascii("cp1252")
    if DAMAGE not in western and len(western) < len(sample) / 4:
        return "cp1252"
    raise _unknown_encoding()


def _unknown_encoding() -> RefusedFile:
    return RefusedFile(
        "unknown-encoding",
        "The file is not text, or its encoding is not recognised. Save it as UTF-8 text or as XLSX.",
        "文件不是文本，或无法识别其编码。请另存为 UTF-8 文本或 XLSX。",
        "encoding",
    )
