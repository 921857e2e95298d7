"""A Word file as it looks on the page: paragraphs with their automatic numbers, equations, and tables."""

import re
from collections.abc import Iterator
from typing import IO, Any

import docx
from docx.oxml.ns import nsmap, qn

# Deleted and struck-out text, pronunciation guides, formatting, and second copies of a drawing.
_UNSEEN = {"del", "moveFrom", "rt", "pPr", "rPr", "Fallback", "txbxContent"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOLS = {"F0B4": "×", "F0B8": "÷", "F02D": "−", "F02B": "+", "F03D": "=", "F070": "π", "F0B0": "°"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FRACTION = "\x00"  # stands before a fraction until it is known whether a whole number does
_FIELD_CODE = qn("w:instrText")
_FIELD_FRACTION = re.compile(r"eq\s+\\f\s*\(([^,，()]+)[,，]([^()]+)\)", re.I)
_LISTS = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "lowerRoman": ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"),
    "upperRoman": ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"),
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "chineseCounting": "一二三四五六七八九十",
    "japaneseCounting": "一二三四五六七八九十",
    "taiwaneseCounting": "一二三四五六七八九十",
}


def read(file: IO[bytes], _sheet: None) -> list[Any]:
    document = docx.Document(file)
    return list(_blocks(document.element.body, _Numbering(document)))


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _value(element: Any, path: str) -> Any:
    found = None if element is None else element.find(path, nsmap)
    return None if found is None else found.get(qn(f"{path[0]}:val"), "true")


class _Numbering:
    """Word stores only which list a paragraph is in, and counts when it draws the page."""

    def __init__(self, document: Any) -> None:
        parts = (
            link.target_part for link in document.part.rels.values() if link.reltype.endswith("/numbering")
        )
        defined = [element for part in parts for element in part.element]
        self.lists = {item.get(qn("w:numId")): item for item in defined if _name(item) == "num"}
        self.shapes = {item.get(qn("w:abstractNumId")): item for item in defined}
        self.styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
        self.counts: dict[str, dict[int, int]] = {}
        self.begun: set[tuple[str, int]] = set()

    def _setting(self, paragraph: Any, name: str) -> Any:
        """The paragraph's own, or else that of the nearest style that it is based on."""
        owner, style = paragraph, _value(paragraph, "w:pPr/w:pStyle")
        for _ in range(10):
            if owner is None or (found := _value(owner, f"w:pPr/w:numPr/w:{name}")):
                break
            owner = self.styles.get(style) if style else None
            style = _value(owner, "w:basedOn")
        return None if owner is None else found

    def label(self, paragraph: Any) -> str:
        name = self._setting(paragraph, "numId")
        if name is None or name not in self.lists:
            return ""
        own, depth = self.lists[name], int(self._setting(paragraph, "ilvl") or 0)
        shape = _value(own, "w:abstractNumId")

        def of_level(level: int, setting: str) -> Any:
            path = f"w:lvl[@w:ilvl='{level}']/w:{setting}"
            return _value(own, f"w:lvlOverride/{path}") or _value(self.shapes.get(shape), path)

        counts = {level: count for level, count in self.counts.get(shape, {}).items() if level <= depth}
        restart = _value(own, f"w:lvlOverride[@w:ilvl='{depth}']/w:startOverride")
        if restart and (name, depth) not in self.begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else int(of_level(depth, "start") or 1)
        self.counts[shape] = counts
        self.begun.add((name, depth))

        def shown(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            count, form = counts.get(level, 1), of_level(level, "numFmt") or ""
            signs = next((signs for start, signs in _LISTS.items() if form.startswith(start)), "")
            return signs[count - 1] if 0 < count <= len(signs) else str(count)

        if of_level(depth, "numFmt") == "bullet":
            return "• "
        label = re.sub(r"%(\d)", shown, of_level(depth, "lvlText") or "")
        return f"{label}. " if label.isdecimal() else f"{label} "


def _blocks(parent: Any, numbering: _Numbering) -> Iterator[Any]:
    for element in parent:
        if _name(element) == "p":
            text = re.sub(rf"([÷/^] ?){_FRACTION}(\w+/\w+)", r"\1(\2)", _text(element))
            text = re.sub(rf"(?<=\d){_FRACTION}", " ", text).replace(_FRACTION, "")
            is_heading = re.match("Title|Subtitle|Heading", _value(element, "w:pPr/w:pStyle") or "")
            yield "# " * bool(is_heading and text) + numbering.label(element) + text
            for box in element.iter(qn("w:txbxContent")):
                if not any(_name(outer) == "Fallback" for outer in box.iterancestors()):
                    yield from _blocks(box, numbering)
        elif _name(element) == "tbl":
            rows = element.iterfind("w:tr", nsmap)
            yield [[_cell(cell, numbering) for cell in row.iterfind("w:tc", nsmap)] for row in rows]
        elif _name(element) not in _UNSEEN:
            yield from _blocks(element, numbering)


def _cell(cell: Any, numbering: _Numbering) -> str:
    blocks = _blocks(cell, numbering)
    lines = (block if isinstance(block, str) else "\n".join(map("\t".join, block)) for block in blocks)
    return "\n".join(lines).strip()


def _text(element: Any) -> str:
    name = _name(element)
    if name in ("t", "instrText"):
        return element.text or ""
    if name in _CHARACTERS or name in _UNSEEN:
        return _CHARACTERS.get(name, "")
    if name == "sym":
        return _SYMBOLS.get(element.get(qn("w:char"), "").upper(), "□")
    if name == "object":  # an equation of the old editor is a picture, and its row must not be solved
        return "\ufffd"
    if name == "f":
        return f"{_FRACTION}{_operand(element, 'm:num')}/{_operand(element, 'm:den')}"
    if name == "sSup":
        base, power = "".join(map(_text, element.iterfind("m:e", nsmap))), _operand(element, "m:sup")
        return base + (power.translate(_RAISED) if power.isdecimal() else f"^{power}")
    if name == "rad":
        return f"√{_operand(element, 'm:e')}"
    if name == "d":
        inner = ", ".join(map(_text, element.iterfind("m:e", nsmap)))
        return f"{_value(element, 'm:dPr/m:begChr') or '('}{inner}{_value(element, 'm:dPr/m:endChr') or ')'}"
    text = "".join(_children(element))
    if name == "r" and _value(element, "w:rPr/w:strike") in ("true", "1"):
        return ""
    if name == "r" and _value(element, "w:rPr/w:vertAlign") == "superscript":
        return text.translate(_RAISED)
    if name == "r" and text.isspace() and _value(element, "w:rPr/w:u") not in (None, "none"):
        return "____"
    return text


def _children(element: Any) -> Iterator[str]:
    """A field's code may be spread over several runs. Only a fraction's code shows on the page."""
    code = ""
    for child in element:
        if child.find(_FIELD_CODE) is not None:
            code += _text(child)
            continue
        if fraction := _FIELD_FRACTION.search(code):
            yield f"{_FRACTION}{fraction[1].strip()}/{fraction[2].strip()}"
        code = ""
        yield _text(child)


def _operand(element: Any, path: str) -> str:
    text = "".join(map(_text, element.iterfind(path, nsmap))).strip()
    return text if re.fullmatch(r"[\w.□]*|\(\s*\)", text) else f"({text})"
