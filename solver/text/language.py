"""Which of the two languages a text is in, and whether it is in neither."""

from solver.text.patterns import lazy_pattern

_HAN = lazy_pattern("[\u3400-\u9fff]")
_LATIN_WORD = lazy_pattern("[a-zà-öø-ɏḀ-ỿ]+")
_KANA_OR_HANGUL = lazy_pattern("[\u3041-\u3096\u30a1-\u30fa\uac00-\ud7a3]")
# Three letters in a row, since one Greek letter is mathematics.
_OTHER_SCRIPT = lazy_pattern("[\u0370-\u1dff]{3,}")


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ENGLISH = _words(
    "the of and is are was were has have had how what many much each if to for with does did there he she"
    " they it his her at from find than that per left total costs cost more then by"
)
# Common short words of Spanish, Portuguese, French, Italian, German, Dutch, Indonesian, Swahili, Turkish,
# Polish and Vietnamese that are neither English words nor units.
_FOREIGN = _words(
    "el la los las una uno unos y que de del en por cada tiene tienen hay cuántos cuántas cuánto cuantos"
    " cuantas más le les da se su es compra um uma tem quantos quantas quanto com ele ela não mais e é un"
    " une des du et il elle est combien dans pour lui sont au qui reste ha di che quanti quante ne gli"
    " sono der das und ist ein eine einen wie viele viel sie er hat hatte mit von noch sind zu kostet het"
    " een heeft hoeveel hij zijn berapa yang dan ada memiliki dengan na ya wa ngapi kwa bir ve kaç var"
    " tane ile jest się có bao nhiêu và của mỗi"
)


def detect_language(text: str) -> str:
    """Either "zh" or "en", whichever has more of the text: a name in the other script does not decide."""
    characters = len(_HAN.findall(text))
    return "zh" if characters and characters >= len(_LATIN_WORD.findall(text.lower())) else "en"


def is_other_language(text: str) -> bool:
    """True only on positive evidence, so that terse English such as "3 pens, $2 each" passes."""
    words = _LATIN_WORD.findall(text.lower())
    english = sum(word in _ENGLISH for word in words)
    characters = len(_HAN.findall(text))
    syllables = len(_KANA_OR_HANGUL.findall(text))
    if syllables > english and syllables * 4 > characters:
        return True
    if len(_OTHER_SCRIPT.findall(text)) > english + characters:
        return True
    accented = any(not word.isascii() for word in words)  # counts once: José buys piñatas
    foreign = len(_FOREIGN.intersection(words)) + accented
    return foreign >= 2 and foreign > 2 * english + characters
