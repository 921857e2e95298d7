"""The Solve tab's fixed words, in both languages."""

from typing import NamedTuple

LANGUAGES = ("zh", "en")


class Phrase(NamedTuple):
    zh: str
    en: str

    def __str__(self) -> str:
        """For a control, which has one label whatever the reader's language."""
        return f"{self.zh} {self.en}"

    def say(self, language: str) -> str:
        return self.zh if language == "zh" else self.en


TITLE = Phrase("应用题求解器", "Math Word Problem Solver")
TAGLINE = Phrase("输入一道应用题，看答案是怎样算出来的。", "Type a word problem and see how it works out.")
LANGUAGE_NAME = Phrase("中文", "English")
PLACEHOLDER = Phrase("在这里输入题目，按回车键求解", "Type a problem here, then press Enter")
SOLVE = Phrase("求解", "Solve")
CLEAR = Phrase("清空", "Clear")
MODEL = Phrase("模型", "Model")
EXAMPLES = Phrase("试一试", "Try one")
INVITATION = Phrase(
    "填一栏或两栏都可以。两栏都填时，分别求解并比较结果。",
    "Fill in one box or both. With both, each is solved by itself and the results are compared.",
)

ANSWER = Phrase("答案", "Answer")
ANSWERS = Phrase("答案", "Answers")
SURE = Phrase("有把握", "Confident")
UNSURE = Phrase("没有把握", "Not sure")
UNSURE_ADVICE = Phrase(
    "模型对这个答案没有把握，它可能是错的。请核对下面的步骤。",
    "The model is not sure of this answer, and it may be wrong. Please check the steps below.",
)
EXACT_METHODS = {
    "calculation": Phrase("精确计算", "Calculated exactly"),
    "equation": Phrase("精确求解", "Solved exactly"),
    "conversion": Phrase("精确换算", "Converted exactly"),
}
MORE = Phrase("这一问的更多信息", "More about this answer")
EXACT_VALUE = Phrase("精确值", "Exact value")
APPROXIMATE = Phrase("含有开不尽的方根，这是近似值", "Approximate: it involves an irrational root")
TREE = Phrase("表达式树", "Expression tree")
PROBLEM = Phrase("题目中的数", "Numbers in the problem")
NOT_TRANSLATED = Phrase("原文，未翻译", "as typed, not translated")
USED = Phrase("用到的数", "used")
UNUSED = Phrase("没用到的数", "not used")
FROM_PROMPT = Phrase("来自常识：{}", "from a known fact: {}")
CONSTANT = Phrase("模型补充的常数", "a constant that the model supplied")
STEPS = Phrase("解题步骤", "Steps")
NO_STEPS = Phrase("不需要计算。", "No calculation is needed.")
ALTERNATIVES = Phrase("其他可能的答案", "Next best answers")
NO_ALTERNATIVES = Phrase("模型没有找到其他答案。", "The model found no other answer.")

ALL_AGREE = Phrase("答案一致，表达式树也一致。", "The answers agree, and so do the trees.")
ANSWERS_AGREE = Phrase("答案一致，但表达式树不同。", "The answers agree, but the trees differ.")
DISAGREE = Phrase(
    "答案和表达式树都不一致。如果是同一道题，至少有一个答案是错的。",
    "The answers differ, and so do the trees. If this is one problem, at least one answer is wrong.",
)
NOT_COMPARED = Phrase(
    "有一道题无法求解，所以没有比较。", "One problem was not solved, so nothing is compared."
)
ONE_PROBLEM = Phrase(
    "同一个解答，两种语言讲解；题目没有翻译。",
    "One solution, worded in both languages. The problem is not translated.",
)
MODEL_FAILED = Phrase("无法使用这个模型，请换一个。", "This model cannot be used. {}")
STALE = Phrase(
    "题目已改动，下面是改动前的结果。请重新求解。",
    "The problem has changed. Press Solve to update this result.",
)
OFFLINE = Phrase(
    "与服务器的连接断了。输入的题目还在，网络恢复后请重新求解。",
    "The connection to the server was lost. Your text is kept: press Solve when the network is back.",
)
NOT_SOLVED = Phrase("这道题无法求解。", "This problem was not solved.")
NEITHER_SOLVED = Phrase("两道题都无法求解。", "Neither problem was solved.")
