"""What kind of thing a line or a cell says: a question, a bare sum, a heading or an instruction."""

import re
from functools import cache
from itertools import islice

BLANK = r"(?:(?<![_＿])[_＿]{2,}+|(?<![\d.…])[.…]{4,}+(?! ?[\d(（])|[(（] *+[)）]|[□○〇☐]|\[ \])"
TAG = re.compile(r"([^\W\d][\w ]{0,18})[:：]|【(\w{1,8})】")  # such as "Strategy:"
_CHINESE = re.compile("[\u3400-\u9fff]")
_WORD = re.compile(r"[^\W\d_]{2,}")
AMOUNT = re.compile(
    r"\d++(?:[.,/]\d++)*+|[两兩二三四五六七八九十百半]++|[¼-¾⅐-⅞]"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen|half|twice|dozen|hundred"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b",
    re.I,
)
_QUESTION = re.compile(
    r"[?？]|多少|多[长長远遠高重大久宽]|(?<![十好])[几幾](?![何乎])|(?<![要请請需追])求"
    r"|\bhow (?:many|much|long|far|old|tall|high|wide|deep|heavy|fast|often|large|big)"
    r"|(?:^|[.,] )what\b(?! (?:we|you))"
    r"|(?<!of )\bwhat(?:['’]s| is| was| are| were| will)|[.,] (?:find|calculate"
    r"|work out) (?!the answer|your|each|all)",
    re.I,
)
_TASK = re.compile(
    r"(?:^|[.,:;] )(?:find|calculate|work out|compute|determine|convert|solve|evaluate|simplify|round|write"
    r"|add|subtract|multiply|divide|share|estimate|express|change|increase|decrease|draw|compare)\b"
    rf"|[计計]算|算出|化简|解方程|[画写]出|改写|化成|{BLANK}|[=＝] *+[.。．]?$",
    re.I,
)
_SUM = re.compile(r"[-\d\s.,+−－＋×xX*·÷/:：^²³=＝≈%％()（）\[\]{}_＿□○〇☐?？…．¼-¾⅐-⅞又a-cmnyz$£R]++")
_OPERATION = re.compile(r"[+−－＋×*·÷=＝≈^]|[\d)] ?[-xX] ?[\d(]|\d / \d")
_DATE_OR_PAGE = re.compile(r"\d{4} ?- ?\d{1,2}-\d+|\d{1,2}-\d{1,2}-\d{4}|(?:19|20)\d\d-20\d\d|- ?\d+ ?-")
_UNKNOWN = re.compile(r"[abcmnyz]|(?<![\d)] )(?<![\d)])x|x(?! ?[\d(])", re.I)
_TO_FILL = re.compile(rf"{BLANK}|[?？]")
_CONVERSION = re.compile(rf"\d.{{0,12}}[=＝].{{0,12}}{BLANK}|{BLANK}.{{0,12}}[=＝] ?\d")
_FIELD = re.compile(
    r"(?:^|[ _＿\t])(?:(?:[a-z]{1,12}(?:['’]s)? )?(?:name|signature|score)|date|class|teacher"
    r"|total|marks?|grade|time(?: taken)?)"
    r" ?(?:[:：]|[_＿]{2})"
    r"|(?:姓 ?名|班 ?级|学 ?号|得 ?分|日 ?期|成 ?绩|签[名字]|用时|评价|等级|座号"
    r"|学校) ?(?:[:：]|[_＿]{2}|[(（] ?[)）])"
    r"|[_＿)）] ?[年月] ?[_＿(（]|^(?:[^\d_＿]{1,16}+[_＿]{2,}+){2,}$",
    re.I,
)
# The numbers with which a sheet speaks of itself.
_OWN_NUMBER = re.compile(
    r"\b(?:part|section|unit|week|grade|year|pages?|p\.|class|lesson|chapter|term|day"
    r"|level|set|sheet|worksheet|room"
    r"|homework|test|quiz|paper|exercises?|questions?|problems?|q"
    r"|out of) ?#?\d[-–\d.]*+(?: ?(?:to|and|&|-) ?q?\d+)?"
    r"|\b(?:\d++|two|three|four|five|six|ten|twenty)(?:st|nd|rd|th)?[- ]?(?:[a-z]{1,12} )?"
    r"(?:problems?|questions?|sums|marks?|points?|pts|min|hours?|decimal|d\.?p|digits?"
    r"|steps?|grade|stars?|parts|sections|operations|times tables?|ways)"
    r"|\d++(?:st|nd|rd|th)? (?:of )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*+(?:,? \d{4})?"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*+\.? \d++(?:, \d{4})?"
    r"|\d++(?::\d\d)? ?[ap]\.?m\b|\bany (?:\d|two|three|four|five)\b|\d\d? ?[×x] ?\d\d? ?= ?\d++"
    r"|[\d一二两三四五六七八九十百]++(?:[-～~至到]\d++)?[个道大小]{0,2}"
    r"(?:题|題|分|小时|年级|年級|班|单元|周|课|章|节|页|学年|学期|月|日|位|步|以内|部分|点"
    r"|关)|(?:周|星期)[一二三四五六]|[(（]\w[)）]",
    re.I,
)
_ABOUT_THE_SHEET = re.compile(
    r"^(?:part|section|unit|week|grade|year|page|class|lesson|chapter|term|topic|level"
    r"|note|tip|due|total|time|you|now|good|hi|hello|welcome|thanks?"
    r"|well done|great|end of|dear|no calc)\b"
    r"|\b(?:worksheet|workbook|homework|exercises?|problems?|questions?|quiz|test|exam|practice"
    r"|review|revision|your|answers"
    r"|instructions?|directions|calculators?|marks?|points|allowed|bonus|challenge"
    r"|extension|maths?|mathematics"
    r"|the following|below|copyright|sheet|out of|parents?|objective|i can)\b|©|www\.|https?:"
    r"|^[一二三四五六七八九十]+[、.．]|^第.{1,3}(?:部分|单元|课|章|节|页|周|关)"
    r"|练习|練習|作业|作業|[应應]用[题題]|[习试小大每本各共道答审读附加算空择断考展][题題]"
    r"|[试本末中全]卷|测[验试]|測[驗試]|单元|解决|问题"
    r"|姓名|班级|满分|滿分|总分|时间[:：为\d]|限时|注意|要求|说明|提示|数学|數學|年级|学期"
    r"|[口计計笔估验]算|列式|竖式|填[空一]|选择|算一算"
    r"|认真|仔细|检查|完成|家长|同学们[，,：:！]|加油|[上前]交|共\d+道?题|[作解]答"
    r"|下[列面]|得数|挑战|解方程|祝你|命题|出题",
    re.I,
)
_ANNOUNCED = re.compile(
    r"[(（【]?(?:(?:instructions?|directions|remember|reminder|note|tip|n\.?b\.?|objective|goal|rules?)"
    r"|learning \w+|essential question|l\.?[oi]\.?|walt|学习目标"
    r"|(?:答题)?要求|注意(?:事项)?|(?:温馨|友情)?提[示醒]|说明) ?[:：】]|remember\b",
    re.I,
)
_DARES = re.compile(
    r"\byou (?:get right|finish|solve|complete|answer|beat)\b|你能.{0,8}(?:[做答]对|完成|解决)"
    r"|\bcan I (?!buy|make|get)",
    re.I,
)
_COMMAND = re.compile(
    r"(?:please|read|show|use|check|do|don['’]t|try|complete|answer|hand|turn|return|circle|choose|attempt"
    r"|finish|write|solve|work|calculate|fill|give|round|make sure|be sure|take|bring|keep|stop|look|think"
    r"|draw|ask|spend|remember|see you|have (?:fun|a go)|let['’]s)\b|[请請]|记得|不要",
    re.I,
)
_TO_THE_PUPIL = re.compile(r"\b(?:can|could|are|did|do) you\b|\byou can\b|你[能会准学]", re.I)
_ADDRESSED = re.compile(
    r"\b(?:your?|please|allowed|this (?:test|quiz|paper|sheet))\b|请|本.?卷|每小?题",
    re.I,
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:these|the following|below|problems?|questions?|each of|"
    r"your (?:own|answers|work\w*)|the (?:answers|next|last)"
    r"|this (?:sheet|page))\b|下[列面]|以下|各题|道题",
    re.I,
)
_CUT_OFF = re.compile(r"(?:\b(?:and|of|an?|the|to|for|with|by|at|than|is|are|has)|[,，、和有是了比的])$")
FORM_OF_THE_ANSWER = re.compile(
    r"[(（]?(?:(?:give|round|write|express|leave) (?:your|the) answer (?:in|to|as)\b|round to"
    r"|(?:use|take) (?:π|pi|3\.14)|(?:得数|结果)?(?:保留|精确到)|π ?取|圆周率取|用\w{2,3}[解表])",
    re.I,
)
_COMMON_WORDS = re.compile(
    r"\b(?:how|many|much|does|have|each|there|what|left|more|they|the|and|has|had|are|she"
    r"|for|his|her|now|all|with)\b"
    r"|多少|一共|还剩|平均",
    re.I,
)
_SENTENCE_MARK = re.compile(r"[，。,!！;；]|\.(?: |$)")
_REFERS_BACK = re.compile(
    r"(?:he|she|they|it|his|her|their|then|if|each|later|after|and|but)\b|[他她它又再如若照那其]", re.I
)
_LONGEST_HEADING = 400


@cache
def amounts(text: str) -> int:
    """How many amounts the text seems to hold, counted up to two."""
    return len(list(islice(AMOUNT.finditer(text, 0, 2000), 2)))


def forget() -> None:
    """A line is asked about several times, so the answers are kept until its file has been read."""
    for function in amounts, is_sum, asks, has_own_story, is_heading, _terms:
        function.cache_clear()


def is_sentence(text: str) -> bool:
    start = text[:200]
    return (
        len(_CHINESE.findall(start)) >= 6 or (len(_WORD.findall(start)) >= 4 and " " in start) or asks(start)
    )


@cache
def is_sum(text: str) -> bool:
    """A calculation, equation or conversion with no story, whether or not its result is filled in."""
    if len(text) > 200 or not re.search(r"\d", text) or _DATE_OR_PAGE.fullmatch(text):
        return False
    if _SUM.fullmatch(text):
        return bool(_OPERATION.search(text))
    return len(text) < 40 and bool(_CONVERSION.search(text)) and not _FIELD.search(text)


def is_worked(text: str) -> bool:
    """As 15−6=9（只） is: it has a result, and nothing is left to find."""
    left, equals, right = text[-200:].replace("＝", "=").rpartition("=")
    is_equation = is_sum(text) and len(left.strip()) > 1 and _UNKNOWN.search(text)
    return bool(equals and re.search(r"\d", right)) and not (is_equation or _TO_FILL.search(text))


@cache
def asks(text: str) -> bool:
    if len(text) > _LONGEST_HEADING:
        return bool(_QUESTION.search(text[-_LONGEST_HEADING:]) or _TASK.search(text[-_LONGEST_HEADING:]))
    if is_sum(text):
        return not is_worked(text)
    if not _QUESTION.search(text):
        return bool(_TASK.search(text)) and not (is_heading(text) or (is_worked(text) and "π" not in text))
    if re.fullmatch(r"[A-Z][^\d?]{0,25}\? .+", text) and not _QUESTION.search(re.sub("[?？]", "", text)):
        return False  # "Finished early? Check all 3."
    if text.endswith(("?", "？", ".", "。")) or is_told(text) or len(text) > 45:
        is_rhetorical = bool(_TO_THE_PUPIL.search(text)) and speaks_of_the_sheet(text) and not is_told(text)
        is_rhetorical = is_rhetorical or bool(_DARES.search(text))
    else:  # a title, such as "How many more? Week 3"
        is_rhetorical = speaks_of_the_sheet(text) or bool(re.search(r"(?i)week|unit|[(（]\w[)）]$", text))
    return len(text) > 1 and not (is_rhetorical and not _has_amounts_of_its_own(text))


def is_told(text: str) -> bool:
    """A sentence with an amount in it."""
    return bool(_SENTENCE_MARK.search(text)) and amounts(text) > 0


def is_cut_off(text: str) -> bool:
    """It stops where no sentence or title does."""
    return bool(_CUT_OFF.search(text, max(len(text) - 8, 0)))


def speaks_of_the_sheet(text: str) -> bool:
    return len(text) <= _LONGEST_HEADING and bool(
        is_command(text) or _ABOUT_THE_SHEET.search(text) or _FIELD.search(text)
    )


def is_command(text: str) -> bool:
    """It begins as an instruction does, and a story does not."""
    return bool(_COMMAND.match(text))


def is_addressed(text: str) -> bool:
    """To the pupil, as an instruction is."""
    return is_command(text) or bool(_ADDRESSED.search(text))


def are_related(first: str, second: str) -> bool:
    """They name the same thing or person."""
    return bool(_terms(first) & _terms(second))


@cache
def _terms(text: str) -> set[str]:
    plain = _COMMON_WORDS.sub(" ", text[:_LONGEST_HEADING]).lower()
    words = {word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", plain)}
    return words | set(re.findall(r"(?=([\u3400-\u9fff]{2}))", plain))


def is_problem(text: str) -> bool:
    return asks(text) and amounts(text) > 0


def refers_back(text: str) -> bool:
    return bool(_REFERS_BACK.match(text)) or text[0].islower()


def stands_alone(text: str) -> bool:
    """A whole problem, which needs nothing from the lines above it."""
    if is_sum(text):
        return True
    return asks(text) and amounts(text) > 1 and not refers_back(text)


@cache
def has_own_story(text: str) -> bool:
    """It stands alone, and tells something before it asks."""
    question = _QUESTION.search(text, 0, 2000) or _TASK.search(text, 0, 2000)
    told = text[: question.start() + 2] if question else ""
    return stands_alone(text) and is_told(told)


@cache
def is_heading(text: str) -> bool:
    """A title, an instruction or a line for the pupil's name."""
    if len(text) > _LONGEST_HEADING or is_sum(text):
        return False
    if _QUESTION.search(text):
        return not asks(text)
    is_prose, has_field = bool(_SENTENCE_MARK.search(text)), bool(_FIELD.search(text))
    if _ANNOUNCED.match(text) or (has_field and not (is_prose and _has_amounts_of_its_own(text))):
        return True
    if re.search(BLANK, text) and is_told(text) and amounts(text) > 1 and not has_field:
        return False
    said = re.split(r"(?i)\be\.g\.|\bfor example|例如|如[:：]", text)[0]
    if _POINTS_ELSEWHERE.search(said) and amounts(others := _OWN_NUMBER.sub("", said)) < 2:
        return not re.search(r"[:：].*\d ?[-+×÷/]", others)
    if is_command(text) or _ABOUT_THE_SHEET.search(text):
        return not _has_amounts_of_its_own(said) or (
            not is_prose and not _TASK.search(text) and len(text) < 60
        )
    is_short = len(text.split()) <= 6 and len(_CHINESE.findall(text)) <= 12 and not text[:1].islower()
    return is_short and not _SENTENCE_MARK.search(text.rstrip("!！")) and not _has_amounts_of_its_own(text)


def _has_amounts_of_its_own(text: str) -> bool:
    return amounts(_OWN_NUMBER.sub("", re.sub("^[一二三四五六七八九十]+[、.．]", "", text))) > 0
