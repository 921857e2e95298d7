"""The part of an output that answers the question."""

import re

from leaderboard.scoring.outputs import wording
from leaderboard.scoring.outputs.mentions import mentions
from leaderboard.scoring.outputs.notation import BOX
from leaderboard.scoring.outputs.wording import any_of

_THOUGHT = r"(?:think(?:ing)?|thought|reasoning|scratchpad|analysis|reflection|思考)"
_THOUGHT_ENDS = any_of(rf"[<\[◁]/{_THOUGHT}[>\]▷]", r"<\|end_of_thought\|>", r"final<\|message\|>")
_THOUGHT_BEGINS = any_of(rf"[<\[◁]{_THOUGHT}[>\]▷]", r"<\|begin_of_thought\|>")
_THOUGHT_BLOCK = any_of(rf"<({_THOUGHT})>(?:(?!<{_THOUGHT}>)[\s\S])*?</\1>")
_TURN_ENDS = any_of(r"<\|(?:im_end|endoftext|eot_id|end|return)\|>|</s>|<end_of_turn>")
_ANSWER_TAG = any_of(r"<(/?)(?:final[_ ]?)?(?:answer|result|答案)>")
_NEXT_PROBLEM = any_of(
    r"(?:^[#* ]{0,8}|(?<=[.。!！\d] )|(?<=[。！]))"
    r"(?:(?:next |new )?(?:Q|question|problem|exercise|human|user)"
    r"|问题?|题目|用户|例题?|练习题?|第.题) ?[\d一二三]{0,2}\*{0,2}[:：]",
    r"\b(?:another|next|similar|practice|bonus|follow-up) (?:\w+ )?(?:problem|question|exercise|example)\b",
    r"\b(?:try this|your turn|here(?:'s| is) another|what if)",
    r"下一题|再来一|再出一|举一反三|变式|拓展|类似的?题",
)
_ANSWERED_LINE = any_of(r"(?:answer is|answer:|#### |\\boxed\{|答案?[是为:：])[^\d\n]{0,16}\d[^\n]{0,40}\n")
_STORY_QUESTION = any_of(r"\A\s*+[^\n=]{0,400}(?:\b(?:how|what)\b|多少|几)[^\n=]{0,120}[?？]")
_WORKING = any_of(r"=|answer|答|####|\\boxed")
_GIVENS = any_of(r"given|known|已知|条件")


def reply_in(output: str) -> str:
    """Neither the thinking before the reply, nor a problem that is invented after it."""
    text = _THOUGHT_ENDS.split(_THOUGHT_BLOCK.sub("\n", output))[-1]
    text = _before_next_problem(_TURN_ENDS.split(_THOUGHT_BEGINS.split(text)[0])[0])
    opened = [tag for tag in _ANSWER_TAG.finditer(text) if not tag[1]]
    return f"Answer: {_ANSWER_TAG.split(text[opened[-1].end() :])[0]}" if opened else text


def _before_next_problem(text: str) -> str:
    if answered := _ANSWERED_LINE.search(text):
        story = _STORY_QUESTION.match(text[answered.end() :])
        if story and re.search(r"\d", story[0]) and not wording.CORRECTION.search(story[0]):
            text = text[: answered.end()]
    openings = _NEXT_PROBLEM.finditer(text)
    if not (first := next(openings, None)):
        return text
    said = text[: first.start()]
    if _WORKING.search(said) or (re.search(r"\d", said) and not _GIVENS.search(said)):
        return said
    # That was the question itself, said again.
    worked = _WORKING.search(text, first.end())
    return text[: next((each.start() for each in openings if worked and each.start() > worked.start()), None)]


def without_checks(text: str) -> str:
    """One sentence a line. A check or a note goes, up to the next correction or marked answer."""
    kept: list[str] = []
    has_value = checking = False
    for sentence in filter(None, map(str.strip, wording.SENTENCE_END.split(text))):
        if wording.OFFER.search(sentence) and BOX not in sentence and not wording.REFUSAL.search(sentence):
            continue
        check = wording.CHECK.search(sentence)
        if check and not wording.MARKER.search(sentence, check.end()):
            said = sentence[: check.start()]
            if has_value or (said.rstrip().endswith((",", "(", "-")) and mentions(said)):
                kept += [said.rstrip(" ,(-") + "."] * bool(mentions(said) and not checking)
                has_value = checking = True
                if not (correction := wording.CORRECTION.search(sentence, check.end())):
                    continue
                sentence = sentence[correction.start() :]
        if len(kept) == 1 and wording.EXPLANATION.match(sentence) and len(mentions(kept[0])) == 1:
            checking = has_value
        corrects = wording.CORRECTION.search(sentence)
        if checking and not (corrects or wording.MARKER.search(sentence)):
            continue
        checking = checking and not corrects
        has_value = has_value or not all(each.is_article for each in mentions(sentence))
        kept.append(sentence)
    return "\n".join(kept)
