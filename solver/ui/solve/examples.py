"""Model-written parallel problems, one for each kind of homework, and one that is declined."""

from typing import NamedTuple

from solver.ui.solve.wording import Phrase


class Example(NamedTuple):
    topic: Phrase
    problem: Phrase


EXAMPLES = (
    Example(
        Phrase("购物", "Shopping"),
        Phrase(
            "小雨带了50元去文具店，买了4本笔记本，每本6元。她还剩多少元？",
            "Mia takes 50 dollars to the stationery shop and buys 4 notebooks at 6 dollars each. "
            "How much money does she have left?",
        ),
    ),
    Example(
        Phrase("多问", "Two parts"),
        Phrase(
            "一块长方形菜地长12米，宽5米。（1）它的面积是多少平方米？（2）它的周长是多少米？",
            "A rectangular garden is 12 m long and 5 m wide. (a) What is its area? "
            "(b) What is its perimeter?",
        ),
    ),
    Example(
        Phrase("余数", "Remainder"),
        Phrase(
            "有50个鸡蛋，每6个装一盒。可以装满几盒？还剩几个？",
            "A farmer packs 50 eggs into boxes of 6. How many boxes can she fill, "
            "and how many eggs are left over?",
        ),
    ),
    Example(
        Phrase("分数", "Fractions"),
        Phrase(
            "粉刷一面墙，上午刷了这面墙的1/4，下午刷了这面墙的1/6。还剩这面墙的几分之几没有刷？",
            "A painter paints 1/4 of a wall in the morning and 1/6 of it in the afternoon. "
            "What fraction of the wall is left to paint?",
        ),
    ),
    Example(
        Phrase("计算", "Calculation"), Phrase("脱式计算：960÷[(13+17)×4]", "Work out 960 ÷ ((13 + 17) × 4)")
    ),
    Example(Phrase("方程", "Equation"), Phrase("解方程：4x+7=43", "Solve 4x + 7 = 43")),
    Example(Phrase("换算", "Conversion"), Phrase("2.5千米=（ ）米", "Convert 2.5 km to metres")),
    Example(
        Phrase("不能答", "Declined"),
        Phrase(
            "一个书包58元，一个笔袋17元。小雨带了80元，够不够？",
            "A school bag costs $58 and a pencil case costs $17. Mia has $80. Does she have enough?",
        ),
    ),
)
