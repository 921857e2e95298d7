"""The kinds of question whose answer is no number, or cannot be worked out from the text."""

import re

from solver.errors import Message
from solver.text.patterns import lazy_pattern
from solver.text.questions.clauses import BLANK, EN_COMMAND, EN_HOW_MUCH, ZH_HOW_MUCH, asks_to_draw
from solver.text.questions.missing_facts import lacks_facts
from solver.text.questions.splitting import Question
from solver.text.reading import Reading

YES_NO = Message(
    "yes_no",
    "I can't answer a yes-or-no question. Ask for the amount that decides it, such as the total cost.",
    "不能回答“够不够”“对不对”这类是非题。可以改问用来判断的那个数，比如“一共要多少元”。",
)
CHOICE = Message(
    "which_or_who",
    "I can't answer a “which” or “who” question. Ask for each amount, or for the difference between them.",
    "不能回答“谁”“哪个”这类问题。可以改问各是多少，或者相差多少。",
)
CLOCK = Message(
    "clock_or_date",
    "I can't answer with a clock time or a date. Ask for a length of time, such as a number of minutes.",
    "不能回答时刻或日期。可以改问经过的时间，比如“一共用了多少分钟”。",
)
DRAWING = Message(
    "drawing",
    "I can't draw, colour or measure. Ask for a number, such as a length or an area.",
    "不能画图、涂色或测量。可以改问一个数，比如长度或面积。",
)
IN_WORDS = Message(
    "in_words",
    "I can't explain, list, order or answer in words. Ask a question whose answer is a number.",
    "不能说理、列举、排序或用文字作答。请问一个答案是数的问题。",
)
COMPARISON = Message(
    "comparison",
    "I can't compare with <, > or =. Ask for the value of each side, or for their difference.",
    "不能比较大小。可以改问两边各是多少，或者相差多少。",
)
PATTERN = Message(
    "number_pattern",
    "I can't find this pattern's rule. I continue rows that go by a step or a factor, such as 2, 4, 8, ( ).",
    "找不出这组数的规律。能接着填的是每次加、减、乘、除同一个数的数列，比如 2，4，8，( )。",
)
NOT_CONVERTIBLE = Message(
    "not_convertible",
    "I can't make this conversion. I convert length, mass, capacity, area, volume, time and one currency.",
    "不能做这种换算。能换算的是长度、质量、容积、面积、体积、时间和同一种货币。",
)
ESTIMATE = Message(
    "estimate",
    "I can't choose how to estimate. Ask for the exact value, or say which place to round it to.",
    "不能估算。可以改问准确的得数，或者说明保留到哪一位。",
)
UNREADABLE = Message(
    "unreadable",
    "I can't work out this calculation or equation. Check its signs and brackets, or ask in words.",
    "算不了这个算式。请检查运算符号和括号，或者用文字提问。",
)
MISSING_FIGURE = Message(
    "missing_figure",
    "This needs a picture or a table that I can't see. Type its numbers into the problem.",
    "这道题要用到图或表，但这里看不到。请把图表里的数写进题目。",
)
MISSING_FACTS = Message(
    "missing_facts",
    "A fact seems to be missing, so this can't be worked out. Check that the whole problem is there.",
    "题目似乎缺少条件，算不出来。请检查题目是否完整。",
)

_ASKS_NUMBER = lazy_pattern(rf"{ZH_HOW_MUCH}|{BLANK}|求|算出|{EN_HOW_MUCH}|\bwhat\b|\b{EN_COMMAND}")
_CLOCK = lazy_pattern(
    r"几点(?!就)|几时几分(?![钟到]?$)|(?:是|午|晚上|早上|在)几时(?!间)|星期几|周几|几月(?!份?的)|几号"
    r"|月几日|什么时刻|哪一?[天年]是"
    r"|(?<!after )(?<!in )\bwhat (?:time|day|date|month)\b(?! (?:period|interval))"
    r"|\bwhich day of the week|\bwhat(?:'s| is| was| will be) the (?:date|time(?: now)?\W*$)"
)
_WHEN = lazy_pattern(r"几时|什么时[间候]|何时|(?:到达|结束|开始|出发|到[校站家])的?时间是|^\W*when\b")
_HAS_CLOCK = lazy_pattern(
    r"\d:\d\d|\d ?[ap]\.?m\b|o'clock|\bnoon|\b(?:half|quarter) (?:past|to)\b|[午晨上]\d+[时点]"
    r"|\d[时点](?:\d+分|半)|\d点"
    r"|\d月\d|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day|\b(?:january|february|march|april|june|july"
    r"|august|\w+[mo]ber) \d"
)
_CHOICE = lazy_pattern(
    r"谁|哪(?!一?年)|^\W*(?:(?:and|so|in|at|on|for|during|from) )?(?:which|who|whose|where)\b"
)
_CHOOSES_NUMBER = lazy_pattern(
    r"我是谁|哪个数|\bwhich (?:\w+ )?number\b(?! is (?:\w+er|the \w+est))|\bwho am i"
)
_EITHER = lazy_pattern(r"是[^,，。\d]{1,8}还是\D{1,8}$|还是.*\?|\w+er or\b.*\?|\b(?!true)[a-z]+ or [a-z]+\?")
_YES_NO = lazy_pattern(
    r"吗\W*$|([够能对会是可行])不\1|能否|是否|有没有|得[下完到]\W*$"
    r"|^\W*(?:(?:and|so) )?(?:is|are|was|were|do|does|did|can|could|will|would|has|have|should)\b.*\?"
    r"|\btrue or false|^(?:is|are|does) [\d$]"
)
_IN_WORDS = lazy_pattern(
    r"提出?.{0,6}问题|为什么|说一?说|说明理由|怎[样么](?:[租买安]|走)|哪些|什么(?:图形|形状|方向|三角形)"
    r"|^\W*(?:explain|describe|why|list|name the|(?:write|make up) an? (?:\w+ )?(?:problem|story|question))\b"
    r"|\bwhat (?:shape|kind|type|colou?r|direction)\b"
)
# These kinds are told by the whole text, unless it goes on to ask for an amount.
_BY_INSTRUCTION = [
    (
        COMPARISON,
        r"比较.{0,12}大小|比大小|[填写]上?\W{0,2}[<>]|[<>]\W{0,3}(?:or |或)?\W?[<>=]|○|^compare\b"
        r"|\b(?:greater|less) than,? (?:or )?(?:greater|less|equal)",
    ),
    (YES_NO, r"^\W*判断|对的[打画]|[√✓].{0,8}[×✗]"),
    (
        IN_WORDS,
        r"从[大小]到[大小].{0,4}排[列一序].{0,3}(?::|\W*$)|读作|通分\W*(?:$|\d)"
        r"|[所全][有部]的?[因约倍质]数\W*$|分解质因数|填.{0,6}单位(?:名称)?\W"
        r"|\b(?:put|arrange|write|order|sort)\b.{0,40}\b(?:in order|ascending|descending"
        r"|(?:small|larg|great|lea)\w+ to)\b|\bin words\b|\b(?:word|expanded) form",
    ),
]
_LISTS = lazy_pattern(
    r"(?:单位|名称|关系|含义|意义)是什么|\broman numeral|\bfractions (?:that are )?equ"
    r"|\bequivalent fractions\b|\bprime factori[sz]ation"
    r"|\b(?:are|find|write|of its)(?: all| down)?(?: the)? (?:first \w+ )?"
    r"(?:prime |common )?(?:factors|multiples)\b|\b(?:odd|even|prime) or (?:odd|even|composite)"
)
_ROW = lazy_pattern(r"\d\)?[,，、] ?\(?[\d./]{1,9}\)?[,，、]")
_ROW_WITH_GAP = lazy_pattern(r"[,，、] ?(?:\( ?\)|[_□?…]|\.\.\.)")
_NEXT_TERM = lazy_pattern(
    r"[找按]规律|下一个数|\b(?:next (?:\w+ )?(?:number|term)|comes next|sequence|pattern)"
)
_CONVERTS = lazy_pattern(
    r"\b(?:convert|fahrenheit|(?:in|to) (?:degrees )?celsius)|换算|华氏|°f|℉"
    r"|(?:等于|合|是)多少(?:元?人民币|美元)"
)
_ESTIMATES = lazy_pattern("估算|估一估|estimate|≈")
# Words that may stand around a calculation and tell no story.
_INSTRUCTIONS = lazy_pattern(
    rf"[脱竖]式|[计口]算|解方程|等于|是?多少|calculate|work out|solve|simplify|what is|{_ESTIMATES.pattern}"
)
_WORD = lazy_pattern(r"[a-z]{3}|[^\W\da-z_¼-¾²³π]")
_PICTURE = (
    r"(?:picture|figure|diagram|graph|chart|table|pictogra\w+|number line|shape|grid|drawing|image|plot|map"
    r"|timetable|clock)"
)
_FIGURE = lazy_pattern(
    r"[如看见][下右左上]?[图表](?![书画])|[下右左]图|下表|(?<![地计面意])图中"
    r"|[下右左上]面的?.{0,4}[图表]|根据.{0,4}[图表]|观察.{0,4}图|阴影|涂色部分"
    rf"|\b{_PICTURE}s? (?:below|above|shown|opposite|shows)\b"
    rf"|\b(?:shown|pictured) (?:below|above|here|in the)\b|\bas shown\b"
    rf"|\b(?:look at|use|using|see|study|read|according to) the (?:\w+ )?{_PICTURE}\b"
    rf"|\b(?:in|from) the (?:figure|diagram|graph|chart)\b"
    rf"|\b(?:following|this) (?:\w+ )?(?:figure|diagram|graph|chart)\b|\bshaded (?:area|region|part)"
)
_MIN_NUMBERS_OF_A_TYPED_FIGURE = 2


def reason_to_decline(question: Question, reading: Reading | None) -> Message | None:
    """`reading` is that of the question's problem, or None if it could not be read."""
    numbers = len(reading.quantities) if reading else 0
    asked, whole = question.asked, question.problem.folded
    if _CLOCK.search(asked) and not re.search(rf"多少|{EN_HOW_MUCH}", asked):
        return CLOCK
    if (
        _WHEN.search(asked)
        and _HAS_CLOCK.search(question.story)
        and not re.search(rf"多少|经过|[了用要需行]几时|几时后|{EN_HOW_MUCH}", asked)
    ):
        return CLOCK
    if not _ASKS_NUMBER.search(asked):
        if asks_to_draw(asked):
            return DRAWING
        if _CHOICE.search(asked) and not _CHOOSES_NUMBER.search(asked):
            return CHOICE
        if _EITHER.search(asked):
            return CHOICE
        if _YES_NO.search(asked):
            return YES_NO
    if _IN_WORDS.search(asked) and not re.search(rf"多少|几|{EN_HOW_MUCH}", asked):
        return IN_WORDS
    if not _ASKS_NUMBER.search(re.sub(BLANK, "", asked)):
        for kind, pattern in _BY_INSTRUCTION:
            if re.search(pattern, whole):
                return kind
    if _LISTS.search(asked) and "how m" not in asked:
        return IN_WORDS
    tells_nothing = not _WORD.search(_INSTRUCTIONS.sub(" ", whole))
    if _ROW.search(whole) and (_ROW_WITH_GAP if tells_nothing else _NEXT_TERM).search(whole):
        return PATTERN
    if reading and tells_nothing:  # and the exact paths could not read it
        if re.search(rf"[<>]|\d ?(?:{BLANK}|□) ?\d", whole):
            return COMPARISON
        return ESTIMATE if _ESTIMATES.search(whole) else UNREADABLE
    if numbers == 1 and reading and not reading.prompts and _CONVERTS.search(whole):
        return NOT_CONVERTIBLE
    typed_in = numbers >= _MIN_NUMBERS_OF_A_TYPED_FIGURE and re.search(r"\d", question.story)
    if not typed_in and _FIGURE.search(whole):
        return MISSING_FIGURE
    if re.search(r"阴影|\bshaded", asked) and not re.search(r"阴影|shade", question.story):
        return MISSING_FIGURE
    return MISSING_FACTS if reading and lacks_facts(question, reading) else None
